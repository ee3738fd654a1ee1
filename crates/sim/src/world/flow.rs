//! The stages of a match: lobby, warm-up, play, results, and round again.

use gavel_protocol::{EndReason, Event, MatchStage, PhaseId, PlayerId, PlayerInfo, Score, Tick};

use super::{Audience, Listener, World, records::Owner};
use crate::{Hook, features::hooks};

impl World {
    pub(super) fn run_match(&mut self) {
        self.run_hooks();
        self.with_mode(|mode, game| mode.on_tick(game));
        self.ask(Listener::Mode, &Hook::Tick);
        self.run_clocks();
        // A stage of no length passes at once, so a game with no lobby starts on the first join.
        while let Some(stage) = self.next_stage() {
            self.begin_stage(stage);
            if stage != MatchStage::WarmUp {
                break;
            }
        }
        self.run_hooks();
        if self.is_under_way() {
            self.respawn_due();
        }
        self.count_participation();
    }

    /// Whether it is the warm-up, or play that is not decided yet.
    pub(crate) fn is_under_way(&self) -> bool {
        self.state.status.stage != MatchStage::Lobby && !self.is_decided()
    }

    fn next_stage(&mut self) -> Option<MatchStage> {
        // A match is not begun for those who have lost their connections.
        let is_connected = |info: &&PlayerInfo| !self.state.records[&info.id.into()].is_absent;
        let players = || self.active_players().filter(is_connected).count();
        let rules = &self.game.secrets.mode;
        match self.state.status.stage {
            MatchStage::Lobby => self
                .count_down(players() >= rules.lobby_players, rules.lobby)
                .then_some(MatchStage::WarmUp),
            MatchStage::WarmUp if self.active_players().next().is_none() => Some(MatchStage::Lobby),
            MatchStage::WarmUp => self
                .count_down(players() >= rules.min_players, rules.warmup)
                .then_some(MatchStage::Play),
            MatchStage::Play => self.stage_after_play(),
            MatchStage::Results => self.is_time_up().then_some(MatchStage::Lobby),
        }
    }

    /// Runs the stage's clock while `ready`, and tells when it has run out.
    fn count_down(&mut self, ready: bool, ticks: u32) -> bool {
        if ready != self.state.status.ends_at.is_some() {
            self.state.status.ends_at = ready.then(|| self.state.tick.after(ticks));
            self.scratch.status_changed = true;
        }
        self.is_time_up()
    }

    /// For time in which there is no play.
    pub(crate) fn move_time_limit(&mut self, change: impl FnOnce(Tick) -> Tick) {
        let status = &mut self.state.status;
        if status.stage == MatchStage::Play {
            status.ends_at = status.ends_at.map(change);
            self.scratch.status_changed = true;
        }
    }

    pub(super) fn is_time_up(&self) -> bool {
        self.state.status.ends_at.is_some_and(|at| self.state.tick.has_reached(at))
    }

    pub(super) fn begin_stage(&mut self, stage: MatchStage) {
        // Whatever cuts the wait short, a result is not waited for in another stage.
        self.release_result();
        let rules = &self.game.secrets.mode;
        let (phase, now, status) = (rules.phase(stage), self.state.tick, &mut self.state.status);
        let length = match stage {
            MatchStage::Play => rules.time_limit,
            MatchStage::Results => Some(rules.results),
            _ => None,
        };
        (status.stage, status.ends_at) = (stage, length.map(|ticks| now.after(ticks)));
        (self.mode, self.state.stage_since) = (None, now);
        status.number = status.number.wrapping_add(u32::from(stage == MatchStage::Play));
        self.scratch.status_changed = true;
        self.set_phase(phase);
        if stage == MatchStage::Results {
            self.state.status.winner = Some(self.declared_winner());
            return hooks::play_ended(self);
        }
        self.clear_match();
        // Only now, or it would hear of the last stage's last deaths.
        if stage == MatchStage::Play {
            self.state.ending = None;
            self.mode = (self.game.restore_mode)(&self.game.secrets.mode.first_state).ok();
        }
        if stage != MatchStage::Lobby {
            self.even_teams();
            hooks::populate(self);
        }
        if stage == MatchStage::Play {
            self.start_mode();
            self.begin_round(1);
        }
    }

    /// Empties the world, and forgets the score.
    fn clear_match(&mut self) {
        // What was set in motion belongs to the stage that is over.
        self.settle();
        self.state.leavers.take();
        (self.state.forfeit_at, self.state.mode_moves_players) = (None, false);
        self.state.disconnected.clear();
        for player in self.players().map(|it| it.id).collect::<Vec<_>>() {
            self.start_afresh(player);
        }
        self.clear_world();
        self.state.script_state = Default::default();
        (self.state.verdict, self.state.is_verdict_by_time, self.state.is_sudden_death) =
            Default::default();
        self.state.status.team_points.fill(0);
        self.state.status.winner = None;
    }

    /// Removes every pawn and thing, and gives variables and props their defaults. Every player
    /// then waits to spawn.
    pub(super) fn clear_world(&mut self) {
        self.state.waiting.clear();
        for owner in self.state.records.keys().copied().collect::<Vec<Owner>>() {
            match owner {
                Owner::Player(player) => self.send_back(player),
                Owner::Itself(_) => self.remove_character(owner),
            }
        }
        for id in self.state.entities.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            self.remove_entity(id);
        }
        self.state.records.values_mut().for_each(|it| it.player_state.apply_event(&Event::Reset));
        self.change_room_state(Event::Reset);
        for owner in self.state.records.keys().copied().collect::<Vec<Owner>>() {
            // The tags of its equipment have gone with that.
            self.with_character(owner, |character, cx| character.refresh(cx));
        }
        hooks::reset(self);
    }

    fn send_back(&mut self, player: PlayerId) {
        self.despawn_pawn(player);
        self.with_character(player, |character, cx| {
            character.forget_cooldowns();
            character.remove_effects(cx, |_, _| true);
        });
        self.change_record(player, |it| (it.recharges, it.left_with) = Default::default());
        self.queue_for_spawn(player);
    }

    fn start_afresh(&mut self, player: PlayerId) {
        self.change_record(player, |it| {
            (it.participation, it.keeps_team, it.kept_weapons) = Default::default()
        });
        // A class that only the game can give is for one match.
        let class = self.info(player).map(|it| it.class);
        let class = class.filter(|&it| self.game.rules.classes[it].playable);
        let class = class.unwrap_or_else(|| self.default_class());
        self.update_player(player, |info| (info.score, info.class) = (Score::default(), class));
    }

    pub(crate) fn set_phase(&mut self, phase: PhaseId) {
        if phase == self.state.status.phase {
            return;
        }
        self.state.status.phase = phase;
        self.scratch.status_changed = true;
        for owner in self.state.records.keys().copied().collect::<Vec<Owner>>() {
            self.with_character(owner, |character, cx| {
                character.end_all(EndReason::PhaseChanged, cx, |_| true);
                character.vacate(cx);
                character.refresh(cx);
            });
        }
    }

    pub(super) fn publish_status(&mut self) {
        if std::mem::take(&mut self.scratch.status_changed) {
            self.emit(Audience::Everyone, Event::MatchUpdated(self.state.status.clone()));
        }
    }
}
