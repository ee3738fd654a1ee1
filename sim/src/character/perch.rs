//! Seats and hiding places. A place has no state of its own: it is taken while a character says
//! so, and so it cannot stay taken by one who is gone.

use gavel_protocol::{Blocker, BlockerKind, PropId, to_metres, to_units};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Character, Context, intents::verdict};
use crate::{
    Rules,
    defs::{HideDef, Posture, Verb},
    movement::Body,
};

/// The prop that a character sits on or hides in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Perch {
    pub prop: PropId,
    /// Where it stood before. It leaves to there, so no prop is a way through a wall.
    from: IVec3,
    /// None on a seat.
    pub cover: Option<Cover>,
}

/// What a character in a hiding place is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cover {
    Breathing,
    HoldingBreath,
    Peeking,
}

impl Character {
    /// The seat or hiding place that it occupies.
    pub fn occupies(&self) -> Option<PropId> {
        self.pawn.perch.map(|perch| perch.prop)
    }

    /// None unless it is in a hiding place.
    pub fn cover(&self) -> Option<Cover> {
        self.pawn.perch?.cover
    }

    /// It hides, and does not peek: enemies can neither see it nor aim at it.
    pub fn is_hidden(&self) -> bool {
        self.cover().is_some_and(|cover| cover != Cover::Peeking)
    }

    /// It is hidden in a place that it cannot see out of.
    pub fn is_shut_in(&self, rules: &Rules) -> bool {
        self.is_hidden() && self.hiding_place(rules).is_some_and(|place| !place.sees_out)
    }

    fn hiding_place(&self, rules: &Rules) -> Option<HideDef> {
        self.cover().and(rules.props.get(self.occupies()?)?.hide)
    }

    /// Sits on `prop`, or with `hides` hides in it.
    pub(super) fn occupy(
        &mut self,
        prop: PropId,
        hides: bool,
        cx: &Context,
    ) -> Result<(), Vec<Blocker>> {
        let mut blockers = self.move_obstacles(if hides { Verb::Hide } else { Verb::Sit }, cx);
        let def = cx.rules.props.get(prop);
        let place = def.and_then(|def| match hides {
            true => def.hide.map(|it| (it.feet, it.posture, def.facing)),
            false => def.seat.map(|it| (it.feet, Posture::Sitting, def.facing)),
        });
        if def.is_some() && place.is_none() {
            let wanted = if hides { "a hiding place" } else { "a seat" };
            blockers.push(Blocker::new(BlockerKind::Target, wanted));
        }
        blockers.extend(self.prop_obstacles(prop, cx));
        verdict(blockers)?;
        let Some((feet, posture, facing)) = place else { return Ok(()) };
        // Last, so that only one who could have got in learns that somebody is there.
        let me = self.pawn.entity;
        if cx.others.iter().any(|it| it.occupies == Some(prop) && it.who.actor.entity != me) {
            return Err(vec![Blocker::new(BlockerKind::Occupied, cx.rules.props.name(prop))]);
        }

        let pawn = &mut self.pawn;
        let cover = hides.then_some(Cover::Breathing);
        pawn.perch = Some(Perch { prop, from: pawn.body.position, cover });
        (pawn.stance.posture, pawn.yaw) = (posture, facing);
        pawn.warps = pawn.warps.wrapping_add(1);
        self.pin(feet);
        self.note_transition(cx.rules);
        Ok(())
    }

    /// Stands up from a seat, or with `hides` comes out of hiding.
    pub(super) fn ask_to_vacate(&mut self, hides: bool, cx: &Context) -> Result<(), Vec<Blocker>> {
        let action = if hides { Verb::Unhide } else { Verb::StandUp }.id();
        verdict(self.bodily_gate(action, cx))?;
        if self.cover().is_some() == hides {
            self.vacate(cx);
        }
        self.exit_by(action, cx.rules);
        Ok(())
    }

    /// The one way off a seat or out of a hiding place.
    pub(crate) fn vacate(&mut self, cx: &Context) {
        let Some(Perch { from, .. }) = self.pawn.perch.take() else { return };
        let class = self.class_def(cx.rules);
        let there = Body { position: from, ..Body::default() };
        let fits = |posture: &Posture| {
            there.has_room(class.height_in(*posture), &class.physique, self.space(cx))
        };
        let postures = [Posture::Standing, Posture::Crouching, Posture::Crawling];
        let posture = postures.into_iter().find(fits).unwrap_or_default();
        let height = class.height_in(posture);
        let body = Body::place(self.space(cx), &class.physique, height, to_metres(from));
        (self.pawn.body, self.pawn.stance.posture) = (body.unwrap_or(there), posture);
        self.pawn.warps = self.pawn.warps.wrapping_add(1);
        self.refresh(cx);
    }

    /// Starts peeking or holding its breath.
    pub(super) fn take_cover(&mut self, cover: Cover, cx: &Context) -> Result<(), Vec<Blocker>> {
        let verb = if cover == Cover::Peeking { Verb::Peek } else { Verb::HoldBreath };
        let mut blockers = self.bodily_gate(verb.id(), cx);
        if self.cover().is_none() && blockers.is_empty() {
            blockers.push(Blocker::new(BlockerKind::Footing, "a hiding place"));
        }
        if self.cover() == Some(cover) {
            blockers.push(Blocker::new(BlockerKind::Busy, verb.name()));
        }
        blockers.extend(self.want_of_breath(cx.rules).filter(|_| verb == Verb::HoldBreath));
        blockers.extend(self.transition_wait(cx.rules));
        verdict(blockers)?;
        self.set_cover(cover, cx);
        self.note_transition(cx.rules);
        Ok(())
    }

    /// Stops peeking or holding its breath, if it is.
    pub(super) fn ease_cover(&mut self, cover: Cover, cx: &Context) -> Result<(), Vec<Blocker>> {
        let verb = if cover == Cover::Peeking { Verb::StopPeeking } else { Verb::ReleaseBreath };
        verdict(self.bodily_gate(verb.id(), cx))?;
        if self.cover() == Some(cover) {
            self.set_cover(Cover::Breathing, cx);
        }
        self.exit_by(verb.id(), cx.rules);
        Ok(())
    }

    pub(super) fn set_cover(&mut self, cover: Cover, cx: &Context) {
        if let (Some(place), Some(perch)) = (self.hiding_place(cx.rules), &mut self.pawn.perch) {
            perch.cover = Some(cover);
            self.pin(if cover == Cover::Peeking { place.peek } else { place.feet });
            self.refresh(cx);
        }
    }

    /// The gates of sitting and hiding are only for getting in: a sitter may shoot.
    pub(super) fn recheck_perch(&mut self, cx: &Context) {
        if self.pawn.states.intersects(cx.rules.state_rules.ousting) {
            self.vacate(cx);
        }
        let sustained = match self.cover() {
            Some(Cover::Peeking) => Verb::Peek,
            Some(Cover::HoldingBreath) => Verb::HoldBreath,
            _ => return,
        };
        if !self.may_go_on(sustained, cx) {
            self.set_cover(Cover::Breathing, cx);
        }
    }

    /// Keeps the body in its place, whatever pushes it. False if it has none.
    pub(super) fn stay_put(&mut self) -> bool {
        if self.pawn.perch.is_some() {
            self.pin(self.position());
        }
        self.pawn.perch.is_some()
    }

    fn pin(&mut self, feet: Vec3) {
        self.pawn.body = Body { position: to_units(feet), grounded: true, ..Body::default() };
        self.pawn.dash = None;
    }
}
