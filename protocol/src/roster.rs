//! What everyone in a room knows: who plays, the score, and how the match stands.

use serde::{Deserialize, Serialize};

use crate::{ClassId, PhaseId, PlayerId, TeamId, Tick};

/// One line of the scoreboard.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerInfo {
    pub id: PlayerId,
    pub name: String,
    /// The class of its next life.
    pub class: ClassId,
    pub team: Option<TeamId>,
    pub spectator: bool,
    /// The server plays it.
    pub bot: bool,
    /// It has lost its connection, or been in the pause menu or the settings for a while. It can
    /// still be hurt.
    pub away: bool,
    /// While it is dead: the tick from which it may ask to respawn.
    pub respawn_at: Option<Tick>,
    pub score: Score,
}

/// A player's tally in the current match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// What the game mode ranks by.
    pub points: i32,
    pub kills: u32,
    pub deaths: u32,
    pub assists: u32,
}

/// Where the match stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchStatus {
    /// The phase that the gating table sees.
    pub phase: PhaseId,
    pub stage: MatchStage,
    /// When the stage ends, if its clock is running.
    pub ends_at: Option<Tick>,
    /// How many matches have reached play in this room.
    pub number: u32,
    pub score_limit: Option<i32>,
    /// By team id.
    pub team_points: Vec<i32>,
    /// Set during the results.
    pub winner: Option<Winner>,
}

/// A room goes round these in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MatchStage {
    /// Nobody has a pawn.
    #[default]
    Lobby,
    /// Play that does not count, until enough players are there.
    WarmUp,
    Play,
    Results,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Winner {
    Player(PlayerId),
    Team(TeamId),
    Draw,
    /// The players lost.
    Nobody,
}

/// Where the round stands. A match that is not played in rounds uses only `overtime`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    /// From 1. It is 0 outside play, and in a match that has no rounds.
    pub number: u16,
    pub stage: RoundStage,
    /// When the stage ends, if its clock is running.
    pub ends_at: Option<Tick>,
    /// Set once it is over.
    pub winner: Option<Winner>,
    /// Each team has the next one's spawns.
    pub swapped: bool,
    /// The clock has been given more time.
    pub overtime: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoundStage {
    /// Everybody has spawned, and may not move or attack yet.
    Freeze,
    #[default]
    Live,
    /// It has been decided, and the next has not begun.
    Over,
}

impl RoundStage {
    /// Each with its name in scripts, scenarios and JSON.
    pub const NAMED: &[(&str, Self)] =
        &[("freeze", Self::Freeze), ("live", Self::Live), ("over", Self::Over)];

    pub fn key(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}
