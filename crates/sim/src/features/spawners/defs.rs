//! What a spawner makes, and when.

use gavel_protocol::{Angle, TeamId};
use glam::Vec3;
use serde::Serialize;

use crate::defs::{Condition, Outcome, Prefab};

#[derive(Debug, Default, Serialize)]
pub(crate) struct Spawner {
    /// Taken in turn.
    pub makes: Vec<Prefab>,
    pub at: Vec3,
    /// The size of the box around `at` in which things appear.
    pub area: Vec3,
    pub yaw: Angle,
    pub team: Option<TeamId>,
    /// Without it, nothing follows the first.
    pub interval: Option<crate::defs::Period>,
    pub first: u16,
    /// The most that are out at once, held ones included.
    pub cap: u16,
    /// If not, a weapon is out only until it is taken.
    pub counts_carried: bool,
    pub wave: Wave,
    /// Of its characters, in place of their classes' own.
    pub mind: Option<String>,
}

impl Spawner {
    /// It makes one thing as the match begins, and no more.
    pub fn of_one(prefab: Prefab, at: Vec3) -> Self {
        Self { makes: vec![prefab], at, first: 1, cap: 1, counts_carried: true, ..Self::default() }
    }
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Wave {
    /// The spawner makes nothing until this has held.
    pub when: Option<Condition>,
    /// The most that it makes in a match.
    pub total: Option<u16>,
    /// Brought about once it will make no more, and none of them is left.
    pub cleared: Vec<Outcome>,
}
