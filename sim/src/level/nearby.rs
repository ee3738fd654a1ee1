//! The solids around one body, looked up once for all the sweeps of its step.

use glam::DVec3;

use super::{Contact, Extent, Level, Path};

const CAPACITY: usize = 96;

/// Answers exactly as the whole level would: a query that leaves the region, or a region too
/// crowded to list, falls back on the level's tree.
pub(crate) struct Nearby<'a> {
    level: &'a Level,
    region: Option<Extent>,
    solids: [u32; CAPACITY],
    count: usize,
}

impl<'a> Nearby<'a> {
    pub fn gather(level: &'a Level, region: Extent) -> Self {
        let mut nearby = Self { level, region: Some(region), solids: [0; CAPACITY], count: 0 };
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
        covered.then(|| self.solids[..self.count].iter().copied())
    }

    pub fn sweep(&self, path: &Path) -> Option<Contact<'a>> {
        let extent = path.extent();
        match self.listed(&extent) {
            Some(solids) => self.level.first_contact(solids, path),
            None => self.level.first_contact(self.level.solids_meeting(extent), path),
        }
    }

    pub fn fits(&self, half: DVec3, centre: DVec3) -> bool {
        let extent = Extent::around(centre, half);
        let overlaps = |index| self.level.solid(index).overlaps(half, centre);
        match self.listed(&extent) {
            Some(mut solids) => !solids.any(overlaps),
            None => !self.level.solids_meeting(extent).any(overlaps),
        }
    }
}
