//! The variables and events that a game declares.

use gavel_protocol::{Holder, Text, Value};
use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

use crate::character::Instigator;

/// Integers stay within this of 0, where conditions compare them exactly.
pub(crate) const MAX_INTEGER: i32 = 1 << 24;

/// A value that the room, each team, each player or each entity has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VariableDef {
    pub name: Text,
    pub value_type: ValueType,
    pub on: HolderKind,
    pub audience: Readers,
    pub lifetime: VariableLifetime,
    pub default: Option<Value>,
    /// It was declared as a `[flag]`, and is called one in scenarios and JSON.
    pub is_flag: bool,
}

/// An event of a game's own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameEventDef {
    pub audience: Readers,
    pub fields: Vec<GameFieldDef>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameFieldDef {
    pub name: String,
    pub value_type: ValueType,
    /// A position that is told even to those who cannot see it.
    pub is_public: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum ValueType {
    Flag,
    Integer,
    Number,
    Text,
    Position,
    Player,
    Entity,
    Team,
    Deadline,
}

impl ValueType {
    /// Its name in data files.
    pub fn key(self) -> &'static str {
        Self::VARIANTS[self as usize]
    }

    pub fn of(value: Value) -> Self {
        match value {
            Value::Flag(_) => Self::Flag,
            Value::Integer(_) => Self::Integer,
            Value::Number(_) => Self::Number,
            Value::Text(_) => Self::Text,
            Value::Position(_) => Self::Position,
            Value::Player(_) => Self::Player,
            Value::Entity(_) => Self::Entity,
            Value::Team(_) => Self::Team,
            Value::Deadline(_) => Self::Deadline,
        }
    }
}

/// What has a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum HolderKind {
    Room,
    Team,
    /// A character that no player owns has these too, as an entity.
    Player,
    Entity,
}

impl HolderKind {
    /// The holder that is meant when a variable is asked of `who`, or of nobody.
    pub(crate) fn holder(self, who: Option<Instigator>) -> Option<Holder> {
        let entity = who.map(|it| Holder::Entity(it.actor.entity));
        match self {
            Self::Room => Some(Holder::Room),
            Self::Team => who?.team.map(Holder::Team),
            Self::Player => who?.actor.player.map(Holder::Player).or(entity),
            Self::Entity => entity,
        }
    }

    /// Whether `holder` has variables of this kind.
    pub fn admits(self, holder: Holder) -> bool {
        match holder {
            Holder::Room => self == Self::Room,
            Holder::Team(_) => self == Self::Team,
            Holder::Player(_) => self == Self::Player,
            Holder::Entity(_) => matches!(self, Self::Entity | Self::Player),
        }
    }
}

/// Who is told of a variable or an event, by their relation to its holder or subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Readers {
    All,
    /// Those who see it. Everybody sees the room and the teams.
    Visible,
    Team,
    Owner,
    /// No client.
    Server,
}

impl Readers {
    /// Whether one who watches the whole room, or a replay, is among them.
    pub fn includes_spectators(self) -> bool {
        matches!(self, Self::All | Self::Visible)
    }
}

/// When a variable gets its default back.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumString,
)]
#[strum(serialize_all = "snake_case")]
pub enum VariableLifetime {
    Life,
    Round,
    Match,
}

/// One of the two who are party to an outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Party {
    Target,
    Instigator,
}

/// Where an outcome gets a value from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ValueSource {
    /// An integer, a number, or the seconds until a deadline.
    Computed(super::Amount),
    Place(super::Location),
    /// None stands for the default.
    Fixed(Option<Value>),
    /// Its player, entity, team or position.
    Party(Party),
    /// A deadline so many ticks from now.
    After(u32),
}
