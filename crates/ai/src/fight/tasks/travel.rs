//! The plan steps that travel somewhere.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;
use rand::Rng;

use super::{Context, Orders, Progress, Task, TaskResult};
use crate::fight::cover;
use crate::fight::items::Want;
use crate::fight::locomotion::{MoveGoal, standing_point};
use crate::motion::{ahead, turned};
use crate::nav::Status;

/// A destination that moves this many metres makes a new trip.
const MOVED: f32 = 1.0;
/// With no mesh, a trip is abandoned after this many times its walking time.
const TIMEOUT_FACTOR: f32 = 2.0;
/// The seconds for which it looks round where a sound was, and stays in cover.
const SEARCH_SECONDS: f64 = 1.2;
const COVER_SECONDS: f64 = 2.0;
/// The seconds for which it stands on something that it fails to take.
const PICKUP_TIMEOUT: f64 = 1.0;

impl Task {
    /// The movement goal for `to`, or none once it is `within` so many metres, or as near as it can
    /// get.
    pub(super) fn head_for(
        &mut self,
        to: Vec3,
        within: f32,
        cx: &Context,
    ) -> Result<Option<MoveGoal>, TaskResult> {
        let (me, now) = (cx.senses.me, cx.memory.now);
        let (way, class) = (to - me.position(), cx.senses.class());
        if way.with_y(0.0).length() < within && way.y.abs() < within.max(class.height(false)) {
            return Ok(None);
        }
        let Some((to, due)) = self.trip.filter(|(old, _)| old.distance(to) < MOVED) else {
            let walk = way.length() / class.gait.walk_speed;
            self.trip = Some((to, now + f64::from(1.0 + walk * TIMEOUT_FACTOR)));
            return Ok(Some(MoveGoal::To(to)));
        };
        match cx.status {
            Some(Status::Arrived) => Ok(None),
            Some(Status::NoWay | Status::Stuck) => Err(TaskResult::Failed),
            None if now > due => Err(TaskResult::Failed),
            Some(Status::Moving | Status::Waiting) | None => Ok(Some(MoveGoal::To(to))),
        }
    }

    /// It is done on arrival.
    pub(super) fn travel(&mut self, to: Vec3, within: f32, cx: &Context) -> Progress {
        self.head_for(to, within, cx)?.map(Orders::go).ok_or(TaskResult::Done)
    }

    /// Whether `seconds` have passed since it first asked this.
    pub(super) fn has_stayed(&mut self, seconds: f64, cx: &Context) -> bool {
        cx.memory.now >= *self.acted.get_or_insert(cx.memory.now) + seconds
    }

    pub(super) fn destination(&self) -> Option<Vec3> {
        self.trip.map(|(to, _)| to)
    }

    pub(super) fn patrol(&mut self, cx: &Context, rng: &mut impl Rng) -> Progress {
        let next = || cx.memory.patrol.next_stop(cx.mind.leash, cx.memory.now, cx.senses, rng);
        self.travel(self.destination().or_else(next).ok_or(TaskResult::Failed)?, 1.5, cx)
    }

    pub(super) fn investigate(&mut self, cx: &mut Context) -> Progress {
        let noise = cx.memory.noise.ok_or(TaskResult::Failed)?;
        let level = noise.near.with_y(cx.senses.me.position().y);
        // A sound is placed so coarsely that it may well be on this floor.
        let is_level = (level.y - noise.near.y).abs() <= noise.uncertainty + 1.0;
        let near = if is_level { level } else { noise.near };
        let same = self.destination().filter(|it| it.distance(near) < noise.uncertainty);
        let to = same.or_else(|| standing_point(near, cx.senses)).unwrap_or(near);
        if let Some(move_goal) = self.head_for(to, noise.uncertainty, cx)? {
            return Ok(Orders::go(move_goal));
        }
        if self.has_stayed(SEARCH_SECONDS, cx) {
            cx.memory.noise = None;
            return Err(TaskResult::Done);
        }
        let gaze = Some(ahead(turned(cx.senses.me.yaw(), FRAC_PI_2)));
        Ok(Orders { gaze, ..Orders::default() })
    }

    pub(super) fn chase(&mut self, cx: &mut Context) -> Progress {
        if cx.observed.enemy.is_some() {
            return Err(TaskResult::Done);
        }
        let trace = cx.memory.enemy.ok_or(TaskResult::Failed)?;
        let progress = self.travel(trace.at, 1.0, cx);
        cx.memory.enemy.take_if(|_| progress.is_err());
        progress
    }

    pub(super) fn fetch(&mut self, want: Want, cx: &Context) -> Progress {
        let items = &cx.memory.items;
        if self.place.is_some_and(|it| items.is_empty(it, cx.memory.now)) {
            return Err(TaskResult::Done);
        }
        let best = items.best(want);
        if std::mem::replace(&mut self.place, best) != best {
            self.acted = None;
        }
        let place = best.ok_or(TaskResult::Failed)?;
        let (to, side_intent) = (items.position(place), items.pick_up_intent(place, cx.senses));
        let move_goal = self.head_for(to, 0.4, cx)?;
        if move_goal.is_none() && self.has_stayed(PICKUP_TIMEOUT, cx) {
            return Err(TaskResult::Failed);
        }
        Ok(Orders { side_intent, ..Orders::go(move_goal.unwrap_or(MoveGoal::To(to))) })
    }

    pub(super) fn take_cover(&mut self, cx: &Context, rng: &mut impl Rng) -> Progress {
        let threat = cx.memory.enemy.map(|it| it.at);
        let to = self.destination().or_else(|| cover::cover(threat?, cx.senses, rng));
        let to = to.ok_or(TaskResult::Failed)?;
        if self.acted.is_none()
            && let Some(move_goal) = self.head_for(to, 0.5, cx)?
        {
            return Ok(Orders::go(move_goal));
        }
        if self.has_stayed(COVER_SECONDS, cx) {
            return Err(TaskResult::Done);
        }
        let gaze = threat.map(|it| it - cx.senses.me.position());
        Ok(Orders { gaze, ..Orders::go(MoveGoal::Crouch) })
    }

    pub(super) fn flee(&mut self, cx: &Context, rng: &mut impl Rng) -> Progress {
        let threat = cx.memory.enemy.map(|it| it.at).or(cx.memory.noise.map(|it| it.near));
        let to = self.destination().or_else(|| cover::escape(threat?, cx.senses, rng));
        self.travel(to.ok_or(TaskResult::Failed)?, 1.5, cx)
    }
}
