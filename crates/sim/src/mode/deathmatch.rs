//! Deathmatch, alone or in teams.

use serde::{Deserialize, Serialize};

use super::{Death, Mode, Settings};
use crate::Match;

pub(crate) const MAX_POINTS: i32 = 1_000_000;

#[derive(Serialize, Deserialize)]
pub(super) struct Deathmatch<const IN_TEAMS: bool> {
    kill: i32,
    assist: i32,
    suicide: i32,
    betrayal: i32,
}

impl<const IN_TEAMS: bool> Mode for Deathmatch<IN_TEAMS> {
    fn new(settings: &Settings) -> Self {
        match (IN_TEAMS, settings.has_teams()) {
            (true, true) if settings.teams == 1 => {
                settings.error("teams", "give two or more teams, or use kind = \"coop\"")
            }
            (true, false) => {
                settings.error("kind", "team_deathmatch needs `teams`, such as [\"red\", \"blue\"]")
            }
            (false, true) => {
                settings.error("teams", "deathmatch has no teams; use kind = \"team_deathmatch\"")
            }
            _ => {}
        }
        let points =
            |key, default| settings.integer(key, -MAX_POINTS..=MAX_POINTS).unwrap_or(default);
        Self {
            kill: points("kill_points", 1),
            assist: points("assist_points", 0),
            suicide: points("suicide_points", -1),
            betrayal: points("betrayal_points", -1),
        }
    }

    fn on_death(&mut self, game: &mut Match, death: &Death) {
        match death.killer {
            Some(killer) => {
                let points = if death.betrayal { self.betrayal } else { self.kill };
                game.award_as(killer, death.killer_team, points);
            }
            None if death.suicide => game.award(death.victim, self.suicide),
            None => {}
        }
        for &helper in &death.assists {
            game.award(helper, self.assist);
        }
    }
}
