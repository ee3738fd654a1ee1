//! Checks that a dash would end on safe ground.

use gavel_sim::defs::AbilityDef;

use super::locomotion::Locomotion;
use super::payload;
use crate::Senses;

/// The metres that it takes to stop after a dash.
const SKID: f32 = 1.0;
/// The mesh may end this far short of where a wall stops a body.
const WALL_MARGIN: f32 = 0.6;

/// Whether `ability`, used now, would leave it on safe ground. A wall in the way does no harm.
pub(super) fn is_safe(ability: &AbilityDef, locomotion: &Locomotion, senses: &Senses) -> bool {
    let length = payload::dash_length(ability, senses.rules);
    if length == 0.0 {
        return true;
    }
    let (from, half) = senses.body_above_step();
    let (heading, length) = (locomotion.heading(senses), length + SKID);
    let wall = senses.space().sweep(half, from, from + heading * length);
    let reach = wall.map_or(length, |it| it.fraction * length - WALL_MARGIN);
    reach <= 0.0 || locomotion.navigator.is_open(heading, reach, senses)
}
