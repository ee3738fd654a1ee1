//! Loads props.

pub(crate) mod mechanisms;
mod prop_cues;
pub(crate) mod prop_kinds;
mod prop_reactions;

use gavel_protocol::PropId;

use crate::{
    defs::PropDef,
    features::stealth::{self, load::Frame},
    load::{Draft, Names, facing},
};

pub(crate) fn load(names: &Names, draft: &mut Draft) {
    draft.rules.props = names.props.map(|id, _| prop(id, true, names));
}

/// Reads each kind that nothing extends as if it were a prop, for its faults alone. It adds them
/// to the props of `names`, so it comes after all else.
pub(crate) fn check_unused_kinds(names: &mut Names) {
    for kind in prop_kinds::unused(&names.props, &names.prop_kinds) {
        let id = names.props.push(kind.key(), kind);
        names.prop_states.push(kind.key(), prop_kinds::states_of(kind, &names.prop_kinds));
        prop(id, false, names);
    }
}

fn prop(id: PropId, is_placed: bool, names: &Names) -> PropDef {
    let fields = prop_kinds::fields(names.props[id], &names.prop_kinds);
    let shape = prop_reactions::shape(&fields);
    let at = if is_placed { fields.need("at") } else { fields.get("at") };
    let frame =
        Frame { at: at.point().unwrap_or_default(), facing: facing(&fields), size: shape.size() };
    let seat = stealth::load::seat(fields.get("seat"), frame);
    let hide = stealth::load::hide(fields.get("hide"), frame);
    // An occupant is within the box, and would be shielded and blinded by it.
    let solid = fields.get("solid").flag().unwrap_or(seat.is_none() && hide.is_none());
    if !solid {
        fields.get("shot").warn_unused("shots pass through a prop that is not `solid`");
        fields.get("on_blocked").warn_unused("nothing blocks a prop that is not `solid`");
    }
    PropDef {
        name: fields.title(),
        dialogue: fields.get("dialogue").id(&names.story.dialogues),
        puzzle: fields.get("puzzle").id(&names.story.puzzles),
        at: frame.at,
        facing: frame.facing,
        size: frame.size,
        shape,
        solid,
        mechanism: mechanisms::load(id, &fields, names),
        reactions: prop_reactions::load(id, &fields, names),
        seat,
        hide,
        reach: fields.number("reach"),
        requires: names.public().of_prop(id).requirements(fields.get("requires"), &fields.path()),
        states: names.prop_states[id].clone(),
    }
}
