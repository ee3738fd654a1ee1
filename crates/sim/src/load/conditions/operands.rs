//! The names that a condition may use.

use gavel_protocol::VariableId;

use super::Place;
use crate::{
    data::Value,
    defs::{Expression, Operand, Party, Progress, Readers, ValueType},
};

/// Stands in for a name that was reported.
const UNKNOWN: Expression = Expression::Number(0.0);

/// What is known of a use or a hit. An attribute of the same name comes first.
const OF_A_HIT: &[(&str, Operand)] = &[
    ("distance", Operand::Distance),
    ("headshot", Operand::Headshot),
    ("hops", Operand::Hops),
    ("stacks", Operand::Stacks),
    ("held", Operand::Held),
    ("amount", Operand::Amount),
];

/// What is asked of a character with no kind of name before it, or after `target.`.
const OF_A_BODY: &[(&str, Operand)] = &[
    ("velocity.up", Operand::UpwardSpeed),
    ("velocity.level", Operand::LevelSpeed),
    ("aim.distance", Operand::AimDistance),
    ("self", Operand::IsUser),
    ("ally", Operand::IsAlly),
    ("enemy", Operand::IsEnemy),
    ("alive", Operand::IsAlive),
    ("object", Operand::IsObject),
];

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
    ("effect", |name, at, place| at.look_up(name, &place.names.effects).map(Operand::Effect)),
    ("team", |name, at, place| at.look_up(name, &place.names.teams).map(Operand::Team)),
    ("owned", |name, at, place| {
        if place.is_public || !place.has_hit {
            at.error("`owned` is only for outcomes and steps, which the server alone works out");
        }
        at.look_up(name, &place.names.entities).map(Operand::Owned)
    }),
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

pub(super) fn operand(word: &str, at: Value, place: Place) -> Expression {
    let is_attribute = place.names.attributes.id(word).is_some();
    if let Some(number) = word.parse::<f32>().ok().filter(|it| it.is_finite() && !is_attribute) {
        return Expression::Number(number);
    }
    let (party, word) = match word.split_once('.').filter(|_| !is_attribute) {
        Some(("target", rest)) => (Party::Target, rest),
        Some(("user" | "instigator", rest)) => (Party::Instigator, rest),
        _ => (Party::Instigator, word),
    };
    if party == Party::Target && !place.has_hit {
        at.error("there is no `target` here; ask it in the `when` of a step or an outcome");
    }
    named(word, at, place).map_or(UNKNOWN, |it| Expression::read(party, it))
}

/// Whether it has no fractions, so that a refusal can ask for 1 of it.
pub(super) fn is_whole(operand: Operand, place: Place) -> bool {
    match operand {
        Operand::Variable(id) => {
            !matches!(place.names.variables[id].value_type, ValueType::Number | ValueType::Deadline)
        }
        Operand::Attribute(_)
        | Operand::Maximum(_)
        | Operand::Past(..)
        | Operand::UpwardSpeed
        | Operand::LevelSpeed
        | Operand::AimDistance
        | Operand::Distance
        | Operand::Held
        | Operand::Amount => false,
        _ => true,
    }
}

fn named(word: &str, at: Value, place: Place) -> Option<Operand> {
    let names = place.names;
    let find = |list: &[(&str, Operand)]| list.iter().find(|it| it.0 == word).map(|it| it.1);
    if let Some(found) = names.attributes.id(word).map(Operand::Attribute).or(find(OF_A_BODY)) {
        return Some(found);
    }
    if let Some(found) = find(OF_A_HIT) {
        if !place.has_use {
            at.error(format_args!("`{word}` is known only once an ability is under way"));
        }
        return Some(found);
    }
    let is_known = |part: &str| {
        part.parse::<f32>().is_ok()
            || names.attributes.id(part).is_some()
            || OF_A_HIT.iter().any(|it| it.0 == part)
    };
    if word.split('-').count() > 1 && word.split('-').any(is_known) && !word.contains('.')
        || word.split_once('-').is_some_and(|(first, _)| first.parse::<f32>().is_ok())
    {
        at.error(format_args!("{word:?} is no name; to subtract, put spaces around the `-`"));
        return None;
    }
    if let Some((kind, name)) = word.split_once('.') {
        let found = at.position("kind of name", kind, KINDS.iter().map(|(kind, _)| *kind));
        return KINDS[found?].1(name, at, place);
    }
    let unprefixed = [
        ("item", names.items.id(word).is_some()),
        ("flag", names.variables.id(word).is_some_and(|it| names.variables[it].is_flag)),
        ("var", names.variables.id(word).is_some()),
        ("tag", names.tags.id(word).is_some()),
        ("state", names.states.id(word).is_some()),
        ("effect", names.effects.id(word).is_some()),
    ];
    match unprefixed.into_iter().find(|(_, is_known)| *is_known) {
        Some((kind, _)) => at.error(format_args!("{word:?} is no attribute; write {kind}.{word}")),
        None => at.unknown("attribute", word, names.attributes.names()),
    }
    None
}

/// Gives the prop's name too. With none written, it is the prop whose condition this is.
pub(super) fn prop_state<'a>(
    prop: Option<&str>,
    state: &str,
    progress: Progress,
    at: Value,
    place: Place<'a>,
) -> (&'a str, Expression) {
    let props = &place.names.prop_states;
    if prop.is_none() && place.prop.is_none() {
        at.error(format_args!("this belongs to no prop, so name one: ?@door:{state}"));
    }
    let found = prop.map_or(place.prop, |name| at.look_up(name, props)).and_then(|prop| {
        let operand = Operand::Prop(prop, at.look_up(state, &props[prop])?, progress);
        Some((props.name(prop), Expression::read(Party::Instigator, operand)))
    });
    found.unwrap_or(("", UNKNOWN))
}
