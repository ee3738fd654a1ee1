//! How a projectile moves through the level. The server and a client's prediction share it.

use gavel_protocol::{TickRate, to_metres, to_units};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Hit, Space, defs::ProjectileDef};

/// How far from a surface a projectile stops, so that it and its burst are on the near side.
const STANDOFF: f32 = 0.01;
/// Slower than this off a floor, in metres a second, it lies still.
const REST_SPEED: f32 = 0.8;
/// How far the floor under one that lies still may rise or sink in a tick, and keep it.
const FLOOR_PLAY: f32 = 0.1;

/// A projectile's velocity.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Motion {
    pub velocity: Vec3,
    resting: bool,
}

/// One tick of flight, if no body is in the way.
#[derive(Clone, Copy)]
pub struct Stride {
    pub from: Vec3,
    pub to: Vec3,
    pub(crate) direction: Vec3,
    pub(crate) reach: f32,
    pub wall: Option<Hit>,
}

impl Motion {
    pub fn new(velocity: Vec3) -> Self {
        Self { velocity, resting: false }
    }

    pub fn stride(
        &mut self,
        position: &mut IVec3,
        def: &ProjectileDef,
        space: Space,
        rate: TickRate,
    ) -> Stride {
        if self.resting {
            self.keep_on_floor(position, space);
        }
        let hz = rate.hz() as f32;
        let fall = if self.resting { 0.0 } else { def.gravity / hz };
        // Whole units, so that level flight is exactly what clients extrapolate. The mean of the
        // speeds before and after makes an arc the same at every tick rate.
        let way = to_metres(to_units((self.velocity - Vec3::Y * (fall / 2.0)) / hz));
        self.velocity.y -= fall;
        let (from, direction) = (to_metres(*position), way.normalize_or_zero());
        let wall = space.ray(from, from + way).filter(|_| !self.resting);
        let reach = way.length() * wall.map_or(1.0, |wall| wall.fraction);
        let to = wall.map_or(from + way, |wall| {
            let off_the_wall = from + direction * reach + wall.normal * STANDOFF;
            if space.is_open(from, off_the_wall) { off_the_wall } else { from }
        });
        Stride { from, to, direction, reach, wall }
    }

    /// False if it bursts there instead.
    pub fn bounces_off(&mut self, wall: &Hit, def: &ProjectileDef) -> bool {
        let Some(bounce) = def.bounce else { return false };
        self.velocity = self.velocity.reflect(wall.normal) * bounce;
        self.resting = wall.normal.y > 0.7 && self.velocity.length() < REST_SPEED;
        if self.resting {
            self.velocity = Vec3::ZERO;
        }
        true
    }

    /// By at most `most` radians, at the same speed.
    pub(crate) fn turn_towards(&mut self, way: Vec3, most: f32) {
        let (Some(heading), Some(way)) = (self.velocity.try_normalize(), way.try_normalize())
        else {
            return;
        };
        let (sin, cos) = libm::sincosf(most.min(std::f32::consts::PI));
        let aside =
            way.reject_from_normalized(heading).normalize_or(heading.any_orthonormal_vector());
        let turned = if heading.dot(way) >= cos { way } else { heading * cos + aside * sin };
        self.velocity = turned * self.velocity.length();
    }

    /// A prop may lift one that lies on it, or move out from under it.
    fn keep_on_floor(&mut self, position: &mut IVec3, space: Space) {
        let (at, play) = (to_metres(*position), Vec3::Y * FLOOR_PLAY);
        let (top, bottom) = (at + play, at - play);
        match space.ray(top, bottom) {
            Some(floor) if floor.prop.is_some() && floor.fraction * 2.0 * FLOOR_PLAY > STANDOFF => {
                *position = to_units(top.lerp(bottom, floor.fraction) + Vec3::Y * STANDOFF);
            }
            floor => self.resting = floor.is_some(),
        }
    }
}
