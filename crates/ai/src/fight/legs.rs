//! Turns a course into a stride for each tick: by the mesh if it has one, and otherwise by feel.

use std::f32::consts::FRAC_PI_2;

use gavel_protocol::{Angle, Intent};
use glam::Vec3;
use rand::Rng;

use super::feel::Feel;
use crate::Senses;
use crate::motion::{Timer, ahead, turned};
use crate::nav::{Navigator, Status};

/// Seconds between two checks that a sidestep is still safe.
const FOOTWORK: f32 = 0.06;
/// The metres of open ground that it wants ahead for a sprint or a dash.
const RUNWAY: f32 = 6.0;
/// With no straight way, it finds one to an enemy this many times as far off as it likes.
const OUT_OF_REACH: f32 = 1.5;

/// Where it means to go.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Course {
    #[default]
    Stay,
    Crouch,
    To(Vec3),
    /// From side to side, at about this distance from an enemy.
    Around {
        centre: Vec3,
        radius: f32,
    },
    /// On to wherever it was going.
    AsBefore,
}

/// How a course to a place is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Way {
    Open,
    /// It has no mesh, so it cannot tell.
    #[default]
    Groping,
    /// It is as near as it can get.
    Ended,
    Barred,
}

/// One tick's movement.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stride {
    /// Level, and of length 1; or zero, to stand still.
    pub heading: Vec3,
    /// The share of a full walk.
    pub pace: f32,
    pub jump: bool,
    pub crouch: bool,
    pub may_sprint: bool,
    pub intent: Option<Intent>,
}

#[derive(Debug, Default)]
pub(super) struct Legs {
    course: Course,
    way: Way,
    navigator: Navigator,
    feel: Feel,
    /// That of the last stride.
    heading: Vec3,
    has_runway: bool,
    /// It has left its sidesteps to the navigator, to get near its enemy.
    is_closing: bool,
    circling_left: bool,
    next_sidestep: Timer,
    next_footwork: Timer,
}

impl Legs {
    pub fn way(&self) -> Way {
        self.way
    }

    /// Whether it is in a jump, a ride or the like, which no other move should upset.
    pub fn are_committed(&self) -> bool {
        self.navigator.is_on_link()
    }

    pub fn have_runway(&self) -> bool {
        self.has_runway
    }

    /// The way that a dash would take it: that of the last stride, or else straight ahead.
    pub fn heading(&self, senses: &Senses) -> Vec3 {
        if self.heading == Vec3::ZERO { ahead(senses.me.yaw()) } else { self.heading }
    }

    /// Whether there is safe ground for `reach` metres.
    pub fn is_open(&self, heading: Vec3, reach: f32, senses: &Senses) -> bool {
        self.navigator.is_open(heading, reach, senses)
    }

    /// Call it at each look.
    pub fn follow(&mut self, course: Course, senses: &Senses) {
        let at = senses.me.position();
        self.course = match (course, self.course) {
            (Course::AsBefore, Course::To(to)) if to.distance(at) > 1.5 => self.course,
            (Course::AsBefore, _) => Course::Stay,
            _ => course,
        };
        if senses.nav.is_none() {
            self.has_runway = true;
            return match self.course {
                Course::To(to) => self.feel.steer(Angle::facing(to - at).0, senses),
                Course::Around { centre, radius } => {
                    self.feel.steer(circling(centre - at, radius, self.circling_left), senses);
                }
                _ => self.feel.rest(),
            };
        }
        let goal = match self.course {
            Course::To(to) => Some(to),
            Course::Around { centre, radius } if self.is_closing => {
                Some(centre).filter(|it| it.distance(at) > radius)
            }
            _ => None,
        };
        self.is_closing &= goal.is_some() && matches!(self.course, Course::Around { .. });
        match goal {
            Some(goal) => self.navigator.go_to(goal, senses),
            None => self.navigator.stop(),
        }
        self.has_runway = self.heading != Vec3::ZERO && !self.are_committed();
        if !matches!(self.course, Course::Stay | Course::Crouch) {
            self.navigator.look_around(senses);
            self.has_runway =
                self.has_runway && self.navigator.is_open(self.heading, RUNWAY, senses);
        }
    }

