//! How a script holds a player, an entity or another thing of the world's.
//!
//! A handle is a light userdata whose bits are its kind and its id. It has no address, so it is
//! equal to itself in every call, and a table that is keyed by handles has one order everywhere.

use gavel_protocol::{EntityId, Holder, PlaceId, PlayerId, TeamId};
use mlua::{LightUserData, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Handle {
    Game,
    Hud,
    State,
    Player(PlayerId),
    Entity(EntityId),
    Place(PlaceId),
    Variables(Holder),
}

impl Handle {
    pub fn value(self) -> Value {
        let (kind, id): (usize, u32) = match self {
            Self::Game => (1, 0),
            Self::Hud => (2, 0),
            Self::State => (3, 0),
            Self::Player(id) => (4, id.0),
            Self::Entity(id) => (5, id.0),
            Self::Place(id) => (6, id.0.into()),
            Self::Variables(Holder::Room) => (7, 0),
            Self::Variables(Holder::Team(id)) => (8, id.0.into()),
            Self::Variables(Holder::Player(id)) => (9, id.0),
            Self::Variables(Holder::Entity(id)) => (10, id.0),
        };
        Value::LightUserData(LightUserData(std::ptr::without_provenance_mut(
            kind << 32 | id as usize,
        )))
    }

    pub fn of(value: &Value) -> Option<Self> {
        let bits = value.as_light_userdata()?.0.addr();
        let id = bits as u32;
        Some(match bits >> 32 {
            1 => Self::Game,
            2 => Self::Hud,
            3 => Self::State,
            4 => Self::Player(PlayerId(id)),
            5 => Self::Entity(EntityId(id)),
            6 => Self::Place(PlaceId(id as u16)),
            7 => Self::Variables(Holder::Room),
            8 => Self::Variables(Holder::Team(TeamId(id as u16))),
            9 => Self::Variables(Holder::Player(PlayerId(id))),
            10 => Self::Variables(Holder::Entity(EntityId(id))),
            _ => return None,
        })
    }

    /// As the type definitions call it.
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Game => "Game",
            Self::Hud => "Hud",
            Self::State => "State",
            Self::Player(_) => "Player",
            Self::Entity(_) => "Entity",
            Self::Place(_) => "Place",
            Self::Variables(_) => "Variables",
        }
    }
}

/// What a message calls the type of a value.
pub(crate) fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Integer(_) => "number",
        other => Handle::of(other).map_or(other.type_name(), Handle::type_name),
    }
}
