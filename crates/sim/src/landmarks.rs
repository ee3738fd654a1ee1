//! What a level puts where, for reports and drawings.

use gavel_protocol::{Angle, AreaId, TeamId};
use glam::Vec3;

use crate::{
    Game,
    defs::{Outcome, PropDef},
};

/// Where players appear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpawnPlace {
    pub feet: Vec3,
    pub yaw: Angle,
    /// Only this team spawns here.
    pub team: Option<TeamId>,
}

impl Game {
    pub fn spawn_places(&self) -> impl Iterator<Item = SpawnPlace> {
        let spawns = self.secrets.places.spawns.iter();
        spawns.map(|it| SpawnPlace { feet: it.feet, yaw: it.yaw, team: it.team })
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
