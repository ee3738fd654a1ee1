//! Directions, random numbers and timers that every brain uses.

use std::f32::consts::TAU;
use std::ops::Range;

use gavel_protocol::{Angle, Input, TickRate, look_direction};
use glam::{Vec2, Vec3};
use rand::Rng;

const FULL_STICK: f32 = 127.0;

/// The level unit vector along a yaw.
pub(crate) fn ahead(yaw: Angle) -> Vec3 {
    look_direction(yaw, Angle::default())
}

/// `yaw`, turned to the left by `radians`.
pub(crate) fn turned(yaw: Angle, radians: f32) -> Angle {
    Angle::from_radians(yaw.radians() + radians)
}

/// The shorter turn from one angle to another, in radians.
pub(crate) fn turn_between(from: Angle, to: Angle) -> f32 {
    Angle::from_steps(to.steps() - from.steps()).radians()
}

/// `input`, with its stick set to walk at full speed along `heading` wherever it looks.
pub(crate) fn walking(input: Input, heading: Angle) -> Input {
    let (left, forward) = libm::sincosf(turn_between(input.yaw, heading));
    let wanted = Vec2::new(forward, -left);
    // Any stick of full length or more gives full speed, so take the one that points most truly.
    let longest = wanted.abs().max_element();
    let sticks = ((FULL_STICK * longest) as u8..=FULL_STICK as u8)
        .map(|major| (wanted * (f32::from(major) / longest)).round())
        .filter(|stick| stick.length_squared() >= FULL_STICK * FULL_STICK);
    let error = |stick: &Vec2| stick.perp_dot(wanted).abs();
    let stick = sticks.min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or_default();
    input.moving(stick.x as i8, stick.y as i8)
}

/// Like [`walking`], at a share of full speed. It is a quarter of a degree less true, and far cheaper.
pub(crate) fn pacing(input: Input, heading: Vec3, pace: f32) -> Input {
    let (sin, cos) = libm::sincosf(input.yaw.radians());
    let wanted = Vec2::new(-heading.x * sin - heading.z * cos, heading.x * cos - heading.z * sin);
    let length = if pace < 1.0 { pace } else { wanted.abs().max_element().recip() };
    let stick = wanted * length * FULL_STICK + wanted.signum() / 2.0;
    input.moving(stick.x as i8, stick.y as i8)
}

pub(crate) fn any_heading(rng: &mut impl Rng) -> Angle {
    Angle::from(rng.random::<u16>())
}

/// A sample of the normal distribution around 0.
pub(crate) fn normal(rng: &mut impl Rng, deviation: f32) -> f32 {
    let radius = libm::sqrtf(-2.0 * libm::logf(1.0 - rng.random::<f32>()));
    deviation * radius * libm::cosf(TAU * rng.random::<f32>())
}

/// Counts the ticks on which a brain thinks, so that a jump in the server's tick cannot upset it.
/// It starts expired.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timer(u32);

impl Timer {
    pub fn new(seconds: f32, rate: TickRate) -> Self {
        Self(rate.ticks(seconds))
    }

    pub fn random(seconds: Range<f32>, rate: TickRate, rng: &mut impl Rng) -> Self {
        Self::new(rng.random_range(seconds), rate)
    }

    /// Counts one tick, and tells whether it has run out.
    pub fn tick(&mut self) -> bool {
        self.0 = self.0.saturating_sub(1);
        self.is_out()
    }

    /// Whether the next tick will find it run out.
    pub fn is_due(self) -> bool {
        self.0 <= 1
    }

    pub fn is_out(self) -> bool {
        self.0 == 0
    }
}
