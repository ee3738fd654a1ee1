//! The match's clock and score, and the scoreboard.

use std::cmp::Reverse;

use gavel_client_sim::{ClientCore, Frame};
use gavel_protocol::{DefId, MatchStage, PlayerInfo, Score, TeamId, Winner};
use serde::Serialize;
use tsify::Tsify;

use super::{Room, news::Tone, words::title};

/// How many sides stand beside the clock in a game with no teams.
const LEADERS: usize = 2;

#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(super) struct Standing {
    /// Such as `Warm-up` or `First to 20`.
    pub caption: String,
    ends_in: Option<f32>,
    /// The teams, or with none the leading players. Empty if there is no rivalry.
    pub sides: Vec<Side>,
    /// For as long as it is shown.
    pub banner: Option<Banner>,
    over: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub(super) struct Side {
    name: String,
    /// Of its team, as 0xRRGGBB.
    colour: Option<u32>,
    points: i32,
}

#[derive(Debug, Serialize, Tsify)]
pub(super) struct Banner {
    pub title: String,
    pub detail: String,
    tone: Tone,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Scoreboard {
    pub(super) groups: Vec<ScoreGroup>,
    pub(super) spectators: Vec<String>,
}

/// A team, or all who have none. The best come first.
#[derive(Debug, Serialize, Tsify)]
pub(super) struct ScoreGroup {
    side: Option<Side>,
    pub rows: Vec<ScoreRow>,
}

#[derive(Debug, Serialize, Tsify)]
pub(super) struct ScoreRow {
    pub name: String,
    class: String,
    pub me: bool,
    bot: bool,
    away: bool,
    dead: bool,
    points: i32,
    kills: u32,
    pub deaths: u32,
    assists: u32,
}

pub(super) fn standing(room: &Room, frame: &Frame) -> Standing {
    let (status, ends_in) = (room.status, frame.hud.stage_ends_in);
    let waiting = |title: &str, next: &str| Banner {
        title: title.to_owned(),
        detail: match ends_in {
            Some(seconds) => format!("{next} in {}", seconds.ceil().max(1.0)),
            None => "Waiting for players".to_owned(),
        },
        tone: Tone::Plain,
    };
    let (caption, banner) = match status.stage {
        MatchStage::Lobby => ("Lobby".to_owned(), Some(waiting("Get ready", "Starting"))),
        // One who waits for others plays meanwhile, with nothing in the way.
        MatchStage::WarmUp if ends_in.is_none() => {
            ("Warm-up: waiting for players".to_owned(), None)
        }
        MatchStage::WarmUp => ("Warm-up".to_owned(), Some(waiting("Warm-up", "The match begins"))),
        MatchStage::Results => {
            let (title, tone) = verdict(room);
            let banner = waiting(&title, "Next match");
            ("Results".to_owned(), Some(Banner { tone, ..banner }))
        }
        _ => (status.score_limit.map_or(String::new(), |it| format!("First to {it}")), None),
    };
    let mut sides: Vec<Side> = room.rules.player_teams().map(|team| side(room, team)).collect();
    if sides.is_empty() {
        let leaders = ranked(room).into_iter().take(LEADERS);
        sides.extend(leaders.map(|it| Side {
            name: it.name.clone(),
            colour: None,
            points: it.score.points,
        }));
    }
    if sides.len() == 1 {
        sides.clear();
    }
    Standing { caption, ends_in, sides, banner, over: status.stage == MatchStage::Results }
}

fn verdict(room: &Room) -> (String, Tone) {
    let me = room.client.player_info().filter(|me| !me.spectator);
    let (winner, is_mine) = match room.status.winner {
        Some(Winner::Team(team)) => (side(room, team).name, me.map(|me| me.team == Some(team))),
        Some(Winner::Player(id)) => {
            let name = room.player(id).map_or("A player who left", |it| &it.name);
            (name.to_owned(), me.map(|me| me.id == id))
        }
        Some(Winner::Nobody) => return ("Defeat".to_owned(), Tone::Bad),
        _ => return ("Draw".to_owned(), Tone::Plain),
    };
    match is_mine {
        Some(true) => ("Victory".to_owned(), Tone::Good),
        Some(false) => (format!("{winner} wins"), Tone::Bad),
        None => (format!("{winner} wins"), Tone::Plain),
    }
}

fn side(room: &Room, team: TeamId) -> Side {
    Side {
        name: title(room.rules.teams().label(team)),
        colour: room.colour(Some(team)),
        points: room.status.team_points.get(team.index()).copied().unwrap_or(0),
    }
}

fn ranked<'a>(room: &Room<'a>) -> Vec<&'a PlayerInfo> {
    let mut players: Vec<_> = room.client.roster().filter(|it| !it.spectator).collect();
    players.sort_by_key(|it| (Reverse((it.score.points, it.score.kills)), it.score.deaths));
    players
}

pub fn scoreboard(client: &ClientCore) -> Scoreboard {
    let Some(room) = &Room::of(client) else { return Scoreboard::default() };
    let players = ranked(room);
    let groups = room.rules.player_teams().map(Some).chain([None]).filter_map(|team| {
        let members = players.iter().filter(|it| it.team == team);
        let rows: Vec<ScoreRow> = members.map(|it| row(room, it)).collect();
        let side = team.map(|team| side(room, team));
        (side.is_some() || !rows.is_empty()).then_some(ScoreGroup { side, rows })
    });
    let spectators = client.roster().filter(|it| it.spectator).map(|it| it.name.clone());
    Scoreboard { groups: groups.collect(), spectators: spectators.collect() }
}

fn row(room: &Room, player: &PlayerInfo) -> ScoreRow {
    let Score { points, kills, deaths, assists, .. } = player.score;
    ScoreRow {
        name: player.name.clone(),
        class: title(&room.rules.classes()[player.class].name),
        me: player.id == room.me,
        bot: player.bot,
        away: player.away,
        dead: player.respawn_at.is_some(),
        points,
        kills,
        deaths,
        assists,
    }
}