    pub fn stride(&mut self, senses: &Senses, rng: &mut impl Rng) -> Stride {
        if self.next_sidestep.tick() {
            self.circling_left = rng.random();
            self.next_sidestep = Timer::random(0.4..1.4, senses.rules.tick_rate(), rng);
        }
        let stride = match self.course {
            Course::Stay | Course::Crouch if !self.are_committed() => {
                Stride { crouch: self.course == Course::Crouch, ..Stride::default() }
            }
            _ if senses.nav.is_none() => self.grope(senses, rng),
            _ => self.navigate(senses),
        };
        self.heading = stride.heading;
        stride
    }

    fn grope(&mut self, senses: &Senses, rng: &mut impl Rng) -> Stride {
        self.feel.watch_progress(senses, rng);
        self.way = Way::Groping;
        Stride {
            heading: ahead(self.feel.heading()),
            pace: 1.0,
            jump: self.feel.take_jump(),
            crouch: self.feel.wants_to_crouch(),
            may_sprint: true,
            intent: None,
        }
    }

    fn navigate(&mut self, senses: &Senses) -> Stride {
        let steering = self.navigator.steer(senses);
        self.way = match steering.status {
            Status::Arrived => Way::Ended,
            Status::NoWay | Status::Stuck => Way::Barred,
            Status::Moving | Status::Waiting => Way::Open,
        };
        if let Course::Around { centre, radius } = self.course
            && self.way != Way::Open
        {
            if self.next_footwork.tick() {
                self.next_footwork = Timer::new(FOOTWORK, senses.rules.tick_rate());
                self.heading = self.sidestep(centre - senses.me.position(), radius, senses);
            }
            return Stride { heading: self.heading, pace: 1.0, ..Stride::default() };
        }
        self.next_footwork = Timer::default();
        let is_running = steering.pace >= 1.0 && !self.are_committed();
        self.has_runway &= is_running && steering.heading.dot(self.heading) > 0.9;
        Stride {
            heading: steering.heading,
            pace: steering.pace,
            jump: steering.jump,
            crouch: steering.crouch,
            may_sprint: self.has_runway,
            intent: steering.intent,
        }
    }

    /// The way to circle an enemy who is `way` off, or the nearest to it that is safe.
    fn sidestep(&mut self, way: Vec3, radius: f32, senses: &Senses) -> Vec3 {
        let sides = [self.circling_left, !self.circling_left];
        let is_safe = |&(_, heading): &(bool, Vec3)| self.navigator.is_safe_step(heading, senses);
        let circles = sides.into_iter().map(|left| (left, ahead(circling(way, radius, left))));
        let square = |left| turned(Angle::facing(way).0, if left { FRAC_PI_2 } else { -FRAC_PI_2 });
        let direct = circles.into_iter().find(is_safe);
        let any = || sides.into_iter().map(|left| (left, ahead(square(left)))).find(is_safe);
        let (left, heading) = direct.or_else(any).unwrap_or((self.circling_left, Vec3::ZERO));
        let is_out_of_reach = way.length() > radius * OUT_OF_REACH;
        self.is_closing |= is_out_of_reach && (direct.is_none() || way.y.abs() > radius);
        self.circling_left = left;
        heading
    }
}

/// Straight at a far enemy, around one at the right distance, and back from a near one.
fn circling(way: Vec3, radius: f32, to_the_left: bool) -> Angle {
    let sidestep = (2.4 - way.length() / radius).clamp(0.2, 2.0);
    turned(Angle::facing(way).0, if to_the_left { sidestep } else { -sidestep })
}

/// A place to stand, at or near `point`.
pub(super) fn footing(point: Vec3, senses: &Senses) -> Option<Vec3> {
    if let Some(mesh) = senses.nav {
        return mesh.haven(point + Vec3::Y, senses.me.position());
    }
    let (min, max) = senses.rules.level().bounds();
    let class = &senses.rules.classes()[senses.me.class()];
    let half = Vec3::splat(class.half_width()).with_y(class.height(false) / 4.0);
    let feet = point.max(min + half * 2.0).min(max - half * 2.0).with_y(point.y);
    senses.space().fits(half, feet + Vec3::Y * half.y * 2.0).then_some(feet)
}
