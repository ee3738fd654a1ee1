//! Turns a course into a stride for each tick.

use gavel_protocol::{Angle, Intent};
use glam::Vec3;
use rand::Rng;

use super::feel::Feel;
use crate::Senses;
use crate::motion::{Timer, turned};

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
    /// None to stand still.
    pub heading: Option<Angle>,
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
    feel: Feel,
    circling_left: bool,
    next_sidestep: Timer,
}

impl Legs {
    pub fn way(&self) -> Way {
        self.way
    }

    pub fn follow(&mut self, course: Course, senses: &Senses) {
        let at = senses.me.position();
        self.course = match (course, self.course) {
            (Course::AsBefore, Course::To(to)) if to.distance(at) > 1.5 => self.course,
            (Course::AsBefore, _) => Course::Stay,
            _ => course,
        };
        match self.course {
            Course::To(to) => self.feel.steer(Angle::facing(to - at).0, senses),
            Course::Around { centre, radius } => {
                self.feel.steer(circling(centre - at, radius, self.circling_left), senses);
            }
            _ => self.feel.rest(),
        }
    }

    pub fn stride(&mut self, senses: &Senses, rng: &mut impl Rng) -> Stride {
        if self.next_sidestep.tick() {
            self.circling_left = rng.random();
            self.next_sidestep = Timer::random(0.4..1.4, senses.rules.tick_rate(), rng);
        }
        if !matches!(self.course, Course::To(_) | Course::Around { .. }) {
            return Stride { crouch: self.course == Course::Crouch, ..Stride::default() };
        }
        self.feel.watch_progress(senses, rng);
        Stride {
            heading: Some(self.feel.heading()),
            pace: 1.0,
            jump: self.feel.take_jump(),
            crouch: self.feel.wants_to_crouch(),
            may_sprint: true,
            intent: None,
        }
    }
}

/// Straight at a far enemy, around one at the right distance, and back from a near one.
fn circling(way: Vec3, radius: f32, to_the_left: bool) -> Angle {
    let sidestep = (2.4 - way.length() / radius).clamp(0.2, 2.0);
    turned(Angle::facing(way).0, if to_the_left { sidestep } else { -sidestep })
}

/// A place to stand, at or near `point`.
pub(super) fn footing(point: Vec3, senses: &Senses) -> Option<Vec3> {
    let (min, max) = senses.rules.level().bounds();
    let class = &senses.rules.classes()[senses.me.class()];
    let half = Vec3::splat(class.half_width()).with_y(class.height(false) / 4.0);
    let feet = point.max(min + half * 2.0).min(max - half * 2.0).with_y(point.y);
    senses.space().fits(half, feet + Vec3::Y * half.y * 2.0).then_some(feet)
}
