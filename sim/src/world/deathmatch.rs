//! The game mode: it keeps the score, and decides who respawns when.

use gavel_protocol::{Blocker, BlockerKind, PlayerId, Tick};
use serde::{Deserialize, Serialize};

use super::World;
use crate::character::{Instigator, wait_blocker};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Deathmatch {
    /// Players with no living pawn, the longest waiting first.
    waiting: Vec<Waiting>,
}

#[derive(Serialize, Deserialize)]
struct Waiting {
    player: PlayerId,
    /// None once the delay is over.
    allowed_at: Option<Tick>,
    forced_at: Option<Tick>,
    /// It spawns as soon as a place is free.
    due: bool,
}

impl Deathmatch {
    pub fn on_join(&mut self, player: PlayerId) {
        self.waiting.push(Waiting { player, allowed_at: None, forced_at: None, due: true });
    }

    pub fn on_leave(&mut self, player: PlayerId) {
        self.waiting.retain(|waiting| waiting.player != player);
    }
}

impl World {
    pub(super) fn score_death(&mut self, victim: Instigator, killer: Option<Instigator>) {
        let (mode, now) = (&self.game.secrets.mode, self.state.tick);
        let (kill_points, suicide_points) = (mode.kill_points, mode.suicide_points);
        let killer = killer.filter(|killer| !killer.is(victim));
        if let Some(player) = victim.actor.player {
            self.state.mode.waiting.push(Waiting {
                player,
                allowed_at: Some(now.after(mode.respawn_delay)),
                forced_at: mode.respawn_forced.map(|ticks| now.after(ticks)),
                due: false,
            });
            self.update_player(player, |info| {
                info.score.deaths = info.score.deaths.saturating_add(1);
                let penalty = if killer.is_none() { suicide_points } else { 0 };
                info.score.points = info.score.points.saturating_add(penalty);
            });
        }
        if let Some(player) = killer.and_then(|killer| killer.actor.player) {
            self.update_player(player, |info| {
                info.score.kills = info.score.kills.saturating_add(1);
                info.score.points = info.score.points.saturating_add(kill_points);
            });
        }
    }

    pub(super) fn request_respawn(&mut self, player: PlayerId) -> Result<(), Blocker> {
        let waiting = self.state.mode.waiting.iter_mut().find(|waiting| waiting.player == player);
        let waiting = waiting.ok_or_else(|| Blocker::new(BlockerKind::NoEffect, "the living"))?;
        match waiting.allowed_at.map_or(0, |at| self.state.tick.until(at)) {
            _ if waiting.due => Err(Blocker::new(BlockerKind::Busy, "waiting for a free spawn")),
            0 => {
                waiting.due = true;
                Ok(())
            }
            ticks => Err(wait_blocker("respawn", ticks, &self.game.rules)),
        }
    }

    pub(super) fn run_mode(&mut self) {
        let now = self.state.tick;
        let mut waiting = std::mem::take(&mut self.state.mode.waiting);
        let mut is_full = false;
        waiting.retain_mut(|it| {
            it.allowed_at.take_if(|at| now.has_reached(*at));
            it.due |= it.forced_at.take_if(|at| now.has_reached(*at)).is_some();
            let spawned = it.due && !is_full && self.spawn(it.player);
            is_full |= it.due && !spawned;
            !spawned
        });
        self.state.mode.waiting = waiting;
    }
}
