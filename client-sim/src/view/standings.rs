//! The match's clock and score, and the scoreboard.

use std::cmp::Reverse;

use gavel_protocol::{
    DefId, Holder, MatchStage, PlayerInfo, RoundStage, Score, TeamId, WidgetKind, Winner,
};
use serde::Serialize;

use super::{Tone, ViewModel, title};

/// How many sides stand beside the clock in a game with no teams.
const LEADERS: usize = 2;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Standing {
    /// Such as `Warm-up` or `First to 20`.
    pub caption: String,
    pub ends_in: Option<f32>,
    /// The teams, or with none the leading players. Empty if there is no rivalry.
    pub sides: Vec<Side>,
    /// For as long as it is shown.
    pub banner: Option<Banner>,
    pub over: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Side {
    pub name: String,
    pub team: Option<TeamId>,
    pub points: i32,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Banner {
    pub title: String,
    pub detail: String,
    pub tone: Tone,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Scoreboard {
    /// The headings of the columns that the mode adds.
    pub columns: Vec<String>,
    pub groups: Vec<ScoreGroup>,
    pub spectators: Vec<String>,
}

/// A team, or all who have none. The best come first.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct ScoreGroup {
    pub side: Option<Side>,
    pub rows: Vec<ScoreRow>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct ScoreRow {
    pub name: String,
    pub class: String,
    pub me: bool,
    pub bot: bool,
    pub away: bool,
    pub dead: bool,
    pub points: i32,
    pub kills: u32,
    pub deaths: u32,
    pub assists: u32,
    /// One for each of the scoreboard's `columns`. It is empty where the viewer may not know it.
    pub cells: Vec<String>,
}

pub(super) fn standing(model: &ViewModel) -> Standing {
    let (status, hud) = (&model.status, &model.frame.hud);
    let (round, ends_in) = (&model.round, hud.round_ends_in.or(hud.stage_ends_in));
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
            let (title, tone) = verdict(model, status.winner);
            let banner = waiting(&title, "Next match");
            ("Results".to_owned(), Some(Banner { tone, ..banner }))
        }
        MatchStage::Play => {
            let parts = [
                (round.number > 0).then(|| format!("Round {}", round.number)),
                round.overtime.then(|| "Overtime".to_owned()),
                status.score_limit.map(|it| format!("First to {it}")),
            ];
            let name = || format!("Round {}", round.number);
            let banner = match round.stage {
                RoundStage::Freeze => Some(waiting(&name(), "Starting")),
                RoundStage::Live => None,
                RoundStage::Over => {
                    let (title, tone) = verdict(model, round.winner);
                    let title = if matches!(tone, Tone::Good) { "Round won" } else { &title };
                    Some(Banner { tone, ..waiting(title, "Next round") })
                }
            };
            (parts.into_iter().flatten().collect::<Vec<_>>().join(" · "), banner)
        }
    };
    let mut sides: Vec<Side> = model.rules.player_teams().map(|team| side(model, team)).collect();
    if sides.is_empty() {
        let leaders = model.ranked().into_iter().take(LEADERS);
        sides.extend(leaders.map(|it| Side {
            name: it.name.clone(),
            team: None,
            points: it.score.points,
        }));
    }
    if sides.len() == 1 {
        sides.clear();
    }
    Standing { caption, ends_in, sides, banner, over: status.stage == MatchStage::Results }
}

fn verdict(model: &ViewModel, winner: Option<Winner>) -> (String, Tone) {
    let me = model.player(model.me).filter(|me| !me.spectator);
    let (winner, is_mine) = match winner {
        Some(Winner::Team(team)) => (side(model, team).name, me.map(|me| me.team == Some(team))),
        Some(Winner::Player(id)) => (model.player_name(id).to_owned(), me.map(|me| me.id == id)),
        Some(Winner::Nobody) => return ("Defeat".to_owned(), Tone::Bad),
        Some(Winner::Draw) | None => return ("Draw".to_owned(), Tone::Plain),
    };
    match is_mine {
        Some(true) => ("Victory".to_owned(), Tone::Good),
        Some(false) => (format!("{winner} wins"), Tone::Bad),
        None => (format!("{winner} wins"), Tone::Plain),
    }
}

fn side(model: &ViewModel, team: TeamId) -> Side {
    Side {
        name: title(model.rules.teams().label(team)),
        team: Some(team),
        points: model.status.team_points.get(team.index()).copied().unwrap_or(0),
    }
}

impl ViewModel {
    /// Those who play, the best first.
    pub fn ranked(&self) -> Vec<&PlayerInfo> {
        let mut players: Vec<_> = self.roster.iter().filter(|it| !it.spectator).collect();
        players.sort_by_key(|it| (Reverse((it.score.points, it.score.kills)), it.score.deaths));
        players
    }

    pub fn scoreboard(&self) -> Scoreboard {
        let players = self.ranked();
        let groups = self.rules.player_teams().map(Some).chain([None]).filter_map(|team| {
            let members = players.iter().filter(|it| it.team == team);
            let rows: Vec<ScoreRow> = members.map(|it| row(self, it)).collect();
            let side = team.map(|team| side(self, team));
            (side.is_some() || !rows.is_empty()).then_some(ScoreGroup { side, rows })
        });
        let spectators = self.roster.iter().filter(|it| it.spectator).map(|it| it.name.clone());
        let columns = self.widgets().into_iter().filter(|it| it.kind == "column");
        let columns = columns.map(|it| it.label.text.text).collect();
        Scoreboard { columns, groups: groups.collect(), spectators: spectators.collect() }
    }
}

fn row(model: &ViewModel, player: &PlayerInfo) -> ScoreRow {
    let Score { points, kills, deaths, assists, .. } = player.score;
    let cells = model.widgets.iter().filter_map(|(_, widget)| {
        let WidgetKind::Column { variable } = widget.kind else { return None };
        let found = model.variable(variable, Holder::Player(player.id));
        Some(found.map(|it| it.value.text.text).unwrap_or_default())
    });
    ScoreRow {
        cells: cells.collect(),
        name: player.name.clone(),
        class: title(&model.rules.classes()[player.class].name),
        me: player.id == model.me,
        bot: player.bot,
        away: player.away,
        dead: player.respawn_at.is_some(),
        points,
        kills,
        deaths,
        assists,
    }
}
