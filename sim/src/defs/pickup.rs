//! Pickups.

use serde::{Deserialize, Serialize};

use super::Outcome;

/// A kind of thing to collect.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PickupDef {
    /// How near a body must come.
    pub radius: f32,
    /// The ticks until one that the level placed is back.
    pub returns_after: u32,
    pub outcomes: Vec<Outcome>,
}
