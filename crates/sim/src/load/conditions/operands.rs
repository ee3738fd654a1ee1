//! The names that a condition may use.

use gavel_protocol::VariableId;

use super::Place;
use crate::{
    data::Value,
    defs::{Operand, Progress, Readers, ValueType},
};

/// Stands in for a name that was reported.
const UNKNOWN: Operand = Operand::Number(0.0);

type Finder = fn(&str, Value, Place) -> Option<Operand>;

const KINDS: &[(&str, Finder)] = &[
    ("item", |name, at, place| {
        let item = at.look_up(name, &place.names.items)?;
        if place.prop.is_some() || !place.is_public {
            place.names.required_items.borrow_mut().insert(item);
        }
        Some(Operand::Item(item))
    }),
    ("tag", |name, at, place| at.look_up(name, &place.names.tags).map(Operand::Tag)),
    ("state", |name, at, place| at.look_up(name, &place.names.states).map(Operand::State)),
    ("class", |name, at, place| at.look_up(name, &place.names.classes).map(Operand::Class)),
    ("phase", |name, at, place| at.look_up(name, &place.names.phases).map(Operand::Phase)),
    ("max", |name, at, place| {
        let pool = at.look_up(name, &place.names.attributes)?;
        if place.names.attributes[pool].pool.is_none() {
            at.error(format_args!("{name:?} is a stat, which has no maximum"));
        }
        Some(Operand::Maximum(pool))
    }),
    ("var", |name, at, place| variable(name, at, place).map(Operand::Variable)),
    ("flag", |name, at, place| variable(name, at, place).map(Operand::Variable)),
    ("mine", |name, at, place| {
        let id = variable(name, at, place)?;
        let value_type = place.names.variables[id].value_type;
        if !matches!(value_type, ValueType::Player | ValueType::Entity | ValueType::Team) {
            at.error(format_args!("{name:?} names no player, entity or team; write var.{name}"));
        }
        Some(Operand::Mine(id))
    }),
];

fn variable(name: &str, at: Value, place: Place) -> Option<VariableId> {
    let id = at.look_up(name, &place.names.variables)?;
    if place.is_public && place.names.variables[id].audience == Readers::Server {
        at.error(format_args!("clients check this too, so it cannot use the secret {name:?}"));
    }
    Some(id)
}

pub(super) fn operand(word: &str, at: Value, place: Place) -> Operand {
    let names = place.names;
    if let Some(attribute) = names.attributes.id(word) {
        return Operand::Attribute(attribute);
    }
    if let Some(number) = word.parse::<f32>().ok().filter(|number| number.is_finite()) {
        return Operand::Number(number);
    }
    if let Some((kind, name)) = word.split_once('.') {
        let found = at.position("kind of name", kind, KINDS.iter().map(|(kind, _)| *kind));
        return found.and_then(|it| KINDS[it].1(name, at, place)).unwrap_or(UNKNOWN);
    }
    let unprefixed = [
        ("item", names.items.id(word).is_some()),
        ("flag", names.variables.id(word).is_some_and(|it| names.variables[it].is_flag)),
        ("var", names.variables.id(word).is_some()),
        ("tag", names.tags.id(word).is_some()),
        ("state", names.states.id(word).is_some()),
    ];
    match unprefixed.into_iter().find(|(_, is_known)| *is_known) {
        Some((kind, _)) => at.error(format_args!("{word:?} is no attribute; write {kind}.{word}")),
        None => at.unknown("attribute", word, names.attributes.names()),
    }
    UNKNOWN
}

/// Gives the prop's name too. With none written, it is the prop whose condition this is.
pub(super) fn prop_state<'a>(
    prop: Option<&str>,
    state: &str,
    progress: Progress,
    at: Value,
    place: Place<'a>,
) -> (&'a str, Operand) {
    let props = &place.names.prop_states;
    if prop.is_none() && place.prop.is_none() {
        at.error(format_args!("this belongs to no prop, so name one: ?@door:{state}"));
    }
    let found = prop.map_or(place.prop, |name| at.look_up(name, props)).and_then(|prop| {
        Some((props.name(prop), Operand::Prop(prop, at.look_up(state, &props[prop])?, progress)))
    });
    found.unwrap_or(("", UNKNOWN))
}
