//! Loads effects.

use gavel_protocol::EffectId;

use super::{
    Names,
    attributes::{MAX_AMOUNT, stat},
    outcomes,
};
use crate::{
    data::{Fields, Value},
    defs::{EffectDef, Lifetime, Modifier, ModifierKind, Refresh, Table},
};

const MAX_MODIFIERS: usize = 16;
const MAX_STACKS: u8 = 100;
const REFRESH: &[(&str, Refresh)] =
    &[("restart", Refresh::Restart), ("extend", Refresh::Extend), ("keep", Refresh::Keep)];
/// Each kind's key, and its lowest amount.
const MODIFIERS: &[(&str, ModifierKind, f32)] = &[
    ("add", ModifierKind::Add, -MAX_AMOUNT),
    ("percent", ModifierKind::Percent, -MAX_AMOUNT),
    ("multiply", ModifierKind::Multiply, 0.0),
    ("strongest", ModifierKind::Strongest, 0.0),
    ("override", ModifierKind::Override, -MAX_AMOUNT),
];

pub(super) fn load(names: &Names) -> Table<EffectId, EffectDef> {
    names.effects.map(|_, effect| {
        let fields = effect.fields();
        let modifiers = fields.get("modifiers").at_most(MAX_MODIFIERS);
        let def = EffectDef {
            name: fields.title("effect"),
            lifetime: lifetime(&fields, names),
            period: fields.get("period").ticks(names.rate).map(|ticks| ticks.max(1)),
            chance: fields.get("chance").number(0.0..=1.0).unwrap_or(1.0),
            outcomes: outcomes::load(fields.get("outcomes"), names),
            modifiers: modifiers.list().filter_map(|entry| modifier(entry, names)).collect(),
            max_stacks: fields.get("max_stacks").integer(1..=MAX_STACKS).unwrap_or(1),
            refresh: fields.get("refresh").choice(REFRESH).unwrap_or(Refresh::Restart),
            states: names.granted_states(fields.get("states")),
            tags: names.granted_tags(fields.get("tags")),
            immune_to: fields.get("immune_to").set(&names.tags),
            survives_death: fields.get("survives_death").flag().unwrap_or(false),
            ends_on_attack: fields.get("ends_on_attack").flag().unwrap_or(false),
        };
        if def
            .modifiers
            .iter()
            .any(|it| it.amount.of.is_some() && it.amount.of != def.scales_with())
        {
            modifiers.error("the modifiers of one effect must all scale with the same attribute");
        }
        def
    })
}

fn lifetime(fields: &Fields, names: &Names) -> Lifetime {
    let duration = fields.get("duration");
    match (duration.is_present(), fields.get("endless").flag().unwrap_or(false)) {
        (true, true) => {
            duration.error("an endless effect has no `duration`");
            Lifetime::Endless
        }
        (true, false) => Lifetime::Timed(duration.ticks(names.rate).unwrap_or(1).max(1)),
        (false, true) => Lifetime::Endless,
        (false, false) => {
            let lasting = ["period", "modifiers", "states", "max_stacks", "immune_to"];
            for value in lasting.map(|key| fields.get(key)).into_iter().filter(|it| it.is_present())
            {
                value.error(format_args!(
                    "{:?} needs a `duration`, or `endless = true`",
                    value.key()
                ));
            }
            Lifetime::Instant
        }
    }
}

fn modifier(entry: Value, names: &Names) -> Option<Modifier> {
    let fields = entry.fields();
    let stat = stat(fields.need("stat"), &names.attributes);
    let given: Vec<_> = MODIFIERS.iter().filter(|(key, ..)| fields.get(key).is_present()).collect();
    let [&(key, kind, lowest)] = given[..] else {
        fields.error("a modifier has exactly one of: add, percent, multiply, strongest, override");
        return None;
    };
    let amount = outcomes::magnitude(fields.get(key), lowest..=MAX_AMOUNT, names);
    if amount.random > 0.0 {
        fields.get(key).error("a modifier cannot be random");
    }
    Some(Modifier { stat: stat?, kind, amount })
}
