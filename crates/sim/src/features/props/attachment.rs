//! Seats and hiding places. A place has no state of its own: it is taken while a character says
//! so, and so it cannot stay taken by one who is gone.

use gavel_protocol::{Blocker, BlockerKind, PropId, PropPose, Tick, to_metres, to_units};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    Rules,
    character::{BeforeReload, Character, Context, Verdict, refuse, verdict},
    defs::{Fact, HideDef, Posture, PropDef, Verb},
    movement::Body,
    movers::Placed,
};

/// The prop that a character sits on or hides in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PropAttachment {
    pub prop: PropId,
    /// Where it stood before, beside the prop as authored. It leaves to there, so no prop is a
    /// way through a wall.
    from: IVec3,
    /// None on a seat.
    pub cover: Option<Cover>,
}

/// What a character in a hiding place is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cover {
    Breathing,
    HoldingBreath,
    Peeking,
}

impl PropAttachment {
    pub fn facts(self) -> [Option<Fact>; 2] {
        let doing = self.cover.and_then(|cover| match cover {
            Cover::Breathing => None,
            Cover::HoldingBreath => Some(Fact::HoldingBreath),
            Cover::Peeking => Some(Fact::Peeking),
        });
        [self.cover.map(|_| Fact::Hiding), doing]
    }
}

impl Character {
    fn attachment(&self) -> Option<PropAttachment> {
        self.pawn.parts.get()
    }

    /// The seat or hiding place that it occupies.
    pub fn occupies(&self) -> Option<PropId> {
        self.attachment().map(|attachment| attachment.prop)
    }

