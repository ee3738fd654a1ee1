//! Moves a character's body through the level, its props and the entities that block it.

use glam::IVec3;

use super::context::{Context, Signal};
use crate::{
    Character, Space,
    defs::Outcome,
    features::character_hooks::FeatureSignal,
    movement::{MoveParams, Moved, Ride, Wish},
};

impl Character {
    /// The level and the props, at its own time.
    pub(crate) fn space<'a>(&self, cx: &Context<'a>) -> Space<'a> {
        cx.room_state.space(cx.rules, self.clock)
    }

    /// The same, as the last tick left them and the body among them.
    pub(super) fn space_before_moving<'a>(&self, cx: &Context<'a>) -> Space<'a> {
        cx.room_state.space(cx.rules, self.clock.before(1))
    }

    /// Moves the body through one tick: first as props would have it, and then as it wishes.
    pub(super) fn move_body(
        &mut self,
        wish: &Wish,
        move_params: &MoveParams,
        cx: &mut Context,
    ) -> Moved {
        let (rules, room_state, now) = (cx.rules, cx.room_state, self.clock);
        let ride = Ride { move_params, height: wish.height, rules, room_state, now };
        let body = &mut self.pawn.body;
        let space = ride.space().escaping(ride.box_at(body.position));
        if rules.props.is_empty() {
            return body.step(wish, move_params, space, rules.tick_rate);
        }
        let start = body.position;
        let moved = match body.ride(ride) {
            Some(prop) => {
                cx.signals.push(Signal::Feature(FeatureSignal::Pinned { prop, at: now }));
                Moved::default()
            }
            None => body.step(wish, move_params, space, rules.tick_rate),
        };
        body.displacement = body.position.saturating_sub(start);
        let was_placed = !std::mem::replace(&mut self.pawn.has_moved, true);
        if self.is_alive() && !self.class_def(rules).object {
            self.touch_props((!was_placed).then_some(start), ride, cx);
        }
        moved
    }

    /// The outcomes for which [`Outcome::moves_at_once`] is true.
    pub(crate) fn be_moved(&mut self, outcome: &Outcome, cx: &Context) {
        match *outcome {
            Outcome::Teleport { feet, yaw } => self.teleport(feet, yaw.unwrap_or(self.yaw()), cx),
            Outcome::Launch(velocity) => {
                (self.pawn.body.velocity, self.pawn.dash) = (IVec3::ZERO, None);
                self.push(velocity);
            }
            _ => {}
        }
    }
}
