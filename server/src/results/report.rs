//! A result as it is written and posted. Each field's name is part of the API.

use gavel_sim::{EndCause, MatchOutcome, MatchResult, PlayerResult, TeamResult};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::clock::unix_seconds;

#[derive(Serialize)]
pub(crate) struct MatchReport {
    version: u32,
    pub(super) id: String,
    room: String,
    game: String,
    number: u32,
    ended_at: u64,
    outcome: MatchOutcome,
    cause: EndCause,
    /// The name of the file that has the end of the match.
    pub journal: Option<String>,
    teams: Vec<TeamResult>,
    players: Vec<Player>,
}

#[derive(Serialize)]
struct Player {
    #[serde(flatten)]
    result: PlayerResult,
    /// What the game keeps of a player from match to match. No game declares any yet.
    data: Map<String, Value>,
}

impl MatchReport {
    pub fn new(room: &str, id: &str, result: MatchResult) -> Self {
        let MatchResult { game, number, outcome, cause, teams, players, .. } = result;
        let players = players.into_iter().map(|result| Player { result, data: Map::new() });
        Self {
            version: 1,
            id: id.to_owned(),
            room: room.to_owned(),
            game,
            number,
            ended_at: unix_seconds(),
            outcome,
            cause,
            journal: None,
            teams,
            players: players.collect(),
        }
    }
}
