//! Quantised lengths and angles. The simulation keeps its state in these, so what is sent is
//! what was simulated.
//!
//! Y is up. Yaw 0 faces -Z and grows to the left, so +X is to the right of it; pitch grows upward.

use std::f32::consts::TAU;

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

/// Positions are whole numbers of these units, just under a millimetre each. A power of two
/// converts to and from `f32` without error.
pub const UNITS_PER_METRE: f32 = 1024.0;

/// From position units.
pub fn to_metres(units: IVec3) -> Vec3 {
    units.as_vec3() / UNITS_PER_METRE
}

/// To the nearest position unit.
pub fn to_units(metres: Vec3) -> IVec3 {
    (metres * UNITS_PER_METRE).round().as_ivec3()
}

/// An angle in steps of 1/16,384 of a turn: 2 cm at a distance of 50 m.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "u16", into = "u16")]
pub struct Angle(u16);

impl Angle {
    /// A whole turn is 2 to this power.
    pub const BITS: u32 = 14;
    const STEPS_PER_TURN: i32 = 1 << Self::BITS;

    /// Wraps around a full turn.
    pub const fn from_steps(steps: i32) -> Self {
        Self(steps.rem_euclid(Self::STEPS_PER_TURN) as u16)
    }

    /// From minus half a turn up to, but not including, half a turn.
    pub const fn steps(self) -> i32 {
        let half = Self::STEPS_PER_TURN / 2;
        (self.0 as i32 + half) % Self::STEPS_PER_TURN - half
    }

    /// NaN and the infinities give 0.
    pub fn from_radians(radians: f32) -> Self {
        let turns = libm::fmodf(radians, TAU) / TAU;
        Self::from_steps(libm::roundf(turns * Self::STEPS_PER_TURN as f32) as i32)
    }

    /// From -π up to π.
    pub fn radians(self) -> f32 {
        self.steps() as f32 * (TAU / Self::STEPS_PER_TURN as f32)
    }

    /// As a pitch: no further than straight up or straight down.
    #[must_use]
    pub fn clamped_to_vertical(self) -> Self {
        let quarter = Self::STEPS_PER_TURN / 4;
        Self::from_steps(self.steps().clamp(-quarter, quarter))
    }

    /// The yaw and the pitch that look along `direction`.
    pub fn facing(direction: Vec3) -> (Self, Self) {
        let level = libm::hypotf(direction.x, direction.z);
        (
            Self::from_radians(libm::atan2f(-direction.x, -direction.z)),
            Self::from_radians(libm::atan2f(direction.y, level)),
        )
    }
}

impl From<u16> for Angle {
    fn from(steps: u16) -> Self {
        Self::from_steps(i32::from(steps))
    }
}

impl From<Angle> for u16 {
    fn from(angle: Angle) -> Self {
        angle.0
    }
}

/// The unit vector along a yaw and a pitch.
pub fn look_direction(yaw: Angle, pitch: Angle) -> Vec3 {
    let (yaw_sin, yaw_cos) = libm::sincosf(yaw.radians());
    let (pitch_sin, pitch_cos) = libm::sincosf(pitch.radians());
    Vec3::new(-yaw_sin * pitch_cos, pitch_sin, -yaw_cos * pitch_cos)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facing_undoes_look_direction() {
        for (yaw, pitch) in [(0, 0), (4096, 100), (-8000, -4000), (8191, 4000)] {
            let angles = (Angle::from_steps(yaw), Angle::from_steps(pitch));
            assert_eq!(Angle::facing(look_direction(angles.0, angles.1)), angles);
        }
    }

    #[test]
    fn an_angle_that_is_not_a_number_is_zero() {
        for radians in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            assert_eq!(Angle::from_radians(radians), Angle::default());
        }
    }
}
