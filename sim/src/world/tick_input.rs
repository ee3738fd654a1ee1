//! All that can change a world.

use gavel_protocol::{Angle, AttributeId, Command, EffectId, PhaseId, PlayerId};
use glam::IVec3;
use serde::{Deserialize, Serialize};

/// The argument of one step. A list of these, a game and a seed are a whole match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TickInput {
    /// Applied first. One for a player who is already there is ignored.
    pub joins: Vec<Join>,
    pub leaves: Vec<PlayerId>,
    /// Carried out before the commands.
    pub directives: Vec<Directive>,
    /// Each player's in the order of their ticks. A command for a tick that its character has
    /// passed, or that the world has not reached, is ignored.
    pub commands: Vec<(PlayerId, Command)>,
}

impl TickInput {
    /// Empties it, keeping its memory.
    pub fn clear(&mut self) {
        self.joins.clear();
        self.leaves.clear();
        self.directives.clear();
        self.commands.clear();
    }
}

/// An order from an operator or a test, never from a client. One that names something that does
/// not exist is ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Directive {
    /// Ignored if the body does not fit there.
    Teleport {
        player: PlayerId,
        feet: IVec3,
        yaw: Angle,
    },
    /// Restores, drains or damages the character towards `value`.
    SetPool {
        player: PlayerId,
        pool: AttributeId,
        value: f32,
    },
    ApplyEffect {
        player: PlayerId,
        effect: EffectId,
    },
    SetPhase(PhaseId),
}

/// A player arriving.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Join {
    pub player: PlayerId,
    pub name: String,
}

impl Join {
    pub fn new(player: PlayerId, name: impl Into<String>) -> Self {
        Self { player, name: name.into() }
    }
}
