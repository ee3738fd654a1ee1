//! Props: the named things of a level that move, or that characters use.

use gavel_protocol::{Angle, DialogueId, PropStateId, PuzzleId, Text};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    Geometry,
    defs::{Mechanism, PropStateDef, Reactions, Requirements, Table},
};

/// A prop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PropDef {
    pub name: Text,
    /// These two name definitions that only the server has.
    pub dialogue: Option<DialogueId>,
    pub puzzle: Option<PuzzleId>,
    /// The middle of its base, as authored.
    pub at: Vec3,
    pub facing: Angle,
    /// Of the box around its shape, in its own frame.
    pub size: Vec3,
    /// In its own frame.
    pub shape: Geometry,
    /// It stops bodies, shots and sight.
    pub solid: bool,
    pub(crate) mechanism: Mechanism,
    pub(crate) reactions: Reactions,
    /// How far from a character's eye it can be used.
    pub reach: f32,
    pub seat: Option<crate::defs::SeatDef>,
    pub hide: Option<crate::defs::HideDef>,
    /// Asked of whoever would use it, in any way.
    pub(crate) requires: Requirements,
    /// It begins in the first.
    pub states: Table<PropStateId>,
}

impl PropDef {
    pub fn state(&self, state: PropStateId) -> Option<&PropStateDef> {
        self.mechanism.state(state)
    }
}
