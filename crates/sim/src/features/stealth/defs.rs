//! Seats and hiding places, and the heart and breath of those who use them.

use gavel_protocol::StateId;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::defs::Posture;

/// A prop's `seat`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SeatDef {
    /// Where the sitter's feet go, in the level.
    pub(crate) feet: Vec3,
}

/// A prop's `hide`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HideDef {
    /// Where the occupant's feet go, in the level.
    pub(crate) feet: Vec3,
    /// Where they go while it peeks.
    pub(crate) peek: Vec3,
    pub posture: Posture,
    /// The occupant sees out without peeking, as from a bush.
    pub(crate) sees_out: bool,
}

/// A game's `[heart]`. Rates are beats a minute, and changes are so many of those a second.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct HeartRules {
    /// The game has the section.
    pub is_declared: bool,
    pub rest: f32,
    pub max: f32,
    /// The most that exertion or injury alone brings.
    pub strained: f32,
    pub exertion: f32,
    pub danger: f32,
    pub recovery: f32,
    /// For losing all of maximum health.
    pub damage: f32,
    /// How near an enemy is a danger to one who hides.
    pub danger_range: f32,
    /// Entered at `max`.
    pub panic: Option<StateId>,
}

impl HeartRules {
    /// From 0 at rest to 1 at the maximum.
    pub fn share(&self, rate: f32) -> f32 {
        (rate - self.rest) / (self.max - self.rest)
    }
}

/// A game's `[breath]`, in seconds and metres.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BreathRules {
    /// How long a full breath lasts with the heart at rest, and at its maximum.
    pub hold: f32,
    pub hold_racing: f32,
    /// From empty to full.
    pub recovery: f32,
    /// The share of a full breath that is needed to hold it.
    pub needs: f32,
    /// Between two breaths, with the heart at rest.
    pub period: f32,
    pub earshot: f32,
    pub gasp_earshot: f32,
}
