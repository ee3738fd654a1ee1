//! What things are good for, read from their definitions.

use gavel_protocol::{AbilityId, AttributeId};
use gavel_sim::Weapon;
use gavel_sim::defs::{AbilityDef, Outcome, Target};

use crate::Senses;

/// The worth of a boost, whose real effect a bot cannot judge.
const BOOST: f32 = 0.4;

/// How empty a pool is, from 0 to 1.
pub(super) fn lack(pool: AttributeId, &Senses { rules, me, .. }: &Senses) -> f32 {
    let most = me.maximum(pool, rules);
    if most > 0.0 { 1.0 - me.attribute(pool, rules) / most } else { 0.0 }
}

/// How much good `outcomes` would do the bot, from 0 to 1. Boosts count only `with_boosts`.
pub(super) fn benefit(outcomes: &[Outcome], with_boosts: bool, senses: &Senses) -> f32 {
    let boost = if with_boosts { BOOST } else { 0.0 };
    let worth = |outcome: &Outcome| match *outcome {
        Outcome::Dash { .. } | Outcome::Impulse { .. } => boost,
        Outcome::Apply(id) if senses.me.effects().iter().any(|it| it.effect == id) => 0.0,
        Outcome::Apply(id) => {
            let refills = senses.rules.effects()[id].outcomes.iter();
            refills.map(|outcome| refill(outcome, senses)).reduce(f32::max).unwrap_or(boost)
        }
        _ => refill(outcome, senses),
    };
    outcomes.iter().map(worth).fold(0.0, f32::max)
}

fn refill(outcome: &Outcome, senses: &Senses) -> f32 {
    let emptiness = |weapon: &Weapon| {
        let room = f32::from(weapon.room(senses.rules));
        let rounds = f32::from(weapon.magazine().unwrap_or(1)) + f32::from(weapon.reserve());
        room / (room + rounds).max(1.0)
    };
    match *outcome {
        Outcome::Restore { pool, .. } => lack(pool, senses),
        Outcome::Ammo { .. } => senses.me.weapons().iter().map(emptiness).fold(0.0, f32::max),
        _ => 0.0,
    }
}

/// How much good an ability would do its user.
pub(super) fn own_benefit(ability: &AbilityDef, in_combat: bool, senses: &Senses) -> f32 {
    let on_self = ability.steps.iter().filter(|step| match step.target {
        Target::Own => true,
        Target::Character => ability.aimed.is_some_and(|aimed| aimed.who.own && !aimed.who.dead),
        _ => step.affects.own,
    });
    on_self.map(|step| benefit(&step.outcomes, in_combat, senses)).fold(0.0, f32::max)
}

/// How far away an enemy can be for an ability to touch it.
pub(super) fn reach(ability: AbilityId, senses: &Senses) -> f32 {
    let ability = &senses.rules.abilities()[ability];
    let ranges = ability.steps.iter().map(|step| match step.target {
        Target::Ray { range, .. } | Target::Cone { range, .. } => range,
        Target::Area { radius, .. } => radius,
        _ => 0.0,
    });
    ability.aimed.map_or_else(|| ranges.fold(0.0, f32::max), |aimed| aimed.range)
}

/// The reach of the weapon in hand.
pub(super) fn weapon_reach(senses: &Senses) -> f32 {
    let held = senses.me.held_weapon();
    held.map_or(0.0, |weapon| reach(senses.rules.weapons()[weapon.def()].attack, senses))
}

pub(super) fn has_rounds(weapon: &Weapon) -> bool {
    weapon.magazine() != Some(0) || weapon.reserve() > 0
}

pub(super) fn is_armed(senses: &Senses) -> bool {
    senses.me.held_weapon().is_some_and(has_rounds)
}
