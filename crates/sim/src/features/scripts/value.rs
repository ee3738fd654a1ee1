//! What a script can keep from one call to the next.

use gavel_protocol::{EntityId, PlaceId, PlayerId};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A number in it is always finite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScriptValue {
    Flag(bool),
    Number(f64),
    Text(String),
    Vector(Vec3),
    Player(PlayerId),
    Entity(EntityId),
    Place(PlaceId),
    /// Keys and values, in the order of the keys.
    Table(Vec<(ScriptValue, ScriptValue)>),
}
