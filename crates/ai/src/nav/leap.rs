//! Steers a body through a jump, a drop or a swim. The bake tests each link with this, and agents
//! then use the same code.

use gavel_sim::defs::ClassDef;
use gavel_sim::{Character, MoveParams, Rules};
use glam::Vec3;
use serde::Serialize;

use super::link::{Leap, Link, Start, Traversal};
use super::mesh::UNEVENNESS;
use super::plane::{flat_distance, flat_offset};

/// A leap ends this near to its target.
const NEAR_ENOUGH: f32 = 0.4;
/// Seconds: for the whole of a leap, and on the ground without an end to it.
const MAX_TIME: f32 = 10.0;
const MAX_GROUND_TIME: f32 = 1.5;
/// A swimmer rises until it is this far above its target.
const SWIM_CLEARANCE: f32 = 0.3;
/// Metres a second. It never creeps.
const LEAST_SPEED: f32 = 1.5;

/// How fast a body can run and how high it can jump.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct MoveLimits {
    pub speed: f32,
    pub acceleration: f32,
    pub jump_speed: f32,
    pub gravity: f32,
}

impl MoveLimits {
    pub fn of(class: &ClassDef) -> Self {
        let MoveParams { acceleration, jump_speed, gravity, .. } = *class.move_params();
        Self { speed: class.gait.walk_speed, acceleration, jump_speed, gravity }
    }

    pub fn of_character(me: &Character, rules: &Rules) -> Self {
        let limits = Self::of(&rules.classes()[me.class()]);
        Self { speed: limits.speed * me.attribute(gavel_sim::defs::SPEED, rules), ..limits }
    }

    pub fn jump_height(self) -> f32 {
        self.jump_speed * self.jump_speed / (2.0 * self.gravity)
    }

    /// The seconds until a body that is rising at `climb` comes down to `rise` above where it is.
    pub fn air_time(self, climb: f32, rise: f32) -> Option<f32> {
        let squared = climb * climb - 2.0 * self.gravity * rise;
        (squared >= 0.0).then(|| (climb + squared.sqrt()) / self.gravity).filter(|&it| it >= 0.0)
    }

    /// Whether a leap is within its power, going by the arc alone.
    pub fn can_leap(self, from: Vec3, to: Vec3, jumps: bool) -> bool {
        /// A body stands on an edge with its middle beyond it, at both ends.
        const OVERHANGS: f32 = 1.2;
        let time = self.air_time(if jumps { self.jump_speed } else { 0.0 }, to.y - from.y - 0.05);
        time.is_some_and(|time| flat_distance(from, to) <= self.speed * time + OVERHANGS)
    }

    pub fn can_cross(self, link: &Link) -> bool {
        match link.way {
            Traversal::Leap(Leap { start: Start::Jump(takeoff), trigger: None }) => {
                self.can_leap(takeoff, link.to.at, true)
            }
            Traversal::Leap(Leap { start: Start::Walk, trigger: None }) => {
                self.can_leap(link.from.at, link.to.at, false)
            }
            _ => true,
        }
    }
}

/// A body on one tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub at: Vec3,
    pub velocity: Vec3,
    pub is_grounded: bool,
    /// It has been teleported since the leap began.
    pub has_warped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Control {
    Go { velocity: Vec3, jump: bool },
    Landed,
    Missed,
}

/// A leap under way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LeapController {
    time: f32,
    ground_time: f32,
    has_flown: bool,
    /// Its trigger has been set off.
    pub has_fired: bool,
    /// A swim has brought it above its target.
    has_surfaced: bool,
}

impl LeapController {
    /// Call it once a tick, of `seconds`.
    pub fn control(
        &mut self,
        to: Vec3,
        leap: Leap,
        body: Motion,
        limits: MoveLimits,
        seconds: f32,
    ) -> Control {
        self.time += seconds;
        self.ground_time = if body.is_grounded { self.ground_time + seconds } else { 0.0 };
        self.has_flown |= !body.is_grounded;
        self.has_fired |= leap.trigger.is_none_or(|it| {
            it.launch.map_or(body.has_warped, |launch| launch.distance(body.velocity) < 1.5)
        });
        let mark = leap.trigger.filter(|_| !self.has_fired).map_or(to, |it| it.aim);
        let (way, rise) = (flat_offset(body.at, mark), mark.y - body.at.y);
        if body.is_grounded && self.has_fired {
            if way.length() < NEAR_ENOUGH
                && rise.abs() < UNEVENNESS
                && (self.has_flown || leap.start == Start::Walk)
            {
                return Control::Landed;
            }
            if self.has_flown && rise > UNEVENNESS && leap.trigger.is_none() {
                return Control::Missed;
            }
        }
        if self.time > MAX_TIME || self.ground_time > MAX_GROUND_TIME {
            return Control::Missed;
        }
        if leap.start == Start::Swim && !self.has_surfaced {
            self.has_surfaced =
                way.length() < NEAR_ENOUGH && rise <= 0.0 || body.is_grounded && rise < 0.1;
            let velocity = at_most(way / 0.25, limits);
            return Control::Go { velocity, jump: rise > -SWIM_CLEARANCE && !self.has_surfaced };
        }
        if !body.is_grounded {
            let velocity = in_the_air(way, rise, body.velocity, limits);
            return Control::Go { velocity, jump: false };
        }
        let (Start::Jump(takeoff), false) = (leap.start, self.has_flown) else {
            let time = limits.air_time(0.0, rise).unwrap_or(0.0) + 0.12;
            return Control::Go { velocity: at_most(way / time, limits), jump: false };
        };
        let course = flat_offset(takeoff, mark);
        let time = limits.air_time(limits.jump_speed, mark.y - takeoff.y).unwrap_or(0.0).max(0.1);
        let velocity = way.normalize_or_zero() * at_most(course * 1.1 / time, limits).length();
        let is_there = flat_offset(body.at + body.velocity * seconds, takeoff).dot(course) <= 0.0;
        let is_stalled = self.time > 0.25 && body.velocity.length() < LEAST_SPEED / 2.0;
        Control::Go { velocity, jump: is_there || is_stalled }
    }
}

fn at_most(velocity: Vec3, limits: MoveLimits) -> Vec3 {
    velocity.normalize_or_zero() * velocity.length().max(LEAST_SPEED).min(limits.speed)
}

/// Nothing, which keeps its momentum, when it is flying faster than it could steer.
fn in_the_air(way: Vec3, rise: f32, velocity: Vec3, limits: MoveLimits) -> Vec3 {
    let heading = way.normalize_or_zero();
    let time = limits.air_time(velocity.y, rise).map_or(0.05, |it| it.max(0.05));
    let (needed, has) = (way.length() / time, velocity.dot(heading));
    if has > limits.speed {
        // Steering forward does not brake every class.
        return if has < needed * 1.05 { Vec3::ZERO } else { -heading * limits.speed };
    }
    // It has to be over a ledge before it has fallen to it.
    heading * (needed * 1.15).max(0.2).min(limits.speed)
}
