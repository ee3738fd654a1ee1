//! Loads props.

use gavel_protocol::{PropId, PropStateId};
use glam::Vec3;

use super::{
    Names,
    conditions::{self, Place},
    cover::{self, Frame},
    places::facing,
    sections::Declared,
};
use crate::defs::{PropDef, Table};

/// The names of each prop's states, which conditions need before the props themselves load.
pub(super) fn state_names(props: &Declared<PropId>) -> Table<PropId, Table<PropStateId>> {
    props.map(|_, prop| {
        let mut states = Table::new(&format!("state of {}", prop.key()));
        for state in prop.entries().filter(|it| it.key() == "state").flat_map(|it| it.entries()) {
            state.check_name(state.key());
            states.push(state.key(), ());
        }
        states
    })
}

pub(super) fn load(names: &Names) -> Table<PropId, PropDef> {
    names.props.map(|id, prop| {
        let (fields, place) = (prop.fields(), Place { prop: Some(id), ..Place::public(names) });
        let key = format_args!("prop.{}", prop.key());
        fields.get("state");
        let frame = Frame {
            at: fields.need("at").point().unwrap_or_default(),
            facing: facing(&fields),
            size: fields.get("size").point().map_or(Vec3::ONE, Vec3::abs),
        };
        PropDef {
            name: fields.title("prop"),
            at: frame.at,
            facing: frame.facing,
            size: frame.size,
            seat: cover::seat(fields.get("seat"), frame),
            hide: cover::hide(fields.get("hide"), frame),
            reach: fields.get("reach").number(0.1..=50.0).unwrap_or(2.0),
            requires: conditions::requirements(fields.get("requires"), key, place),
            states: names.prop_states[id].clone(),
        }
    })
}
