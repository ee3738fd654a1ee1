//! Things that lie on the ground move as small bodies with no will.

use gavel_protocol::TickRate;
use glam::{IVec3, Vec3};

use super::{Body, Physique, Wish};
use crate::level::Level;

const HEIGHT: f32 = 0.1;
const PHYSIQUE: Physique = Physique {
    half_width: 0.05,
    step_height: 0.02,
    min_ground_normal_y: 0.6,
    gravity: 20.0,
    acceleration: 25.0,
    air_acceleration: 0.0,
    jump_speed: 0.0,
    max_fall_speed: 50.0,
};

impl Body {
    /// An item at rest at `at`, if there is room.
    pub(crate) fn item_at(level: &Level, at: Vec3) -> Option<Self> {
        Self::place(level, &PHYSIQUE, HEIGHT, at)
    }

    pub(crate) fn step_as_item(&mut self, level: &Level, rate: TickRate) {
        if !self.grounded || self.velocity != IVec3::ZERO || self.displacement != IVec3::ZERO {
            self.step(
                &Wish { velocity: Vec3::ZERO, jump: false, height: HEIGHT },
                &PHYSIQUE,
                level,
                rate,
            );
        }
    }
}
