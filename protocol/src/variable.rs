//! The values of a game's variables and events.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{EntityId, PlayerId, TeamId, TextId, Tick};

/// A typed value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Flag(bool),
    Integer(i32),
    Number(f32),
    Text(TextId),
    /// In position units.
    Position(IVec3),
    Player(PlayerId),
    /// To a client that cannot see the entity, it is [`EntityId::NOBODY`].
    Entity(EntityId),
    Team(TeamId),
    Deadline(Tick),
}

impl Value {
    pub fn entity(self) -> Option<EntityId> {
        match self {
            Self::Entity(entity) => Some(entity),
            Self::Flag(_)
            | Self::Integer(_)
            | Self::Number(_)
            | Self::Text(_)
            | Self::Position(_)
            | Self::Player(_)
            | Self::Team(_)
            | Self::Deadline(_) => None,
        }
    }
}

/// Whose a variable is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    Room,
    Team(TeamId),
    Player(PlayerId),
    Entity(EntityId),
}

impl Holder {
    /// The team, player or entity. None for the room.
    pub fn as_value(self) -> Option<Value> {
        match self {
            Self::Room => None,
            Self::Team(team) => Some(Value::Team(team)),
            Self::Player(player) => Some(Value::Player(player)),
            Self::Entity(entity) => Some(Value::Entity(entity)),
        }
    }

    pub fn entity(self) -> Option<EntityId> {
        self.as_value()?.entity()
    }
}

impl From<TeamId> for Holder {
    fn from(team: TeamId) -> Self {
        Self::Team(team)
    }
}

impl From<PlayerId> for Holder {
    fn from(player: PlayerId) -> Self {
        Self::Player(player)
    }
}

impl From<EntityId> for Holder {
    fn from(entity: EntityId) -> Self {
        Self::Entity(entity)
    }
}
