//! What a player earns by playing. The server tells of each only then.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{JournalId, RegionId, Text};

/// A page of the journal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JournalEntry {
    pub id: JournalId,
    pub title: Text,
    pub paragraphs: Vec<Text>,
}

/// A named box of the level, for the map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    pub id: RegionId,
    pub name: Text,
    /// Its corners, in position units.
    pub min: IVec3,
    pub max: IVec3,
}

impl Region {
    pub fn contains(&self, point: IVec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}
