//! Everybody on one side, against the level.

use gavel_protocol::{PlayerInfo, Winner};
use serde::{Deserialize, Serialize};

use super::{Mode, Settings};
use crate::Match;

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
        // The dead have a wait to respawn, even if they have no body. The away keep no match alive.
        let is_dead = |it: &PlayerInfo| it.respawn_at.is_some() && !game.is_reviving(it.id);
        let is_wiped_out = || {
            game.players().all(|(it, _)| it.away || is_dead(it))
                && game.players().any(|(it, _)| is_dead(it))
        };
        (game.is_at_a_limit() || (self.lose_when_all_dead && is_wiped_out()))
            .then_some(Winner::Nobody)
    }
}
