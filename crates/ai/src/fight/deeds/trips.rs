//! The steps that are about getting somewhere.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;
use rand::Rng;

use super::{Context, Ending, Orders, Progress, Task};
use crate::fight::legs::{Course, Way, footing};
use crate::fight::refuge;
use crate::fight::supplies::Want;
use crate::motion::{ahead, turned};

/// A destination that moves this many metres makes a new trip.
const MOVED: f32 = 1.0;
/// By feel, a trip is given up after this many times its length at a walk.
const PATIENCE: f32 = 2.0;
/// The seconds for which it looks round where a sound was, and stays in cover.
const SEARCH: f64 = 1.2;
const LYING_LOW: f64 = 2.0;
/// The seconds for which it stands on something that it fails to take.
const FUMBLE: f64 = 1.0;

impl Task {
    /// The course to `to`, or none once it is `within` so many metres, or as near as it can get.
    pub(super) fn head_for(
        &mut self,
        to: Vec3,
        within: f32,
        cx: &Context,
    ) -> Result<Option<Course>, Ending> {
        let (me, now) = (cx.senses.me, cx.memory.now);
        let (way, class) = (to - me.position(), &cx.senses.rules.classes()[me.class()]);
        if way.with_y(0.0).length() < within && way.y.abs() < within.max(class.height(false)) {
            return Ok(None);
        }
        let Some((to, due)) = self.trip.filter(|(old, _)| old.distance(to) < MOVED) else {
            let walk = way.length() / class.gait.walk_speed;
            self.trip = Some((to, now + f64::from(1.0 + walk * PATIENCE)));
            return Ok(Some(Course::To(to)));
        };
        match cx.way {
            Way::Ended => Ok(None),
            Way::Barred => Err(Ending::Failed),
            Way::Groping if now > due => Err(Ending::Failed),
            Way::Open | Way::Groping => Ok(Some(Course::To(to))),
        }
    }

    /// It is done on arrival.
    fn travel(&mut self, to: Vec3, within: f32, cx: &Context) -> Progress {
        self.head_for(to, within, cx)?.map(Orders::go).ok_or(Ending::Done)
    }

    /// Whether `seconds` have passed since it first asked this.
    fn has_stayed(&mut self, seconds: f64, cx: &Context) -> bool {
        cx.memory.now >= *self.acted.get_or_insert(cx.memory.now) + seconds
    }

    fn destination(&self) -> Option<Vec3> {
        self.trip.map(|(to, _)| to)
    }

    pub(super) fn patrol(&mut self, cx: &Context, rng: &mut impl Rng) -> Progress {
        let next = || cx.memory.territory.next_stop(cx.mind.leash, cx.memory.now, cx.senses, rng);
        self.travel(self.destination().or_else(next).ok_or(Ending::Failed)?, 1.5, cx)
    }

    pub(super) fn go_back(&mut self, cx: &Context) -> Progress {
        self.travel(cx.memory.territory.post, 1.0, cx)
    }

    pub(super) fn investigate(&mut self, cx: &mut Context) -> Progress {
        let noise = cx.memory.noise.ok_or(Ending::Failed)?;
        let level = noise.near.with_y(cx.senses.me.position().y);
        // A sound is placed so coarsely that it may well be on this floor.
        let near =
            if (level.y - noise.near.y).abs() <= noise.doubt + 1.0 { level } else { noise.near };
        let same = self.destination().filter(|it| it.distance(near) < noise.doubt);
        let to = same.or_else(|| footing(near, cx.senses)).unwrap_or(near);
        if let Some(course) = self.head_for(to, noise.doubt, cx)? {
            return Ok(Orders::go(course));
        }
        if self.has_stayed(SEARCH, cx) {
            cx.memory.noise = None;
            return Err(Ending::Done);
        }
        let gaze = Some(ahead(turned(cx.senses.me.yaw(), FRAC_PI_2)));
        Ok(Orders { gaze, ..Orders::default() })
    }

    pub(super) fn chase(&mut self, cx: &mut Context) -> Progress {
        if cx.scene.enemy.is_some() {
            return Err(Ending::Done);
        }
        let trace = cx.memory.enemy.ok_or(Ending::Failed)?;
        let progress = self.travel(trace.at, 1.0, cx);
        cx.memory.enemy.take_if(|_| progress.is_err());
        progress
    }

    pub(super) fn fetch(&mut self, want: Want, cx: &Context) -> Progress {
        let supplies = &cx.memory.supplies;
        if self.place.is_some_and(|it| supplies.is_empty(it, cx.memory.now)) {
            return Err(Ending::Done);
        }
        let best = supplies.best(want);
        if std::mem::replace(&mut self.place, best) != best {
            self.acted = None;
        }
        let place = best.ok_or(Ending::Failed)?;
        let (to, chore) = (supplies.position(place), supplies.reach_out(place, cx.senses));
        let course = self.head_for(to, 0.4, cx)?;
        if course.is_none() && self.has_stayed(FUMBLE, cx) {
            return Err(Ending::Failed);
        }
        Ok(Orders { chore, ..Orders::go(course.unwrap_or(Course::To(to))) })
    }

    pub(super) fn take_cover(&mut self, cx: &Context, rng: &mut impl Rng) -> Progress {
        let threat = cx.memory.enemy.map(|it| it.at);
        let to = self.destination().or_else(|| refuge::cover(threat?, cx.senses, rng));
        let to = to.ok_or(Ending::Failed)?;
        if self.acted.is_none()
            && let Some(course) = self.head_for(to, 0.5, cx)?
        {
            return Ok(Orders::go(course));
        }
        if self.has_stayed(LYING_LOW, cx) {
            return Err(Ending::Done);
        }
        let gaze = threat.map(|it| it - cx.senses.me.position());
        Ok(Orders { gaze, ..Orders::go(Course::Crouch) })
    }

    pub(super) fn flee(&mut self, cx: &Context, rng: &mut impl Rng) -> Progress {
        let threat = cx.memory.enemy.map(|it| it.at).or(cx.memory.noise.map(|it| it.near));
        let to = self.destination().or_else(|| refuge::escape(threat?, cx.senses, rng));
        self.travel(to.ok_or(Ending::Failed)?, 1.5, cx)
    }
}
