//! The numbers that describe a character.

use gavel_protocol::{AttributeId, Text};
use serde::{Deserialize, Serialize};

/// The pool whose emptying is death.
pub const HEALTH: AttributeId = AttributeId(0);
pub const MANA: AttributeId = AttributeId(1);
/// The pool that sprinting and blocking spend.
pub const STAMINA: AttributeId = AttributeId(2);
/// The stat that multiplies a character's walking speed.
pub const SPEED: AttributeId = AttributeId(3);

/// A pool, which is spent and restored, or a stat, which is its class's value as effects modify it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AttributeDef {
    pub name: Text,
    /// The value for a class that gives none.
    pub default: Option<f32>,
    /// The bounds of a stat.
    pub lowest: f32,
    pub highest: f32,
    pub pool: Option<PoolDef>,
}

/// What makes an attribute a pool.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PoolDef {
    /// Its place among the game's pools.
    pub(crate) slot: usize,
    /// The stat that is its maximum.
    pub(crate) max: AttributeId,
    /// The stat that gives the points regained each second.
    pub(crate) regen: Option<AttributeId>,
    /// The ticks after a loss before it regains anything.
    pub(crate) regen_delay: u32,
    pub(crate) survives_death: bool,
}
