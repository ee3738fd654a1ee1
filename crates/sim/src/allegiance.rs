//! Whose side something is on.

use gavel_protocol::{EntityView, PlayerId, TeamId};
use serde::{Deserialize, Serialize};

use crate::defs::Affects;

/// The team of a character or an entity, and the player that it is or belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allegiance {
    pub team: Option<TeamId>,
    pub player: Option<PlayerId>,
}

impl Allegiance {
    pub fn of(entity: &EntityView) -> Self {
        Self { team: entity.team, player: entity.player.or(entity.owner) }
    }

    pub fn is_with(self, other: Self) -> bool {
        self.is_same_player(other) || self.team.is_some() && self.team == other.team
    }

    fn is_same_player(self, other: Self) -> bool {
        self.player.is_some() && self.player == other.player
    }

    /// Whether `other` is among `sides`, as judged from here.
    pub(crate) fn counts(self, other: Self, sides: Affects) -> bool {
        match (self.is_same_player(other), self.is_with(other)) {
            (true, _) => sides.own,
            (_, true) => sides.allies,
            _ => sides.enemies,
        }
    }
}
