//! What everyone in a room knows: who plays, the score, and how the match stands.

use serde::{Deserialize, Serialize};

use crate::{ClassId, PhaseId, PlayerId, TeamId, Tick};

/// One line of the scoreboard.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayerInfo {
    pub id: PlayerId,
    pub name: String,
    pub class: ClassId,
    pub team: Option<TeamId>,
    pub score: Score,
}

/// A player's tally in the current match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// What the game mode ranks by.
    pub points: i32,
    pub kills: u32,
    pub deaths: u32,
}

/// Where the match stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchStatus {
    /// The phase that the gating table sees.
    pub phase: PhaseId,
    pub ends_at: Option<Tick>,
}
