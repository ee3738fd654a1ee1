//! A character among props: how they move it, and which of them it touches.

use gavel_protocol::PropId;
use glam::IVec3;

use super::{Character, Context, Signal};
use crate::{
    Space,
    defs::{Outcome, Reaction},
    level::Extent,
    movement::{MoveParams, Moved, Ride, Wish},
};

/// A body touches what is this near, in position units.
pub(crate) const TOUCH_MARGIN: f64 = 16.0;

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
        if rules.props.is_empty() {
            return body.step(wish, move_params, ride.space(), rules.tick_rate);
        }
        let start = body.position;
        let moved = match body.ride(ride) {
            Some(prop) => {
                cx.signals.push(Signal::Pinned { prop, at: now });
                Moved::default()
            }
            None => body.step(wish, move_params, ride.space(), rules.tick_rate),
        };
        body.displacement = body.position.saturating_sub(start);
        let was_placed = !std::mem::replace(&mut self.pawn.has_moved, true);
        if self.is_alive() && !self.class_def(rules).object {
            self.touch_props((!was_placed).then_some(start), ride, cx);
        }
        moved
    }

    /// `came_from` is none for a body that has just been put where it is.
    pub(super) fn touch_props(&mut self, came_from: Option<IVec3>, ride: Ride, cx: &mut Context) {
        let (rules, feet, warps) = (cx.rules, self.pawn.body.position, self.pawn.warps);
        let touches = |prop: PropId, feet: IVec3, ago: f32| {
            let (half, centre) = ride.box_at(feet);
            ride.room_state.placed(prop, ride.now, ago, rules).overlaps(half + TOUCH_MARGIN, centre)
        };
        let (half, centre) = ride.box_at(feet);
        for prop in rules.prop_index().near(Extent::around(centre, half + TOUCH_MARGIN)) {
            let (def, facts) = (&rules.props[prop], self.facts(cx));
            let Some((index, touch)) = Reaction::choose(&def.reactions.touch, facts) else {
                continue;
            };
            let repeats = touch.repeat.map_or(0, |period| period.repeats_on(ride.now));
            let is_due = self.pawn.warps == warps
                && touches(prop, feet, 0.0)
                && (repeats > 0 || came_from.is_none_or(|before| !touches(prop, before, 1.0)));
            if is_due && def.requires.are_met(facts) && touch.requires.are_met(facts) {
                cx.signals.extend((0..repeats.max(1)).map(|_| Signal::Touched { prop, index }));
                touch.outcomes.iter().for_each(|outcome| self.be_moved(outcome, cx));
            }
        }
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
