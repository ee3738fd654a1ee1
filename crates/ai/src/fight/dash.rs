//! Whether a dash would end well.

use gavel_sim::defs::AbilityDef;
use glam::Vec3;

use super::legs::Legs;
use super::payload;
use crate::Senses;

/// The metres that it takes to stop after a dash.
const SKID: f32 = 1.0;
/// The mesh may end this far short of where a wall stops a body.
const WALL_MARGIN: f32 = 0.6;

/// Whether `ability`, used now, would leave it on safe ground. A wall in the way does no harm.
pub(super) fn is_safe(ability: &AbilityDef, legs: &Legs, senses: &Senses) -> bool {
    let (me, length) = (senses.me, payload::dash_length(ability, senses.rules));
    if length == 0.0 {
        return true;
    }
    let class = &senses.rules.classes()[me.class()];
    let (heading, knee) = (legs.heading(senses), class.move_params().step_height + 0.01);
    let half =
        Vec3::splat(class.half_width()).with_y((me.height(senses.rules) - knee).max(0.1) / 2.0);
    let (from, length) = (me.position() + Vec3::Y * (knee + half.y), length + SKID);
    let wall = senses.space().sweep(half, from, from + heading * length);
    let reach = wall.map_or(length, |it| it.fraction * length - WALL_MARGIN);
    reach <= 0.0 || legs.is_open(heading, reach, senses)
}
