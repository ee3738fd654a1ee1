//! A box against one convex solid. Each of the solid's planes is pushed out by the box's reach,
//! which leaves a point against a convex shape. With bevel planes that shape is exact.
//!
//! Lengths are position units in `f64`, whose rounding error is far below [`TOUCH`] anywhere in a
//! level. So a box may rest exactly on a surface, and needs no gap around it.

use glam::{DVec3, IVec3};

use super::{
    Extent,
    hull::{self, Triangle},
};

/// An overlap no deeper than this is only a touch.
pub(crate) const TOUCH: f64 = 1e-6;

/// A box that is swept in a straight line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path {
    pub half: DVec3,
    pub centre: DVec3,
    pub motion: DVec3,
}

impl Path {
    pub fn extent(&self) -> Extent {
        let middle = self.motion * 0.5;
        Extent::around(self.centre + middle, self.half + middle.abs())
    }
}

#[derive(Clone, Copy, Debug)]
struct Plane {
    normal: DVec3,
    offset: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Solid {
    /// Stands for the six axial planes.
    pub(super) extent: Extent,
    slanted: Box<[Plane]>,
}

impl Solid {
    pub(super) fn filling(extent: Extent) -> Self {
        Self { extent, slanted: Box::default() }
    }

    /// The hull of `points`, whose faces are `faces`.
    pub(super) fn new(points: &[IVec3], faces: &[Triangle]) -> Self {
        let points: Vec<_> = points.iter().map(|point| point.as_dvec3()).collect();
        let sides = faces.iter().map(|&face| (hull::normal(face).as_dvec3(), face[0].as_dvec3()));
        let bevels = faces.iter().copied().flat_map(hull::edges).flat_map(|(a, b)| {
            DVec3::AXES.map(|axis| ((b - a).as_dvec3().cross(axis), a.as_dvec3()))
        });
        Self::within(&points, sides.chain(bevels))
    }

    /// Of the `planes`, each a direction and a point, it keeps those that have all of `points` on
    /// one side.
    pub(super) fn within(points: &[DVec3], planes: impl Iterator<Item = (DVec3, DVec3)>) -> Self {
        let mut slanted = Vec::<Plane>::new();
        for (direction, through) in planes {
            if direction.cmpne(DVec3::ZERO).bitmask().count_ones() < 2 {
                continue;
            }
            let unit = direction.normalize();
            for normal in [unit, -unit] {
                let offset = normal.dot(through);
                if points.iter().all(|point| normal.dot(*point) <= offset + TOUCH / 8.0)
                    && !slanted.iter().any(|plane| plane.normal.abs_diff_eq(normal, 1e-14))
                {
                    slanted.push(Plane { normal, offset });
                }
            }
        }
        Self { extent: Extent::of(points.iter().copied()), slanted: slanted.into() }
    }

    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// Whether it fills its extent.
    pub(super) fn is_box(&self) -> bool {
        self.slanted.is_empty()
    }

    pub fn shifted(mut self, by: DVec3) -> Self {
        self.extent = Extent { min: self.extent.min + by, max: self.extent.max + by };
        self.slanted.iter_mut().for_each(|plane| plane.offset += plane.normal.dot(by));
        self
    }

    /// Each plane's normal, and how far in front of it the box is.
    pub fn gaps(&self, half: DVec3, centre: DVec3) -> impl Iterator<Item = (DVec3, f64)> {
        let above = centre - half - self.extent.max;
        let below = self.extent.min - centre - half;
        let axial = [
            (DVec3::Y, above.y),
            (DVec3::X, above.x),
            (DVec3::NEG_X, below.x),
            (DVec3::Z, above.z),
            (DVec3::NEG_Z, below.z),
            (DVec3::NEG_Y, below.y),
        ];
        axial.into_iter().chain(self.slanted.iter().map(move |&Plane { normal, offset }| {
            (normal, normal.dot(centre) - offset - normal.abs().dot(half))
        }))
    }

    pub fn overlaps(&self, half: DVec3, centre: DVec3) -> bool {
        self.gaps(half, centre).all(|(_, gap)| gap < -TOUCH)
    }

    /// The fraction of `path` after which the box would overlap, and the normal there. A box that
    /// overlaps from the start is stopped at once, head on.
    pub fn sweep(&self, path: &Path) -> Option<(f64, DVec3)> {
        let mut entry: Option<(f64, DVec3)> = None;
        let mut exit = 1.0_f64;
        for (normal, start) in self.gaps(path.half, path.centre) {
            let approach = -normal.dot(path.motion);
            match (start >= -TOUCH, start - approach >= -TOUCH) {
                (true, true) => return None,
                (true, false) => {
                    let fraction = start.max(0.0) / approach;
                    if entry.is_none_or(|(latest, _)| fraction > latest) {
                        entry = Some((fraction, normal));
                    }
                }
                (false, true) => exit = exit.min((start + TOUCH) / approach),
                (false, false) => {}
            }
        }
        let entry = entry.unwrap_or_else(|| (0.0, (-path.motion).normalize_or(DVec3::Y)));
        (entry.0 < exit).then_some(entry)
    }
}
