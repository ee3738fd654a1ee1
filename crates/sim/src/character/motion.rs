//! Moves a character's body through the level, its props and the entities that block it.

use gavel_protocol::Tick;

use super::context::{Context, Signal};
use crate::{
    Character, Space,
    features::character_hooks::FeatureSignal,
    movement::{MoveParams, Moved, Ride, Wish},
};

impl Character {
    /// The level and the props, at its own time.
    pub(crate) fn space<'a>(&self, cx: &Context<'a>) -> Space<'a> {
        cx.room_state.space(cx.rules, self.clock).for_side(self.side(cx.player))
    }

    /// Its body among them, at the end of the tick `now`.
    pub(crate) fn ride_at<'a>(&self, now: Tick, cx: &Context<'a>) -> Ride<'a> {
        let &Context { rules, room_state, .. } = cx;
        let (move_params, height) = (&self.class_def(rules).move_params, self.height(rules));
        Ride {
            move_params,
            height,
            rules,
            room_state,
            now,
            feet: self.pawn.body.position,
            side: Some(self.side(cx.player)),
        }
    }

    /// The same, as the last tick left them.
    pub(super) fn last_ride<'a>(&self, cx: &Context<'a>) -> Ride<'a> {
        self.ride_at(self.clock.before(1), cx)
    }

    /// Call it when what it stands on may be gone.
    pub(crate) fn check_footing(&mut self, cx: &Context) {
        if self.entity().is_some() && self.occupies().is_none() {
            let ride = self.last_ride(cx);
            self.pawn.body.check_footing(ride.height, ride.move_params, ride.space());
        }
    }

    /// Moves the body through one tick: first as props would have it, and then as it wishes.
    pub(super) fn move_body(
        &mut self,
        wish: &Wish,
        move_params: &MoveParams,
        cx: &mut Context,
    ) -> Moved {
        let (rules, room_state, now) = (cx.rules, cx.room_state, self.clock);
        let side = Some(self.side(cx.player));
        let (body, height) = (&mut self.pawn.body, wish.height);
        let ride = Ride { move_params, height, rules, room_state, now, feet: body.position, side };
        let space = ride.space();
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
            self.touch_props((!was_placed).then_some(start), cx);
        }
        moved
    }
}
