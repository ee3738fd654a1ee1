//! Players coming and going.

use gavel_protocol::{Cause, EndReason, Event, PlayerId, PlayerInfo};

use super::{Audience, Join, Leaver, Listener, World, records::Record};
use crate::{Character, Hook, features::hooks};

impl World {
    pub(super) fn add_players(&mut self, joins: &[Join]) {
        joins.iter().for_each(|join| self.add_player(join));
    }

    pub(super) fn remove_players(&mut self, leaves: &[PlayerId]) {
        leaves.iter().for_each(|&player| self.remove_player(player));
    }

    /// The players who are not watching.
    pub(crate) fn active_players(&self) -> impl Iterator<Item = &PlayerInfo> {
        self.players().filter(|info| !info.spectator)
    }

    fn add_player(&mut self, join: &Join) {
        let (player, game, now) = (join.player, self.game.clone(), self.state.tick);
        if self.info(player).is_some() {
            return;
        }
        let (rules, leaver) = (&game.rules, self.state.leavers.remove(&player));
        let (record, waiting) = leaver.map(|it| (it.record, it.waiting)).unzip();
        let former = record.as_ref().and_then(|it| it.info.clone());
        let chosen = join.class.filter(|&it| rules.classes.get(it).is_some_and(|it| it.playable));
        let class = former.as_ref().map_or(chosen, |it| Some(it.class));
        // A bot goes wherever one is needed.
        let person = record.as_ref().filter(|_| !join.bot);
        let team = person.map_or(join.team, |it| it.participation.last_team());
        let team = team.filter(|&team| rules.is_for_players(team));
        let mut info = former.unwrap_or_default();
        (info.id, info.name, info.bot, info.away) = (player, join.name.clone(), join.bot, false);
        info.spectator = join.spectator || join.watch_only;
        info.class = class.unwrap_or_else(|| self.default_class());
        let open = if join.bot { self.smallest_team() } else { self.team_short_of_people() };
        info.team = team.or(open).filter(|_| !info.spectator);

        let mut record =
            record.unwrap_or_else(|| Record::new(None, Character::new(info.class, now, rules)));
        record.character.catch_up(now);
        (record.info, record.identity) = (Some(info.clone()), join.identity.clone());
        record.is_watch_only = join.watch_only;
        self.state.records.insert(player.into(), record);
        self.state.waiting.extend(waiting.flatten());
        self.with_character(player, |character, cx| character.refresh(cx));
        self.emit(Audience::Everyone, Event::PlayerUpdated(info));
        self.recap(player);
        self.queue_for_spawn(player);
        if self.is_playing(player) {
            self.notify(Listener::Mode, Hook::Join(player));
        }
    }

    /// Tells the mode that one who plays is about to stop.
    pub(super) fn announce_leaving(&mut self, player: PlayerId) {
        if self.is_playing(player) {
            // It may not have heard yet that this one came.
            self.run_hooks();
            self.scratch.leaving = Some(player);
            self.ask(Listener::Mode, &Hook::Leave(player));
            self.scratch.leaving = None;
        }
    }

    fn remove_player(&mut self, player: PlayerId) {
        hooks::stopping_play(self, player);
        self.with_character(player, |character, cx| {
            character.end_all(EndReason::Disconnected, cx, |_| true)
        });
        self.resolve_signals();
        hooks::leaving(self, player);
        let Some(record) = self.state.records.get(&player.into()) else { return };
        // Leaving under fire denies nobody a kill.
        if !record.attackers.is_empty() {
            self.kill(record.character.as_instigator(Some(player)), Cause::Forfeit);
        }
        self.refresh_hitboxes();
        self.settle();
        self.announce_leaving(player);
        self.settle();
        let living = self.character(player).filter(|it| it.is_alive());
        let pools = living.map(|it| it.pool_values(&self.game.rules));
        self.despawn_pawn(player);
        self.resolve_signals();

        let waiting = self.leave_queue(player);
        let Some(former) = self.state.records.remove(&player.into()) else { return };
        self.emit(Audience::Everyone, Event::PlayerLeft { player });
        hooks::character_removed(self, player.into());
        if former.participation.has_played() {
            let Record {
                info, character, player_state, recharges, identity, participation, ..
            } = former;
            let (fresh, left_with) = (Record::new(info, character), pools.or(former.left_with));
            let record =
                Record { player_state, recharges, identity, participation, left_with, ..fresh };
            self.keep_leaver(player, Leaver { record, waiting });
        } else {
            self.clear_variables(player.into(), |_| true);
        }
    }
}
