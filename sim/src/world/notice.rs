//! Events, and who may hear of them.

use gavel_protocol::{Actor, EntityId, Event, PlayerId};
use glam::IVec3;

/// An event, addressed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Notice {
    pub audience: Audience,
    pub event: Event,
    /// For a trace that ended on a body.
    pub stopped: Option<Stop>,
}

/// What stopped a trace, and where it would have ended otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stop {
    pub by: EntityId,
    pub else_at: IVec3,
}

/// Who may hear of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    Everyone,
    /// Whoever has this entity in view.
    Witnesses(EntityId),
    /// Whoever can see or hear this place.
    Around(IVec3),
    /// Up to two players whom it concerns.
    Only([Option<PlayerId>; 2]),
}

impl Audience {
    pub(super) const NOBODY: Self = Self::Only([None, None]);

    pub(super) fn owner(of: Actor) -> Self {
        Self::Only([of.player, None])
    }

    /// Whether a player who sees every entity hears of it.
    pub fn includes(self, player: PlayerId) -> bool {
        match self {
            Self::Everyone | Self::Witnesses(_) | Self::Around(_) => true,
            Self::Only(players) => players.contains(&Some(player)),
        }
    }

    /// Whether all who see every entity hear of it.
    pub fn is_everyone(self) -> bool {
        !matches!(self, Self::Only(_))
    }
}
