//! Turns a movement goal into movement for each tick: by the navigation mesh if there is one, and
//! otherwise by obstacle avoidance.

use std::f32::consts::FRAC_PI_2;

use gavel_protocol::Angle;
use glam::Vec3;
use rand::Rng;

use super::avoidance::Avoidance;
use crate::Senses;
use crate::motion::{Timer, ahead, turned};
use crate::nav::{Navigator, Status, Steering};

/// Seconds between two checks that a sidestep is still safe.
const STRAFE_CHECK: f32 = 0.06;
/// The metres of open ground that it wants ahead for a sprint or a dash.
const SPRINT_ROOM: f32 = 6.0;
/// With no straight way, it finds one to an enemy this many times as far off as it likes.
const OUT_OF_REACH: f32 = 1.5;

/// Where it wants to go.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum MoveGoal {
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

#[derive(Debug, Default)]
pub(super) struct Locomotion {
    move_goal: MoveGoal,
    /// The progress towards it. None with no mesh, as it then cannot tell.
    pub status: Option<Status>,
    pub navigator: Navigator,
    avoidance: Avoidance,
    detour: super::detour::Detour,
    /// The heading of the last tick.
    heading: Vec3,
    /// There is open ground ahead.
    pub can_sprint: bool,
    /// It has left its sidesteps to the navigator, to get near its enemy.
    is_closing: bool,
    circling_left: bool,
    next_sidestep: Timer,
    next_strafe_check: Timer,
}

impl Locomotion {
    /// Whether it is in a jump, a ride or the like, which no other move should upset.
    pub fn is_on_link(&self) -> bool {
        self.navigator.is_on_link()
    }

    /// The way that a dash would take it: that of the last tick, or else straight ahead.
    pub fn heading(&self, senses: &Senses) -> Vec3 {
        if self.heading == Vec3::ZERO { ahead(senses.me.yaw()) } else { self.heading }
    }

    /// Call it at each perception update.
    pub fn follow(&mut self, move_goal: MoveGoal, senses: &Senses) {
        let at = senses.me.position();
        self.move_goal = match (move_goal, self.move_goal) {
            (MoveGoal::AsBefore, MoveGoal::To(to)) if to.distance(at) > 1.5 => self.move_goal,
            (MoveGoal::AsBefore, _) => MoveGoal::Stay,
            _ => move_goal,
        };
        if senses.nav.is_none() {
            self.can_sprint = true;
            return match self.move_goal {
                MoveGoal::To(to) => self.avoidance.steer(Angle::facing(to - at).0, senses),
                MoveGoal::Around { centre, radius } => {
                    self.avoidance.steer(circling(centre - at, radius, self.circling_left), senses);
                }
                _ => self.avoidance.rest(),
            };
        }
        let goal = match self.move_goal {
            MoveGoal::To(to) => Some(to),
            MoveGoal::Around { centre, radius } if self.is_closing => {
                Some(centre).filter(|it| it.distance(at) > radius)
            }
            _ => None,
        };
        self.is_closing &= goal.is_some() && matches!(self.move_goal, MoveGoal::Around { .. });
        match goal {
            Some(goal) => self.navigator.go_to(goal, senses),
            None => self.navigator.stop(),
        }
        self.can_sprint = self.heading != Vec3::ZERO && !self.is_on_link();
        if !matches!(self.move_goal, MoveGoal::Stay | MoveGoal::Crouch) {
            self.navigator.look_around(senses);
            self.can_sprint =
                self.can_sprint && self.navigator.is_open(self.heading, SPRINT_ROOM, senses);
        }
    }

    /// One tick's movement, and whether it may be a sprint.
    pub fn movement(&mut self, senses: &Senses, rng: &mut impl Rng) -> (Steering, bool) {
        if self.next_sidestep.tick() {
            self.circling_left = rng.random();
            self.next_sidestep = Timer::random(0.4..1.4, senses.rules.tick_rate(), rng);
        }
        let (steering, may_sprint) = match self.move_goal {
            MoveGoal::Stay | MoveGoal::Crouch if !self.is_on_link() => {
                let crouch = self.move_goal == MoveGoal::Crouch;
                (Steering { crouch, ..Steering::default() }, false)
            }
            _ if senses.nav.is_none() => {
                self.status = None;
                (self.avoidance.steering(senses, rng), true)
            }
            _ => self.navigate(senses),
        };
        self.heading = steering.heading;
        (steering, may_sprint)
    }

    fn navigate(&mut self, senses: &Senses) -> (Steering, bool) {
        let steering = self.navigator.steer(senses);
        self.status = Some(steering.status);
        if let MoveGoal::Around { centre, radius } = self.move_goal
            && !matches!(steering.status, Status::Moving | Status::Waiting)
        {
            if self.next_strafe_check.tick() {
                self.next_strafe_check = Timer::new(STRAFE_CHECK, senses.rules.tick_rate());
                self.heading = self.sidestep(centre - senses.me.position(), radius, senses);
            }
            return (Steering::along(self.heading), false);
        }
        self.next_strafe_check = Timer::default();
        if !self.is_on_link()
            && let Some(heading) = self.detour.steer(steering.heading, senses)
        {
            return (Steering::along(heading), false);
        }
        let is_running = steering.pace >= 1.0 && !self.is_on_link();
        self.can_sprint &= is_running && steering.heading.dot(self.heading) > 0.9;
        (steering, self.can_sprint)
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
pub(super) fn standing_point(point: Vec3, senses: &Senses) -> Option<Vec3> {
    if let Some(mesh) = senses.nav {
        return mesh.safe_point_near(point + Vec3::Y, senses.me.position());
    }
    let (min, max) = senses.rules.level().bounds();
    let class = senses.class();
    let half = Vec3::splat(class.half_width()).with_y(class.height(false) / 4.0);
    let feet = point.max(min + half * 2.0).min(max - half * 2.0).with_y(point.y);
    senses.space().fits(half, feet + Vec3::Y * half.y * 2.0).then_some(feet)
}
