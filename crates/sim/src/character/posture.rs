//! Standing, crouching and crawling, and the room that each needs.

use gavel_protocol::{Blocker, BlockerKind, Op};

use super::{Character, Context, Verdict, verdict};
use crate::{
    Rules,
    defs::{Posture, Verb},
};

impl Character {
    pub fn posture(&self) -> Posture {
        self.pawn.stance.posture
    }

    /// Of the box that the level stops, shots hit and others see.
    pub fn height(&self, rules: &Rules) -> f32 {
        self.class_def(rules).height_in(self.posture())
    }

    /// Its posture for this tick, given whether the crouch control acts.
    pub(super) fn next_posture(&self, crouching: bool, cx: &Context) -> Posture {
        match self.posture() {
            kept if self.occupies().is_some() || self.pawn.maneuver.is_some() => kept,
            Posture::Crawling if !self.must_get_up(cx) => Posture::Crawling,
            _ if crouching => Posture::Crouching,
            Posture::Standing => Posture::Standing,
            _ if self.has_room_for_posture(Posture::Standing, cx) => Posture::Standing,
            _ => Posture::Crouching,
        }
    }

    /// What stops all walking, such as a menu, leaves a crawler where it lies.
    fn must_get_up(&self, cx: &Context) -> bool {
        !self.may_go_on(Verb::Crawl, cx)
            && self.may(Verb::Walk.id(), cx)
            && self.has_room_for_posture(Posture::Crouching, cx)
    }

    fn has_room_for_posture(&self, posture: Posture, cx: &Context) -> bool {
        let (height, ride) = (self.class_def(cx.rules).height_in(posture), self.last_ride(cx));
        self.pawn.body.has_room(height, ride.move_params, ride.space())
    }

    /// What stands in the way of any move that is begun by choice from the ground.
    pub(crate) fn move_obstacles(&self, verb: Verb, cx: &Context) -> Vec<Blocker> {
        let mut blockers = self.gate_living(verb.id(), cx);
        if let Some(prop) = self.occupies() {
            blockers.push(Blocker::new(BlockerKind::Busy, cx.rules.props.name(prop)));
        } else if let Some(maneuver) = self.pawn.maneuver {
            blockers.push(Blocker::new(BlockerKind::Busy, maneuver.kind().verb().name()));
        } else if self.is_alive() && !self.is_grounded() {
            blockers.push(Blocker::new(BlockerKind::Footing, "the ground"));
        }
        blockers.extend(self.transition_wait(cx.rules));
        blockers
    }

    pub(crate) fn crawl(&mut self, cx: &Context) -> Verdict {
        let mut blockers = self.move_obstacles(Verb::Crawl, cx);
        if self.posture() == Posture::Crawling {
            blockers.push(Blocker::new(BlockerKind::NoEffect, "one who crawls"));
        }
        verdict(blockers)?;
        self.pawn.stance.posture = Posture::Crawling;
        self.note_transition(cx.rules);
        Ok(())
    }

    /// It rises to a crouch, and from there as any croucher does.
    pub(crate) fn stop_crawling(&mut self, cx: &Context) -> Verdict {
        let mut blockers = self.gate_living(Verb::StopCrawling.id(), cx);
        let rises = self.posture() == Posture::Crawling && self.occupies().is_none();
        if rises && !self.has_room_for_posture(Posture::Crouching, cx) {
            let want = self.class_def(cx.rules).gait.crouch_height;
            let have = self.last_ride(cx).headroom(want);
            let low = Blocker::new(BlockerKind::Footing, "headroom");
            blockers.push(low.with_term("headroom", have, Op::AtLeast, want));
        }
        verdict(blockers)?;
        if rises {
            self.pawn.stance.posture = Posture::Crouching;
        }
        self.exit_by(Verb::StopCrawling.id(), cx.rules);
        Ok(())
    }
}
