//! How a match ended. Each field's name is a promise to those who read results.

use gavel_protocol::{PlayerId, Score, TeamId, Winner};
use serde::{Deserialize, Serialize};

use super::{Identity, World, records::Record};

/// It holds names and no ids of definitions, so that no reload can change it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MatchResult {
    pub game: String,
    /// The name of the game's mode. It is empty in a result from before modes had names.
    #[serde(default)]
    pub mode: String,
    /// Which of the room's matches it was.
    pub number: u32,
    pub outcome: MatchOutcome,
    pub cause: EndCause,
    pub teams: Vec<TeamResult>,
    /// All who played, in the order of their ids.
    pub players: Vec<PlayerResult>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MatchOutcome {
    Won,
    Draw,
    /// All the players lost.
    Lost,
    /// It was not played to its end, so nobody won or lost.
    #[default]
    Abandoned,
}

/// What ended a match. All but the first three abandon it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndCause {
    /// The score limit, an `end_match` outcome, or the mode's own rule.
    Objective,
    Time,
    /// Only one side had anybody left.
    Forfeit,
    EverybodyLeft,
    /// Its people were all without a connection, and none came back.
    Disconnected,
    /// An operator closed the room.
    Closed,
    /// The server stopped, and keeps nothing for its next start.
    Shutdown,
    Crashed,
    #[default]
    NotRestored,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TeamResult {
    pub name: String,
    pub points: i32,
    pub won: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerResult {
    pub id: PlayerId,
    /// The `sub` of its join token.
    pub identity: Option<String>,
    pub name: String,
    pub class: String,
    /// The one on which it played longest.
    pub team: Option<String>,
    pub bot: bool,
    pub won: bool,
    pub score: Score,
    /// It had left the room, or gone to watch.
    pub left: bool,
    /// It still had its place, but was idle, paused or without a connection.
    pub away: bool,
    pub seconds_played: f64,
}

impl MatchResult {
    /// The same players and scores, with no winner.
    #[must_use]
    pub fn abandoned(mut self, cause: EndCause) -> Self {
        (self.outcome, self.cause) = (MatchOutcome::Abandoned, cause);
        self.teams.iter_mut().for_each(|it| it.won = false);
        self.players.iter_mut().for_each(|it| it.won = false);
        self
    }

    pub fn has_a_person(&self) -> bool {
        self.players.iter().any(|it| !it.bot)
    }
}

impl World {
    /// With no winner, the match is abandoned.
    pub(super) fn tabulate(&self, winner: Option<Winner>, cause: EndCause) -> MatchResult {
        let (rules, status) = (&self.game.rules, &self.state.status);
        let team_name = |team: TeamId| rules.teams.name(team).to_owned();
        let teams = rules.player_teams().zip(&status.team_points).map(|(team, &points)| {
            TeamResult { name: team_name(team), points, won: winner == Some(Winner::Team(team)) }
        });
        let line = |record: &Record| {
            let info = record.info.as_ref()?;
            let (team, left) = (record.participation.main_team(), !self.is_playing(info.id));
            let sides = [Some(Winner::Player(info.id)), team.map(Winner::Team)];
            let seconds = f64::from(record.participation.ticks()) / f64::from(rules.tick_rate.hz());
            Some(PlayerResult {
                id: info.id,
                identity: record.identity.as_ref().and_then(Identity::subject).map(str::to_owned),
                name: info.name.clone(),
                class: rules.classes.name(info.class).to_owned(),
                team: team.map(team_name),
                bot: info.bot,
                won: !left && winner.is_some() && sides.contains(&winner),
                score: info.score,
                left,
                away: !left && (info.away || record.is_absent),
                seconds_played: (seconds * 100.0).round() / 100.0,
            })
        };
        let mut players: Vec<_> = self.participants().filter_map(line).collect();
        players.sort_by_key(|it| it.id);
        MatchResult {
            game: rules.name().to_owned(),
            mode: rules.mode().to_owned(),
            number: status.number,
            outcome: match winner {
                None => MatchOutcome::Abandoned,
                Some(Winner::Draw) => MatchOutcome::Draw,
                Some(Winner::Nobody) => MatchOutcome::Lost,
                Some(_) => MatchOutcome::Won,
            },
            cause,
            teams: teams.collect(),
            players,
        }
    }
}
