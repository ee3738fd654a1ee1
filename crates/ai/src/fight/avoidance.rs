//! Obstacle avoidance with no navigation mesh: probes a short way ahead, and follows walls.

use std::f32::consts::FRAC_PI_6;

use gavel_protocol::Angle;
use glam::Vec3;
use rand::Rng;

use super::harm::{self, Danger};
use crate::Senses;
use crate::motion::{Timer, ahead, any_heading, turn_between, turned};
use crate::nav::Steering;

/// How far ahead it probes, in metres.
const PROBE: f32 = 1.5;
/// It expects to step over anything below this share of its height.
const KNEE: f32 = 0.25;
/// The gradient of a second probe, which passes over stairs and ramps.
const CLIMB: f32 = 0.7;
/// It is stuck if it stays this many seconds within this many metres of one spot.
const STUCK_TIME: f32 = 1.2;
const STUCK_RADIUS: f32 = 1.0;

#[derive(Debug, Default)]
pub(super) struct Avoidance {
    heading: Angle,
    crouch: bool,
    /// The side on which it is going around an obstacle, kept until the way is open.
    veering_left: Option<bool>,
    anchor: Option<Vec3>,
    until_stuck: Timer,
    /// Where it goes for a while after getting stuck.
    escape: Angle,
    escaping: Timer,
    dangers: Vec<Danger>,
}

impl Avoidance {
    /// It means to stand still, which is not being stuck.
    pub fn rest(&mut self) {
        self.anchor = None;
    }

    /// Heads as near to `move_goal` as is open and safe.
    pub fn steer(&mut self, move_goal: Angle, senses: &Senses) {
        let move_goal = if self.escaping.is_out() { move_goal } else { self.escape };
        self.dangers.clear();
        self.dangers.extend(harm::dangers(senses));
        let at = senses.me.position();
        let within = self.dangers.iter().find(|danger| danger.depth(at) > 0.0);
        let move_goal = within.map_or(move_goal, |danger| Angle::facing(at - danger.centre).0);
        let is_open = |heading, crouched, senses| {
            let next = at + ahead(heading) * PROBE;
            self.dangers.iter().all(|it| it.depth(next) <= it.depth(at).max(0.0))
                && is_open(heading, crouched, senses)
        };
        let standing = is_open(move_goal, false, senses);
        self.crouch = !standing && is_open(move_goal, true, senses);
        if standing || self.crouch {
            (self.heading, self.veering_left) = (move_goal, None);
            return;
        }
        let first_open = |left: bool| {
            let turn = if left { FRAC_PI_6 } else { -FRAC_PI_6 };
            let mut headings = (1..=6).map(|count| turned(move_goal, turn * count as f32));
            let open = headings.find(|&heading| is_open(heading, senses.me.is_crouched(), senses));
            open.map(|heading| (heading, left))
        };
        let way = match self.veering_left {
            Some(left) => first_open(left).or_else(|| first_open(!left)),
            None => [true, false].into_iter().filter_map(first_open).min_by(|a, b| {
                turn_between(move_goal, a.0).abs().total_cmp(&turn_between(move_goal, b.0).abs())
            }),
        };
        self.heading = way.map_or(move_goal, |(heading, _)| heading);
        self.veering_left = way.map(|(_, left)| left);
    }

    /// Call it once for each tick. Once stuck, it jumps and makes off in any direction.
    pub fn steering(&mut self, senses: &Senses, rng: &mut impl Rng) -> Steering {
        let (at, rate) = (senses.me.position(), senses.rules.tick_rate());
        self.escaping.tick();
        let stuck = self.anchor.is_some() && self.until_stuck.tick();
        if stuck {
            self.escape = any_heading(rng);
            self.escaping = Timer::random(0.5..1.2, rate, rng);
            self.veering_left = None;
        }
        if stuck || self.anchor.is_none_or(|it| (at - it).with_y(0.0).length() > STUCK_RADIUS) {
            (self.anchor, self.until_stuck) = (Some(at), Timer::new(STUCK_TIME, rate));
        }
        Steering { jump: stuck, crouch: self.crouch, ..Steering::along(ahead(self.heading)) }
    }
}

fn is_open(heading: Angle, crouched: bool, senses: &Senses) -> bool {
    let class = senses.class();
    let (knee, top) = (class.height(false) * KNEE, class.height(crouched));
    // Narrower than the body, so that a wall at its side does not count as in the way.
    let half = Vec3::splat(class.half_width() * 0.9).with_y((top - knee) / 2.0);
    let from = senses.me.position() + Vec3::Y * (knee + half.y);
    [0.0, CLIMB].into_iter().any(|gradient| {
        let to = from + ahead(heading).with_y(gradient) * PROBE;
        senses.space().sweep(half, from, to).is_none()
    })
}
