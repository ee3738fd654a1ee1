//! Events, and who may hear of them.

use gavel_protocol::{Actor, EntityId, Event, PlayerId, TeamId};
use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::World;

/// An event, addressed.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub audience: Audience,
    pub event: Event,
    /// For a trace that ended on a body.
    pub stopped: Option<Stop>,
}

/// What stopped a trace, and where it would have ended otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop {
    pub by: EntityId,
    pub else_at: IVec3,
    /// What it would have met there.
    pub else_on: Option<(gavel_protocol::Direction, gavel_protocol::Surface)>,
}

/// Who may hear of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    Everyone,
    /// Whoever has this entity in view.
    Witnesses(EntityId),
    /// Whoever can see or hear this place.
    Around(IVec3),
    Team(TeamId),
    /// Up to two players whom it concerns.
    Only([Option<PlayerId>; 2]),
    /// The character that no player owns whose pawn this is.
    Itself(EntityId),
}

impl Audience {
    pub(crate) const NOBODY: Self = Self::Only([None, None]);

    pub(crate) fn owner(of: Actor) -> Self {
        of.player.map_or(Self::Itself(of.entity), |_| Self::Only([of.player, None]))
    }

    /// Whether a player who sees every entity, and is on no team, hears of it.
    pub fn includes(self, player: PlayerId) -> bool {
        match self {
            Self::Everyone | Self::Witnesses(_) | Self::Around(_) => true,
            Self::Team(_) | Self::Itself(_) => false,
            Self::Only(players) => players.contains(&Some(player)),
        }
    }
}

impl World {
    /// Whether a player of this world would hear of it, if it saw every entity.
    pub fn is_among(&self, player: PlayerId, audience: Audience) -> bool {
        match audience {
            Audience::Team(team) => self.info(player).is_some_and(|info| info.team == Some(team)),
            other => other.includes(player),
        }
    }
}
