//! Lasting areas: clouds, fires, hazards.

use serde::{Deserialize, Serialize};

use crate::defs::{Affects, Outcome, Relevance};

/// A kind of upright cylinder that does things to those within it and in sight of its middle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AreaDef {
    pub radius: f32,
    pub height: f32,
    /// The ticks that it lasts, unless the level placed it.
    pub duration: u32,
    pub pulses: crate::defs::Pulses,
    /// One that the level placed has no owner, and affects everybody.
    pub affects: Affects,
    pub outcomes: Vec<Outcome>,
    pub(crate) relevance: Relevance,
    pub(crate) captures: Vec<crate::defs::Expression>,
}
