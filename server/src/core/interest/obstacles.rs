//! What stands in the way. Interest asks the world's shapes nothing except through here.

use std::cell::Cell;

use gavel_sim::{Level, World};
use glam::Vec3;

pub(super) struct Obstacles<'a> {
    level: &'a Level,
    casts: Cell<usize>,
}

impl<'a> Obstacles<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { level: world.game().rules().level(), casts: Cell::new(0) }
    }

    /// The rays and sweeps so far.
    pub fn casts(&self) -> usize {
        self.casts.get()
    }

    /// Whether nothing blocks sight between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.casts.update(|casts| casts + 1);
        self.level.is_clear(from, to)
    }

    /// How much of `wish` a box can move, and what is left of it along the surface that it meets.
    pub fn travel(&self, half_extents: Vec3, from: Vec3, wish: Vec3) -> (Vec3, Vec3) {
        if wish == Vec3::ZERO {
            return (wish, wish);
        }
        self.casts.update(|casts| casts + 1);
        self.level.sweep(half_extents, from, from + wish).map_or((wish, Vec3::ZERO), |hit| {
            let left = wish * (1.0 - hit.fraction);
            (wish * hit.fraction, left.reject_from_normalized(hit.normal))
        })
    }
}
