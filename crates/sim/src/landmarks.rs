//! What a level puts where, for reports and drawings.

use gavel_protocol::AreaId;
use glam::Vec3;

use crate::{
    Game, SpawnPoint,
    defs::{Outcome, PropDef},
};

impl Game {
    pub fn spawn_places(&self) -> impl Iterator<Item = SpawnPoint> {
        self.secrets.places.spawns.iter().copied()
    }

    /// The areas that stand for the whole match, each with the middle of its base.
    pub fn hazard_places(&self) -> impl Iterator<Item = (AreaId, Vec3)> {
        self.secrets.places.hazards.iter().copied()
    }
}

impl PropDef {
    /// Whether a touch may do damage.
    pub fn hurts(&self) -> bool {
        let mut outcomes = self.reactions.touch.iter().flat_map(|it| &it.outcomes);
        outcomes.any(|outcome| matches!(outcome, Outcome::Damage(_)))
    }
}
