//! Projectiles.

use serde::{Deserialize, Serialize};

use crate::defs::{Affects, Relevance, Step};

/// A kind of thing that flies, and runs its steps where it bursts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectileDef {
    pub speed: f32,
    pub gravity: f32,
    pub radius: f32,
    pub lifetime: u32,
    /// It bursts when its lifetime ends, and does not just vanish.
    pub(crate) fused: bool,
    /// The share of its speed that it keeps off the level. Without it, the level bursts it.
    pub bounce: Option<f32>,
    /// The bodies that burst it. It passes through the others, and through its owner.
    pub strikes: Affects,
    pub steps: Vec<Step>,
    pub(crate) relevance: Relevance,
}
