//! Air control and swimming.

use gavel_protocol::to_metres;
use glam::Vec3;

use super::{Body, MoveParams, Wish};
use crate::Level;

/// It swims once the liquid covers this share of its height.
const DEPTH: f32 = 0.25;
/// The share of its speed that it keeps.
const PACE: f32 = 0.7;
/// These two are metres a second.
const SINK_SPEED: f32 = 2.0;
const RISE_SPEED: f32 = 3.5;

impl Body {
    /// The velocity to wish for in the air, for one who walks at `speed` and whose steering does
    /// not brake a launch. `heading` is at most of length 1.
    pub fn unbraked(&self, heading: Vec3, speed: f32) -> Vec3 {
        let way = heading.normalize_or_zero();
        let kept = to_metres(self.velocity).dot(way);
        if kept > speed { way * kept } else { heading * speed }
    }

    /// Changes how this tick's step is made, if it is in a liquid, and tells whether its `eye` is
    /// under. `rising` is whether it holds a jump.
    pub fn swim(
        &mut self,
        (wish, move_params): (&mut Wish, &mut MoveParams),
        eye: Vec3,
        rising: bool,
        level: &Level,
    ) -> bool {
        if level.liquid_at(to_metres(self.position) + Vec3::Y * wish.height * DEPTH).is_none() {
            return false;
        }
        let is_under = level.liquid_at(eye).is_some();
        wish.velocity *= PACE;
        move_params.max_fall_speed = move_params.max_fall_speed.min(SINK_SPEED);
        move_params.air_acceleration = move_params.acceleration;
        if !self.grounded && wish.velocity == Vec3::ZERO {
            // With no wish at all it would keep its momentum, as in the air.
            wish.velocity = Vec3::X * 0.001;
        }
        if !wish.jump && rising {
            // With its head out it leaps, which is how it gets onto a bank.
            let leap = move_params.jump_speed.max(RISE_SPEED);
            self.rise_at_least(if is_under { RISE_SPEED } else { leap });
        }
        is_under
    }
}
