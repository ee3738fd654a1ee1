//! Loose objects, which are lifted, carried and thrown.

use gavel_protocol::Text;
use serde::{Deserialize, Serialize};

use crate::defs::{Affects, Outcome, Requirements};

/// A kind of loose object.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LooseDef {
    pub name: Text,
    /// In kilograms.
    pub weight: f32,
    /// The edge of the cube that it is drawn in, and strikes with.
    pub size: f32,
    /// Asked of whoever would lift it.
    pub(crate) requires: Requirements,
    /// The bodies that stop it when it is thrown, and what it does to the one that does.
    pub(crate) strikes: Affects,
    pub outcomes: Vec<Outcome>,
}

/// How all characters handle loose objects.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CarryRules {
    /// From the body to the object.
    pub reach: f32,
    /// The ticks that lifting takes.
    pub(crate) lift: u16,
    pub max_weight: f32,
    /// The shares of walking and throwing speed that are left at no weight, and at the most.
    pub(crate) light_pace: f32,
    pub(crate) heavy_pace: f32,
    pub(crate) throw_speed: f32,
}

impl CarryRules {
    /// The share of walking and throwing speed that is left with `object`.
    pub(crate) fn pace(&self, object: &LooseDef) -> f32 {
        let burden = (object.weight / self.max_weight).min(1.0);
        self.light_pace + (self.heavy_pace - self.light_pace) * burden
    }
}
