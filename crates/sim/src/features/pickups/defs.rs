//! Pickups, and who may take a thing from the ground.

use gavel_protocol::{ClassId, IdSet, TagId, Text};
use serde::{Deserialize, Serialize};

use crate::defs::{Outcome, Relevance, Requirements};

/// A kind of thing to collect.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PickupDef {
    pub name: Text,
    pub pickup_rules: PickupRules,
    pub outcomes: Vec<Outcome>,
    pub(crate) relevance: Relevance,
}

/// How a pickup or a weapon behaves while it lies in the world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PickupRules {
    /// Touching takes it. An intent always can.
    pub by_touch: bool,
    /// How near a body must come to touch it.
    pub radius: f32,
    /// The classes that may take it; all if empty.
    pub classes: Vec<ClassId>,
    pub required_tags: IdSet<TagId>,
    pub blocked_tags: IdSet<TagId>,
    pub(crate) requires: Requirements,
    /// The ticks for which it lies, wherever it came from. A dropped one always expires.
    pub(crate) expires_after: Option<u32>,
}

impl PickupRules {
    /// How far from its body a character can reach with an intent, in metres.
    pub const REACH: f32 = 2.0;
}
