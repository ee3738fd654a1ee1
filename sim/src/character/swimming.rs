//! A character in a liquid: it sinks slowly, rises while it holds jump, and drowns.

use glam::Vec3;

use super::{Character, Context, Signal};
use crate::movement::{Physique, Wish};

/// It swims once the liquid covers this share of its height.
const DEPTH: f32 = 0.25;
/// The share of its speed that it keeps.
const PACE: f32 = 0.7;
/// These two are metres a second.
const SINK_SPEED: f32 = 2.0;
const RISE_SPEED: f32 = 3.5;

impl Character {
    /// Changes how this tick's move is made, if it is in a liquid. `rising` is whether it holds
    /// a jump that it is allowed.
    pub(super) fn swim(
        &mut self,
        rising: impl FnOnce(&Self, &Context) -> bool,
        (wish, physique): (&mut Wish, &mut Physique),
        cx: &mut Context,
    ) {
        let level = &cx.rules.level;
        let is_in = level.liquid_at(self.position() + Vec3::Y * wish.height * DEPTH).is_some();
        let is_under = is_in && level.liquid_at(self.eye(cx.rules)).is_some();
        self.run_out_of_air(is_under && self.is_alive(), cx);
        if !is_in {
            return;
        }
        wish.velocity *= PACE;
        physique.max_fall_speed = physique.max_fall_speed.min(SINK_SPEED);
        physique.air_acceleration = physique.acceleration;
        if !self.is_grounded() && wish.velocity == Vec3::ZERO {
            // With no wish at all it would keep its momentum, as in the air.
            wish.velocity = Vec3::X * 0.001;
        }
        if !wish.jump && rising(self, cx) {
            // With its head out it leaps, which is how it gets onto a bank.
            let speed = if is_under { RISE_SPEED } else { physique.jump_speed.max(RISE_SPEED) };
            self.pawn.body.rise_at_least(speed);
        }
    }

    fn run_out_of_air(&mut self, is_under: bool, cx: &mut Context) {
        self.pawn.submerged = if is_under { self.pawn.submerged.saturating_add(1) } else { 0 };
        let breathless = self.pawn.submerged.checked_sub(cx.rules.damage.drowning.after);
        if is_under && breathless.is_some_and(|it| it.is_multiple_of(cx.rules.tick_rate.hz())) {
            cx.signals.push(Signal::Drowning);
        }
    }
}
