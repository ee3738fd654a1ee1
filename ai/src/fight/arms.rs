//! Keeps the right weapon in hand, and loaded.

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
pub(super) fn tend(distance: Option<f32>, senses: &Senses) -> Option<Intent> {
    let intent = discard(senses).or_else(|| swap(distance, senses));
    intent.or_else(|| reload(distance.is_some(), senses)).filter(|it| senses.may(it.action))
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
    let merits = usable_weapons(senses).map(|weapon| (merit(weapon), weapon.def()));
    let (best, weapon) = merits.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let is_better = senses.me.held_weapon().is_none_or(|held| best > merit(held) * WORTH_A_SWAP);
    is_better.then(|| Verb::Equip.intent().with_subject(weapon.0))
}

/// In a fight it reloads when empty, and otherwise when half empty.
fn reload(in_combat: bool, senses: &Senses) -> Option<Intent> {
    let weapon = senses.me.held_weapon()?;
    let low = if in_combat { 0 } else { senses.rules.weapons()[weapon.def()].magazine? / 2 };
    (weapon.magazine()? <= low && weapon.reserve() > 0).then(|| Verb::Reload.intent())
}
