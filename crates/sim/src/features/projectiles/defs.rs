//! Projectiles.

use serde::{Deserialize, Serialize};

use crate::defs::{Affects, Amount, Expression, Location, Relevance, Step};

/// A kind of thing that flies, and runs its steps where it bursts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectileDef {
    pub speed: Amount,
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
    pub homing: Option<Homing>,
    pub(crate) captures: Vec<Expression>,
}

/// How a projectile steers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Homing {
    /// In radians a second.
    pub turn: f32,
    /// Without it, it steers at the character that it locked on to at launch.
    pub(crate) at: Option<Location>,
    /// It locks on within these of the aim.
    pub(crate) half_angle: f32,
    pub range: f32,
}