    /// None unless it is in a hiding place.
    pub fn cover(&self) -> Option<Cover> {
        self.attachment()?.cover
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
    pub(crate) fn occupy(&mut self, prop: PropId, hides: bool, cx: &Context) -> Verdict {
        let mut blockers = self.move_obstacles(if hides { Verb::Hide } else { Verb::Sit }, cx);
        let def = cx.rules.props.get(prop);
        let place = def.and_then(|def| match hides {
            true => def.hide.map(|it| (it.posture, def.facing)),
            false => def.seat.map(|_| (Posture::Sitting, def.facing)),
        });
        if def.is_some() && place.is_none() {
            let wanted = if hides { "a hiding place" } else { "a seat" };
            blockers.push(Blocker::new(BlockerKind::Target, wanted));
        }
        blockers.extend(self.prop_obstacles(prop, cx));
        verdict(blockers)?;
        let Some((posture, facing)) = place else { return Ok(()) };
        // Last, so that only one who could have got in learns that somebody is there.
        let me = self.as_instigator(None).actor.entity;
        if cx.others.iter().any(|it| it.occupies == Some(prop) && it.who.actor.entity != me) {
            return refuse(BlockerKind::Occupied, cx.rules.props.name(prop));
        }

        // The body is still where the last tick left it, and so is the prop.
        let ([authored, placed], pawn) = (poses(prop, self.clock().before(1), cx), &mut self.pawn);
        let from = placed.carry(pawn.body.position.as_dvec3(), &authored).round().as_ivec3();
        let cover = hides.then_some(Cover::Breathing);
        pawn.parts.set(Some(PropAttachment { prop, from, cover }));
        (pawn.stance.posture, pawn.yaw) = (posture, facing);
        pawn.warps = pawn.warps.wrapping_add(1);
        self.stay_put(cx);
        self.note_transition(cx.rules);
        Ok(())
    }

    /// Stands up from a seat, or with `hides` comes out of hiding.
    pub(crate) fn ask_to_vacate(&mut self, hides: bool, cx: &Context) -> Verdict {
        let action = if hides { Verb::Unhide } else { Verb::StandUp }.id();
        verdict(self.gate_living(action, cx))?;
        if let Some(attachment) = self.attachment().filter(|it| it.cover.is_some() == hides) {
            let now = self.clock().before(1);
            if self.way_out(attachment, now, cx).is_none() {
                return refuse(BlockerKind::Footing, "room to get out");
            }
            self.vacate_at(now, cx);
        }
        self.exit_by(action, cx.rules);
        Ok(())
    }

    /// Takes it off its seat or out of its hiding place, between two of its steps.
    pub(crate) fn vacate(&mut self, cx: &Context) {
        self.vacate_at(self.clock(), cx);
    }

    /// The one way out, among the props as they are at the end of the tick `now`.
    fn vacate_at(&mut self, now: Tick, cx: &Context) {
        let Some(attachment) = self.attachment() else { return };
        let position = carried(attachment.prop, attachment.from, now, cx);
        let wedged = Body { position, ..Body::default() };
        let way = self.way_out(attachment, now, cx).unwrap_or((wedged, Posture::Standing));
        let pawn = &mut self.pawn;
        (pawn.body, pawn.stance.posture) = way;
        pawn.parts.take::<PropAttachment>();
        pawn.warps = pawn.warps.wrapping_add(1);
        self.refresh(cx);
    }

    /// Where it came from; or, if there is no longer room there, where it is.
    fn way_out(
        &self,
        attachment: PropAttachment,
        now: Tick,
        cx: &Context,
    ) -> Option<(Body, Posture)> {
        let PropAttachment { prop, from, .. } = attachment;
        let (class, space) = (self.class_def(cx.rules), cx.room_state.space(cx.rules, now));
        let (here, exit) = (self.pawn.body.position, carried(prop, from, now, cx));
        // A prop that has moved may have taken that spot behind a wall.
        let head = to_metres(exit) + Vec3::Y * class.gait.crouch_height;
        let is_open = exit == from || space.without(prop).is_clear(self.eye(cx.rules), head);
        let spots = is_open.then_some(exit).into_iter().chain([here]);
        let postures = [Posture::Standing, Posture::Crouching, Posture::Crawling];
        let mut ways = spots.flat_map(|spot| postures.map(|posture| (spot, posture)));
        ways.find_map(|(spot, posture)| {
            let (height, feet) = (class.height_in(posture), to_metres(spot));
            Some((Body::place(space, &class.move_params, height, feet)?, posture))
        })
    }

    /// Leaves a place that a reload has removed or moved, or whose way out it has closed.
    pub(crate) fn migrate_attachment(&mut self, former: &BeforeReload, cx: &Context) {
        let Some(was) = former.character.attachment() else { return };
        let place = |def: &PropDef| match was.cover {
            Some(_) => def.hide.map(|it| (it.feet, it.peek, it.posture)),
            None => def.seat.map(|it| (it.feet, it.feet, Posture::Sitting)),
        };
        let kept = self.occupies().and_then(|prop| place(&cx.rules.props[prop]));
        // The prop may be gone, so the way out is worked out in the old game.
        let authored = Placed::new(was.prop, PropPose::default(), former.rules);
        let placed = former.room_state.placed(was.prop, self.clock(), 0.0, former.rules);
        let position = authored.carry(was.from.as_dvec3(), &placed).round().as_ivec3();
        let exit = Body { position, grounded: true, ..Body::default() };
        let is_open = |it: &Self, rules: &Rules| {
            let class = it.class_def(rules);
            exit.has_room(class.gait.crawl_height, &class.move_params, rules.level())
        };
        if kept != place(&former.rules.props[was.prop])
            || (is_open(former.character, former.rules) && !is_open(self, cx.rules))
        {
            let pawn = &mut self.pawn;
            pawn.parts.take::<PropAttachment>();
            (pawn.body, pawn.stance.posture) = (exit, Posture::Standing);
            pawn.warps = pawn.warps.wrapping_add(1);
        }
    }

    /// Starts peeking or holding its breath.
    pub(crate) fn take_cover(&mut self, cover: Cover, cx: &Context) -> Verdict {
        let verb = if cover == Cover::Peeking { Verb::Peek } else { Verb::HoldBreath };
        let mut blockers = self.gate_living(verb.id(), cx);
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
    pub(crate) fn ease_cover(&mut self, cover: Cover, cx: &Context) -> Verdict {
        let verb = if cover == Cover::Peeking { Verb::StopPeeking } else { Verb::ReleaseBreath };
        verdict(self.gate_living(verb.id(), cx))?;
        if self.cover() == Some(cover) {
            self.set_cover(Cover::Breathing, cx);
        }
        self.exit_by(verb.id(), cx.rules);
        Ok(())
    }

    pub(crate) fn set_cover(&mut self, cover: Cover, cx: &Context) {
        if let Some(attachment) = self.attachment() {
            self.pawn.parts.set(Some(PropAttachment { cover: Some(cover), ..attachment }));
            self.refresh(cx);
        }
    }

    /// The gates of sitting and hiding are only for getting in: a sitter may shoot.
    pub(crate) fn recheck_attachment(&mut self, cx: &Context) {
        let Some(prop) = self.occupies() else { return };
        let has_vanished = cx.room_state.waypoint(prop, self.clock(), 0.0, cx.rules).pose.hidden;
        if has_vanished || self.pawn.states.intersects(&cx.rules.state_rules.ousting) {
            self.vacate_at(self.clock().before(1), cx);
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

    /// A tick in its seat or hiding place, where other props still touch it. False if it has none.
    pub(crate) fn follow_attachment(&mut self, cx: &mut Context) -> bool {
        let start = self.pawn.body.position;
        if !self.stay_put(cx) {
            return false;
        }
        self.touch_props(Some(start), cx);
        // A touch may have tried to launch it.
        self.stay_put(cx);
        true
    }

    /// Keeps the body in its place on the prop, whatever pushes it. False if it has none.
    fn stay_put(&mut self, cx: &Context) -> bool {
        let Some(PropAttachment { prop, cover, .. }) = self.attachment() else { return false };
        let def = &cx.rules.props[prop];
        let feet = match cover {
            None => def.seat.map(|it| it.feet),
            Some(Cover::Peeking) => def.hide.map(|it| it.peek),
            Some(_) => def.hide.map(|it| it.feet),
        };
        let Some(feet) = feet.map(to_units) else { return false };
        let [before, position] =
            [self.clock().before(1), self.clock()].map(|now| carried(prop, feet, now, cx));
        let displacement = position.saturating_sub(before);
        self.pawn.body = Body { position, displacement, grounded: true, ..Body::default() };
        self.pawn.dash = None;
        true
    }
}

/// The prop as authored, and as it is at the end of the tick `now`.
fn poses<'r>(prop: PropId, now: Tick, cx: &Context<'r>) -> [Placed<'r>; 2] {
    let authored = Placed::new(prop, PropPose::default(), cx.rules);
    [authored, cx.room_state.placed(prop, now, 0.0, cx.rules)]
}

/// Where the prop has taken a point that was fixed to it as authored.
fn carried(prop: PropId, point: IVec3, now: Tick, cx: &Context) -> IVec3 {
    let [authored, placed] = poses(prop, now, cx);
    authored.carry(point.as_dvec3(), &placed).round().as_ivec3()
}
