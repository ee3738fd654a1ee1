//! How a match ended. Each field's name is a promise to those who read the file or the webhook.

use gavel_protocol::{PlayerId, Score, Winner};
use serde::Serialize;

use crate::{clock::unix_seconds, core::ServerCore};

#[derive(Serialize)]
pub(crate) struct MatchReport {
    version: u32,
    /// The same if a restored room ends the match again.
    pub(super) id: String,
    room: String,
    game: String,
    number: u32,
    ended_at: u64,
    outcome: &'static str,
    teams: Vec<Team>,
    players: Vec<Player>,
}

#[derive(Serialize)]
struct Team {
    name: String,
    points: i32,
    won: bool,
}

#[derive(Serialize)]
struct Player {
    id: PlayerId,
    identity: Option<String>,
    name: String,
    class: String,
    team: Option<String>,
    bot: bool,
    won: bool,
    score: Score,
}

impl MatchReport {
    pub fn new(room: &str, id: &str, core: &ServerCore) -> Self {
        let world = core.world();
        let (rules, status) = (world.game().rules(), world.status());
        let has_won = |winner| status.winner == Some(winner);
        let teams = rules.player_teams().zip(&status.team_points).map(|(team, &points)| Team {
            name: rules.teams().name(team).to_owned(),
            points,
            won: has_won(Winner::Team(team)),
        });
        let players = world.players().filter(|it| !it.spectator).map(|it| Player {
            id: it.id,
            identity: core.credentials(it.id).and_then(|(identity, _)| identity.map(str::to_owned)),
            name: it.name.clone(),
            class: rules.classes().name(it.class).to_owned(),
            team: it.team.map(|team| rules.teams().name(team).to_owned()),
            bot: it.bot,
            won: has_won(Winner::Player(it.id)) || it.team.map(Winner::Team).is_some_and(has_won),
            score: it.score,
        });
        Self {
            version: 1,
            id: id.to_owned(),
            room: room.to_owned(),
            game: rules.name().to_owned(),
            number: status.number,
            ended_at: unix_seconds(),
            outcome: match status.winner {
                Some(Winner::Player(_) | Winner::Team(_)) => "won",
                Some(Winner::Nobody) => "lost",
                _ => "draw",
            },
            teams: teams.collect(),
            players: players.collect(),
        }
    }
}
