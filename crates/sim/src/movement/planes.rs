//! Clips a motion against the planes that a body is touching.

use glam::DVec3;

use crate::level::TOUCH;

/// How many surfaces one move may meet before the body counts as wedged.
pub(super) const MAX_BUMPS: usize = 12;

#[derive(Clone, Copy, Default)]
pub(super) struct Planes {
    normals: [DVec3; MAX_BUMPS],
    count: usize,
}

impl Planes {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Forgets every surface if the body has moved, as it may have slid off their ends.
    pub fn leave_behind(&mut self, moved: DVec3) {
        if moved.length_squared() > TOUCH {
            self.count = 0;
        }
    }

    /// At most once per bump.
    pub fn add(&mut self, normal: DVec3) {
        self.normals[self.count] = normal;
        self.count += 1;
    }

    /// The upright walls that these surfaces amount to for a body on ground of this `gradient`.
    pub fn as_walls(&self, gradient: DVec3) -> Self {
        let mut walls = Self::default();
        for normal in &self.normals[..self.count] {
            if let Some(wall) = (normal.with_y(0.0) + gradient * normal.y).try_normalize() {
                walls.add(wall);
            }
        }
        walls
    }

    /// The nearest thing to `motion` that enters no surface: along one of them, along the crease
    /// of two, or nothing.
    pub fn clip(&self, motion: DVec3) -> DVec3 {
        let normals = &self.normals[..self.count];
        let allowed = |way: &DVec3| normals.iter().all(|normal| normal.dot(*way) >= -TOUCH / 64.0);
        if allowed(&motion) {
            return motion;
        }
        let along_one = normals.iter().map(|&normal| motion.reject_from_normalized(normal));
        let creases = normals.iter().enumerate().flat_map(|(index, a)| {
            normals[..index].iter().filter_map(|b| a.cross(*b).try_normalize())
        });
        along_one
            .chain(creases.map(|crease| motion.project_onto_normalized(crease)))
            .filter(allowed)
            .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
            .unwrap_or(DVec3::ZERO)
    }
}
