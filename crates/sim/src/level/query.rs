//! Rays, sweeps and overlap tests against a whole level.

use gavel_protocol::{PropId, UNITS_PER_METRE};
use glam::{DVec3, Vec3};

use super::{Extent, Level, Path, Solid, WALLS};

/// Rays are this thick, in units, so that they hit triangles and cannot slip through a seam.
const RAY_HALF: DVec3 = DVec3::splat(1e-3);
/// Rays ignore this much of each end, in units, so that they may start or end on a surface.
const RAY_TRIM: f64 = 1.0;
/// The overlap, in units, that is put down to rounding in a box given in metres.
const SLACK: f64 = 0.5;

/// Where a ray or a sweep first meets the level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// How much of the way was free, from 0 to 1.
    pub fraction: f32,
    /// Points out of the surface.
    pub normal: Vec3,
    /// What it met, if that was a prop.
    pub prop: Option<PropId>,
    /// What it met, if that was a plain entity.
    pub entity: Option<gavel_protocol::EntityId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Contact<'a> {
    pub fraction: f64,
    pub normal: DVec3,
    pub solid: &'a Solid,
}

impl Level {
    /// The first surface between two points. A ray that starts inside a solid hits it at once.
    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let (path, trim) = ray_path(from, to)?;
        let contact = self.first_contact(self.opaque_along(path), &path)?;
        let fraction = trim + contact.fraction * (1.0 - 2.0 * trim);
        Some(Hit {
            fraction: fraction as f32,
            normal: contact.normal.as_vec3(),
            prop: None,
            entity: None,
        })
    }

    /// Whether [`ray`](Self::ray) would hit nothing. This is cheaper.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.occluder(from, to, &[]).is_none()
    }

    /// The first thing that stops a box whose centre moves between two points. The box may slide
    /// along a surface that it touches.
    pub fn sweep(&self, half_extents: Vec3, from: Vec3, to: Vec3) -> Option<Hit> {
        let path = sweep_path(half_extents, from, to);
        let solids = self.walls_meeting(path.extent()).chain(self.solids_along(path));
        self.sweep_among(solids, half_extents, path)
    }

    pub(super) fn sweep_among(
        &self,
        solids: impl Iterator<Item = u32>,
        half_extents: Vec3,
        path: Path,
    ) -> Option<Hit> {
        let Contact { fraction, normal, solid } = self.first_contact(solids, &path)?;
        // Stop where the full-sized box touches, so that the next sweep starts free.
        let touch = solid.sweep(&Path { half: in_units(half_extents), ..path });
        Some(Hit {
            fraction: touch.map_or(fraction, |(sooner, _)| sooner) as f32,
            normal: normal.as_vec3(),
            prop: None,
            entity: None,
        })
    }

    /// Whether a box is inside the play volume and overlaps nothing. It may touch.
    pub fn fits(&self, half_extents: Vec3, centre: Vec3) -> bool {
        let (half, centre) = (slackened(half_extents), in_units(centre));
        let mut solids = self.solids_meeting(Extent::around(centre, half));
        centre.is_finite() && !solids.any(|index| self.solid(index).overlaps(half, centre))
    }

    /// A tie goes to the lower index, so the order of `solids` does not matter.
    pub(super) fn first_contact(
        &self,
        solids: impl Iterator<Item = u32>,
        path: &Path,
    ) -> Option<Contact<'_>> {
        let (index, (fraction, normal)) = solids
            .filter_map(|index| Some((index, self.solid(index).sweep(path)?)))
            .min_by(|(a, (at_a, _)), (b, (at_b, _))| at_a.total_cmp(at_b).then(a.cmp(b)))?;
        Some(Contact { fraction, normal, solid: self.solid(index) })
    }

    /// The solids and walls whose extent meets `region`.
    pub(super) fn solids_meeting(&self, region: Extent) -> impl Iterator<Item = u32> {
        self.walls_meeting(region).chain(self.tree.meeting(region))
    }

    fn walls_meeting(&self, region: Extent) -> impl Iterator<Item = u32> {
        let candidates = if self.volume.contains(&region) { 0 } else { WALLS };
        (0..candidates).filter(move |&wall| self.solid(wall).extent.meets(&region))
    }

    /// Those of [`Self::solids_along`] that stop rays.
    pub(super) fn opaque_along(&self, path: Path) -> impl Iterator<Item = u32> {
        self.solids_along(path).filter(|&index| index < self.first_clip)
    }

    /// At least the solids that `path` meets; no walls.
    fn solids_along(&self, path: Path) -> impl Iterator<Item = u32> {
        self.tree.search(path.may_meet())
    }
}

pub(crate) fn in_units(metres: Vec3) -> DVec3 {
    metres.as_dvec3() * f64::from(UNITS_PER_METRE)
}

pub(super) fn slackened(half_extents: Vec3) -> DVec3 {
    (in_units(half_extents) - SLACK).max(RAY_HALF)
}

pub(super) fn sweep_path(half_extents: Vec3, from: Vec3, to: Vec3) -> Path {
    let centre = in_units(from);
    Path { half: slackened(half_extents), centre, motion: in_units(to) - centre }
}

/// The trimmed ray, and the fraction cut from each end. `None` if nothing is left.
pub(super) fn ray_path(from: Vec3, to: Vec3) -> Option<(Path, f64)> {
    let whole = in_units(to) - in_units(from);
    let trim = RAY_TRIM / whole.length();
    let (centre, motion) = (in_units(from) + whole * trim, whole * (1.0 - 2.0 * trim));
    (whole.is_finite() && trim < 0.5).then_some((Path { half: RAY_HALF, centre, motion }, trim))
}

impl Hit {
    pub fn surface(&self) -> gavel_protocol::Surface {
        use gavel_protocol::Surface;
        self.entity
            .map(|_| Surface::Entity)
            .or(self.prop.map(|_| Surface::Prop))
            .unwrap_or(Surface::Level)
    }
}
