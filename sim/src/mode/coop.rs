//! Everybody on one side, against the level.

use gavel_protocol::Winner;
use serde::{Deserialize, Serialize};

use super::{Mode, Settings};
use crate::{Character, Match};

/// It never names a winner: that takes an `end_match` outcome.
#[derive(Serialize, Deserialize)]
pub(super) struct Coop {
    lose_when_all_dead: bool,
}

impl Mode for Coop {
    fn new(settings: &Settings) -> Self {
        if settings.teams != 1 {
            settings.error("teams", "coop needs exactly one team, such as teams = [\"party\"]");
        }
        if settings.integer("score_limit", 0..=i32::MAX).is_some_and(|limit| limit > 0) {
            settings.error("score_limit", "coop has no score: end it with an `end_match` outcome");
        }
        Self { lose_when_all_dead: settings.flag("lose_when_all_dead").unwrap_or(false) }
    }

    fn winner(&self, game: &Match) -> Option<Winner> {
        // One who has yet to spawn has no body, and is not dead. The away keep no match alive.
        let is_dead = |it: &Character| it.entity().is_some() && !it.is_alive();
        let is_wiped_out = || {
            game.players()
                .all(|(info, it)| info.away || (is_dead(it) && !game.is_reviving(info.id)))
                && game.players().any(|(_, it)| is_dead(it))
        };
        (game.is_at_a_limit() || (self.lose_when_all_dead && is_wiped_out()))
            .then_some(Winner::Nobody)
    }
}
