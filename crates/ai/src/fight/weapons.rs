//! Weapon selection: keeps the best weapon in hand, and loaded.

use gavel_protocol::Intent;
use gavel_sim::Weapon;
use gavel_sim::defs::Verb;

use super::harm::{firepower, has_rounds, usable_weapons};
use crate::Senses;

/// With nothing to fight, it is ready for an enemy this many metres away.
const EXPECTED_DISTANCE: f32 = 10.0;
/// A swap takes time, so it is made only for a weapon this many times as good.
const WORTH_A_SWAP: f32 = 1.25;
/// In a fight, a weapon that must first be reloaded counts for this share of itself.
const UNLOADED: f32 = 0.3;

/// `distance` is that of what it is fighting.
pub(super) fn manage(distance: Option<f32>, senses: &Senses) -> Option<Intent> {
    discard(senses).or_else(|| swap(distance, senses)).filter(|it| senses.may(it.action))
}

/// An empty weapon only takes up a slot, unless it is the last.
fn discard(senses: &Senses) -> Option<Intent> {
    let is_spent = !has_rounds(senses.me.held_weapon()?);
    (is_spent && usable_weapons(senses).next().is_some()).then(|| Verb::Discard.intent())
}

fn swap(distance: Option<f32>, senses: &Senses) -> Option<Intent> {
    let merit = |weapon: &Weapon| {
        let power = firepower(weapon.def(), distance.unwrap_or(EXPECTED_DISTANCE), senses);
        match (weapon.magazine(), distance) {
            (Some(0), Some(_)) => power * UNLOADED,
            // A lull is the time to reload it.
            (Some(0), None) => f32::MAX,
            _ => power,
        }
    };
    let is_held = |it: &Weapon| senses.me.held_weapon().is_some_and(|held| held.def() == it.def());
    if usable_weapons(senses).all(is_held) {
        return None;
    }
    let merits = usable_weapons(senses).map(|weapon| (merit(weapon), weapon.def()));
    let (best, weapon) = merits.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let is_better = senses.me.held_weapon().is_none_or(|held| best > merit(held) * WORTH_A_SWAP);
    is_better.then(|| Verb::Equip.intent().with_subject(weapon.0))
}

/// Whether the weapon in hand is at least half empty, and could be reloaded.
pub(super) fn is_low(senses: &Senses) -> bool {
    senses.me.held_weapon().is_some_and(|weapon| {
        let sizes = weapon.magazine().zip(senses.rules.weapons()[weapon.def()].magazine);
        weapon.reserve() > 0 && sizes.is_some_and(|(rounds, full)| rounds <= full / 2)
    })
}

pub(super) fn is_loaded(senses: &Senses) -> bool {
    senses.me.held_weapon().is_some_and(|it| it.magazine() != Some(0))
}
