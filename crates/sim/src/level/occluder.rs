//! Occluder caching: the solid that last blocked a line of sight is tested first, as it mostly
//! still does.

use glam::{DVec3, Vec3};

use super::{Extent, Level, in_units, query::ray_path};

/// How far within a solid, in units, rays must pass for a whole bundle to count as blocked. It is
/// far more than rounding, or the trimming of a ray's ends.
const DEPTH: f64 = 8.0;

/// A solid that has stopped a ray. One from another level is no worse than a bad guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occluder(u32);

impl Level {
    /// Some solid between two points, unless the way [is clear](Self::is_clear). Those of `likely`
    /// are tried first, which is much cheaper than a search.
    pub fn occluder(&self, from: Vec3, to: Vec3, likely: &[Option<Occluder>]) -> Option<Occluder> {
        let (path, _) = ray_path(from, to)?;
        let blocks = |index: &u32| self.solid(*index).sweep(&path).is_some();
        let mut likely = likely.iter().flatten().filter_map(|&it| self.opaque(it));
        likely.find(blocks).or_else(|| self.opaque_along(path).find(blocks)).map(Occluder)
    }

    /// True only if `occluder` blocks every ray from one box to another, each given by its corners.
    /// It can tell so only of a solid that is itself a box.
    pub fn hides(&self, occluder: Occluder, from: [Vec3; 2], to: [Vec3; 2]) -> bool {
        let Some(solid) = self.opaque(occluder).map(|it| self.solid(it)).filter(|it| it.is_box())
        else {
            return false;
        };
        let core = solid.extent.grown(DVec3::splat(-DEPTH));
        let [from, to] =
            [from, to].map(|[min, max]| Extent { min: in_units(min), max: in_units(max) });
        let (start, end) = (from.min.midpoint(from.max), to.min.midpoint(to.max));
        let per_unit = (end - start).recip();
        let (low, high) = ((core.min - start) * per_unit, (core.max - start) * per_unit);
        let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
        // Where the middle ray is deepest within it.
        let through = start.lerp(end, enters.midpoint(leaves));
        enters < leaves
            && (0..3).any(|axis| {
                let (near, far) = if start[axis] < end[axis] { (from, to) } else { (to, from) };
                crossing(near, far, axis, through[axis]).is_some_and(|it| core.contains(&it))
            })
    }

    fn opaque(&self, Occluder(index): Occluder) -> Option<u32> {
        (super::WALLS..self.first_clip).contains(&index).then_some(index)
    }
}

/// Holds every point at which a ray between the boxes crosses a plane, if that lies between them.
fn crossing(near: Extent, far: Extent, axis: usize, plane: f64) -> Option<Extent> {
    if !(near.max[axis] + DEPTH < plane && plane < far.min[axis] - DEPTH) {
        return None;
    }
    let share = |near: DVec3, far: DVec3| (plane - near[axis]) / (far[axis] - near[axis]);
    let (soonest, latest) = (share(near.max, far.max), share(near.min, far.min));
    let mut min = near.min.lerp(far.min, soonest).min(near.min.lerp(far.min, latest));
    let mut max = near.max.lerp(far.max, soonest).max(near.max.lerp(far.max, latest));
    (min[axis], max[axis]) = (plane, plane);
    Some(Extent { min, max })
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::Geometry;

    #[test]
    fn what_a_screen_hides_no_ray_reaches() {
        let mut random = Pcg32::seed_from_u64(1);
        // Often on a face or a corner, where a mistake would show.
        let mut point = |min: Vec3, max: Vec3| {
            let shares = [(); 3].map(|()| random.random_range(-0.5..1.5_f32).clamp(0.0, 1.0));
            min + (max - min) * Vec3::from_array(shares)
        };
        let mut hidden = 0;
        for _ in 0..300 {
            let half = point(Vec3::splat(0.05), Vec3::splat(6.0));
            let mut geometry = Geometry::default();
            geometry.add_box(-half, half).unwrap();
            let level = Level::new(geometry, Vec3::splat(-20.0), Vec3::splat(20.0)).unwrap();
            for _ in 0..50 {
                let [from, to] = [(); 2].map(|()| {
                    let min = point(Vec3::splat(-12.0), Vec3::splat(10.0));
                    [min, min + point(Vec3::ZERO, Vec3::splat(4.0))]
                });
                if level.hides(Occluder(super::super::WALLS), from, to) {
                    hidden += 1;
                    let mut rays = (0..40).map(|_| (point(from[0], from[1]), point(to[0], to[1])));
                    assert!(rays.all(|(a, b)| !level.is_clear(a, b)), "{half} {from:?} {to:?}");
                }
            }
        }
        assert!(hidden > 100, "{hidden}");
    }
}
