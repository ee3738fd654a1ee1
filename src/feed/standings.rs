//! The stages of a match, its score and its results.

use gavel_protocol::{MatchStage, MatchStatus, PlayerInfo, Score, Winner};

use super::Room;

/// How many players the running score names in a game with no teams.
const LEADERS: usize = 3;
/// The most players in the table of results.
const ROWS: usize = 16;

/// Announces a stage that has begun, or whose clock has started or stopped.
pub(super) fn stage(room: &Room, status: &MatchStatus) -> Option<String> {
    let clock = if status.ends_at.is_some() { "counting down" } else { "waiting for players" };
    let number = status.number;
    Some(match status.stage {
        MatchStage::Lobby if number > 0 => "== Lobby: restarting for the next match".to_owned(),
        MatchStage::Lobby => format!("== Lobby: {clock}"),
        MatchStage::WarmUp => format!("== Warm-up: {clock}"),
        MatchStage::Play => match status.score_limit {
            Some(limit) => format!("== Match {number} begins: first to {limit} points"),
            None => format!("== Match {number} begins"),
        },
        MatchStage::Results => {
            let verdict = match status.winner? {
                Winner::Team(team) => format!("{} wins", room.model.rules.teams().name(team)),
                Winner::Player(player) => format!("{} wins", room.model.player_name(player)),
                Winner::Nobody => "a defeat".to_owned(),
                Winner::Draw => "a draw".to_owned(),
            };
            format!(
                "== Match {number} is over: {verdict} ({})\n{}",
                score(room, status),
                table(room)
            )
        }
    })
}

/// Each team's points, or with no teams the leaders'.
pub(super) fn score(room: &Room, status: &MatchStatus) -> String {
    let teams = room.model.rules.teams().names().zip(status.team_points.iter().copied());
    let alone =
        room.model.ranked().into_iter().filter(|player| player.team.is_none()).take(LEADERS);
    let sides = teams.chain(alone.map(|player| (player.name.as_str(), player.score.points)));
    sides.map(|(side, points)| format!("{side} {points}")).collect::<Vec<_>>().join(", ")
}

fn table(room: &Room) -> String {
    let players = room.model.ranked();
    let label = |player: &PlayerInfo| {
        format!("{} [{}{}]", player.name, room.role(player), if player.bot { ", bot" } else { "" })
    };
    let shown = || players.iter().take(ROWS);
    let width = shown().map(|player| label(player).chars().count()).max().unwrap_or(0);
    let mut lines = vec![format!("   {:width$}  points  kills  deaths  assists", "player")];
    lines.extend(shown().map(|player| {
        let Score { points, kills, deaths, assists, .. } = player.score;
        format!("   {:width$}  {points:6}  {kills:5}  {deaths:6}  {assists:7}", label(player))
    }));
    if players.len() > ROWS {
        lines.push(format!("   and {} more", players.len() - ROWS));
    }
    lines.join("\n")
}
