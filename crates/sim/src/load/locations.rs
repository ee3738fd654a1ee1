//! Loads places: a point, a name such as `"target"`, or a table that counts from one of those.

use super::Names;
use crate::{
    data::Value,
    defs::{Anchor, Location, Party, ValueType, Way},
};

const WAYS: [(&str, Way); 5] = [
    ("aim", Way::Aim),
    ("ahead", Way::Ahead),
    ("onward", Way::Onward),
    ("right", Way::Right),
    ("up", Way::Up),
];
const USER: Anchor = Anchor::Body(Party::Instigator, 0);

/// None if it is absent, or wrong.
pub(crate) fn location(value: Value, names: &Names) -> Option<Location> {
    if !value.is_table() {
        return anchor(value, names).map(Location::at);
    }
    let fields = value.fields();
    let (of, ago) = (fields.get("of"), fields.get("ago"));
    let offsets =
        WAYS.iter().filter_map(|&(key, way)| Some((way, names.on_hit().amount(fields.get(key))?)));
    let offsets = offsets.collect();
    let anchor = match (if of.is_present() { anchor(of, names)? } else { USER }, ago.number()) {
        (Anchor::Body(party, _), Some(seconds)) => {
            Anchor::Body(party, names.look_back(party, None, seconds, ago))
        }
        (anchor, seconds) => {
            seconds.inspect(|_| ago.error("only \"user\" and \"target\" have a past"));
            anchor
        }
    };
    Some(Location { anchor, offsets })
}

fn anchor(value: Value, names: &Names) -> Option<Anchor> {
    if !value.is_text() {
        return value.point().map(Anchor::Fixed);
    }
    let word = value.text()?;
    match word.split_once('.') {
        Some(("var", name)) => {
            let id = value.look_up(name, &names.variables)?;
            let types = [ValueType::Position, ValueType::Entity, ValueType::Player];
            if !types.contains(&names.variables[id].value_type) {
                value.error(format_args!("{name:?} holds no position, entity or player"));
            }
            Some(Anchor::Variable(id))
        }
        Some(("owned", name)) => value.look_up(name, &names.entities).map(Anchor::Owned),
        _ => {
            let known = ["user", "instigator", "target", "hit", "var.NAME", "owned.NAME"];
            let anchors = [USER, USER, Anchor::Body(Party::Target, 0), Anchor::Hit];
            anchors.get(value.position("place", word, known)?).copied()
        }
    }
}
