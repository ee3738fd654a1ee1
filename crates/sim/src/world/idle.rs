//! Who is away: without a connection, paused, or doing nothing.

use gavel_protocol::{Command, Input, Life, MatchStage, PlayerId};
use serde::{Deserialize, Serialize};

use super::World;
use crate::features::hooks;

/// What a player's commands show of whether anybody is at the controls.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Activity {
    idle_for: u32,
    /// In the pause menu or the settings.
    paused_for: u32,
    last: (Life, Input),
    /// The ticks within which another turn counts.
    turning_for: u32,
}

impl Activity {
    /// A client turns by itself to face as a spawn or a teleport does, so one turn is not enough.
    pub fn note(&mut self, command: &Command, ticks_per_second: u32) {
        let (now, (life, last)) = (command.input, self.last);
        self.last = (command.life, now);
        let controls = |it: Input| (it.forward, it.right, it.buttons);
        let is_same_life = life == command.life;
        let has_turned = is_same_life && (now.yaw, now.pitch) != (last.yaw, last.pitch);
        if !command.intents.is_empty()
            || is_same_life && controls(now) != controls(last)
            || has_turned && self.turning_for > 0
        {
            self.wake();
        }
        if has_turned {
            self.turning_for = ticks_per_second;
        }
    }

    pub fn wake(&mut self) {
        self.idle_for = 0;
    }
}

impl World {
    /// Those who have been idle for the game's `idle_kick`. It is for the server to remove them.
    pub fn idle_players(&self) -> impl Iterator<Item = PlayerId> {
        let limit = self.game.secrets.mode.idle_kick;
        let players = self.state.records.values().map_while(|it| Some((it.info.as_ref()?, it)));
        let idle =
            players.filter(move |(_, it)| limit.is_some_and(|at| it.activity.idle_for >= at));
        idle.map(|(info, _)| info.id)
    }

    pub(super) fn mark_the_away(&mut self) {
        for player in self.players().map(|it| it.id).collect::<Vec<_>>() {
            self.mark_away(player);
        }
    }

    fn mark_away(&mut self, player: PlayerId) {
        let is_paused =
            self.character(player).is_some_and(|it| hooks::is_paused(it, &self.game.rules));
        let could_act = self.could_act(player);
        let Some(record) = self.state.records.get_mut(&player.into()) else { return };
        let (activity, idle_away) = (&mut record.activity, self.game.secrets.mode.idle_away);
        activity.paused_for = if is_paused { activity.paused_for.saturating_add(1) } else { 0 };
        activity.idle_for =
            activity.idle_for.saturating_add((could_act && !record.is_absent).into());
        activity.turning_for = activity.turning_for.saturating_sub(1);
        let away = record.is_absent
            || activity.paused_for > self.game.rules.menus.away_after
            || idle_away.is_some_and(|limit| activity.idle_for >= limit);
        if record.info.as_ref().is_some_and(|info| info.away != away) {
            self.update_player(player, |info| info.away = away);
        }
    }

    /// Waiting because the game makes one wait is not idling.
    fn could_act(&mut self, player: PlayerId) -> bool {
        let is_on = matches!(self.state.status.stage, MatchStage::WarmUp | MatchStage::Play);
        is_on
            && !self.is_decided()
            && !hooks::is_play_suspended(self)
            && self.info(player).is_some_and(|it| !it.bot && !it.spectator)
            && (self.character(player).is_some_and(|it| it.is_alive())
                || self.may_ask_to_respawn(player))
    }
}
