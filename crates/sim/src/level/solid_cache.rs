//! Caches the solids around one body, so that all the sweeps of its step need one tree search.

use glam::{DVec3, Vec3};

use super::{Contact, Extent, Hit, Level, Path, Solid, Space, in_units, query::sweep_path};

const CAPACITY: usize = 96;
/// Props are gathered this much further out, in units, as no query falls back for them.
const PROP_MARGIN: f64 = 1536.0;

/// Answers exactly as the whole level would: a query that leaves the region, or a region too
/// crowded to list, falls back on the level's tree.
pub(crate) struct SolidCache<'a> {
    level: &'a Level,
    region: Option<Extent>,
    solids: [u32; CAPACITY],
    count: usize,
    props: Vec<Solid>,
}

impl<'a> SolidCache<'a> {
    pub fn gather(space: Space<'a>, region: Extent) -> Self {
        let (level, props) =
            (space.level, space.solids_meeting(region.grown(DVec3::splat(PROP_MARGIN))).collect());
        let mut nearby =
            Self { level, region: Some(region), solids: [0; CAPACITY], count: 0, props };
        for index in level.solids_meeting(region) {
            if nearby.count == CAPACITY {
                nearby.region = None;
                break;
            }
            nearby.solids[nearby.count] = index;
            nearby.count += 1;
        }
        nearby
    }

    fn listed(&self, query: &Extent) -> Option<impl Iterator<Item = u32>> {
        let covered = self.region.is_some_and(|region| region.contains(query));
        let meets = |index: &u32| self.level.solid(*index).extent.meets(query);
        covered.then(|| self.solids[..self.count].iter().copied().filter(meets))
    }

    pub fn sweep(&self, path: &Path) -> Option<Contact<'_>> {
        let extent = path.extent();
        let level = match self.listed(&extent) {
            Some(solids) => self.level.first_contact(solids, path),
            None => self.level.first_contact(self.level.solids_meeting(extent), path),
        };
        let props = self.props.iter().filter_map(|solid| {
            solid.sweep(path).map(|(fraction, normal)| Contact { fraction, normal, solid })
        });
        level.into_iter().chain(props).min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }

    pub fn fits(&self, half: DVec3, centre: DVec3) -> bool {
        if self.props.iter().any(|solid| solid.overlaps(half, centre)) {
            return false;
        }
        let extent = Extent::around(centre, half);
        let overlaps = |index| self.level.solid(index).overlaps(half, centre);
        match self.listed(&extent) {
            Some(mut solids) => !solids.any(overlaps),
            None => !self.level.solids_meeting(extent).any(overlaps),
        }
    }
}

/// The level's solids within a box, looked up once for many sweeps.
pub struct LocalSolids<'a>(SolidCache<'a>);

impl Level {
    /// For [`Space::sweep_in`].
    pub fn solids_near(&self, min: Vec3, max: Vec3) -> LocalSolids<'_> {
        LocalSolids(SolidCache::gather(
            self.into(),
            Extent { min: in_units(min), max: in_units(max) },
        ))
    }
}

impl LocalSolids<'_> {
    /// Answers exactly as [`Level::sweep`] does.
    pub(super) fn sweep(&self, half_extents: Vec3, from: Vec3, to: Vec3) -> Option<Hit> {
        let (level, path) = (self.0.level, sweep_path(half_extents, from, to));
        match self.0.listed(&path.extent()) {
            Some(solids) => level.sweep_among(solids, half_extents, path),
            None => level.sweep(half_extents, from, to),
        }
    }
}
