//! Rounds within a match, and what happens when time is up.

use gavel_protocol::{
    Blocker, BlockerKind, Cause, Event, MatchStage, PlayerId, Round, RoundStage, TeamId, Tick,
    Winner,
};

use super::{Listener, World};
use crate::{Hook, PlayerState, defs::VariableLifetime, features::hooks};

/// One who has not died may still spawn for this long into a round in which nobody respawns.
const LATE_SECONDS: f32 = 5.0;

impl World {
    pub fn round(&self) -> Round {
        self.state.room_state.round
    }

    /// When the round's stage ends, or with no rounds the match's.
    pub fn clock_ends_at(&self) -> Option<Tick> {
        let round = self.round();
        if round.number > 0 { round.ends_at } else { self.status().ends_at }
    }

    pub(super) fn change_round(&mut self, change: impl FnOnce(&mut Round)) {
        let mut round = self.round();
        change(&mut round);
        if round != self.round() {
            self.change_room_state(Event::RoundUpdated(round));
        }
    }

    /// The team whose spawns `team` has in this round.
    pub(crate) fn side_of(&self, team: TeamId) -> TeamId {
        let teams = u16::from(self.game.rules.player_teams);
        if self.round().swapped && team.0 < teams { TeamId((team.0 + 1) % teams) } else { team }
    }

    /// Tells the mode that play has begun, and who is there.
    pub(super) fn start_mode(&mut self) {
        self.notify(Listener::Mode, Hook::MatchStart);
        for player in self.active_players().map(|it| it.id).collect::<Vec<_>>() {
            self.notify(Listener::Mode, Hook::Join(player));
        }
    }

    /// Does nothing in a mode that has no rounds.
    pub(super) fn begin_round(&mut self, number: u16) {
        let game = self.game.clone();
        let Some(rules) = &game.secrets.mode.rounds else { return };
        let swapped = rules.swap_after.is_some_and(|each| (number - 1) / each % 2 == 1);
        let (stage, ends_at) = (RoundStage::Freeze, Some(self.state.tick.after(rules.freeze)));
        self.change_round(|it| *it = Round { number, stage, ends_at, swapped, ..Round::default() });
        rules.freeze_phase.into_iter().for_each(|phase| self.set_phase(phase));
        self.notify(Listener::Mode, Hook::RoundStart);
    }

    pub(super) fn run_clocks(&mut self) {
        let (game, round, now) = (self.game.clone(), self.round(), self.state.tick);
        if self.mode.is_none() || self.state.verdict.is_some() || hooks::is_play_suspended(self) {
            return;
        }
        let Some(rules) = &game.secrets.mode.rounds else { return self.run_match_clock() };
        let is_up = |round: Round| round.ends_at.is_some_and(|at| now.has_reached(at));
        match round.stage {
            _ if !is_up(round) => {}
            RoundStage::Freeze => {
                let ends_at = rules.time_limit.map(|ticks| now.after(ticks));
                self.change_round(|it| (it.stage, it.ends_at) = (RoundStage::Live, ends_at));
                self.state.live_since = now;
                self.set_phase(game.secrets.mode.phase(MatchStage::Play));
                self.notify(Listener::Mode, Hook::FreezeEnd);
            }
            RoundStage::Live => {
                self.ask(Listener::Mode, &Hook::TimeLimit);
                if self.round().stage == RoundStage::Live && is_up(self.round()) {
                    self.end_round(Winner::Draw).ok();
                }
            }
            RoundStage::Over => self.next_round(round.number.saturating_add(1)),
        }
    }

    fn run_match_clock(&mut self) {
        let leader = |world: &mut Self| world.api(Cause::Mode).leader();
        if self.state.is_sudden_death && leader(self) != Winner::Draw {
            self.state.verdict = Some(leader(self));
        } else if self.is_time_up() {
            self.ask(Listener::Mode, &Hook::TimeLimit);
            self.state.is_verdict_by_time = self.state.verdict.is_some();
            if let Some(ticks) = self.game.secrets.mode.overtime
                && self.is_time_up()
                && !(self.state.is_verdict_by_time || self.state.is_sudden_death)
                && leader(self) == Winner::Draw
            {
                self.state.is_sudden_death = true;
                self.give_overtime(ticks);
            }
        }
    }

    /// Has the clock of the round, or with no rounds of the match, run out `ticks` from now.
    pub(super) fn give_overtime(&mut self, ticks: u32) {
        let (round, ends_at) = (self.round(), self.state.tick.after(ticks.max(1)));
        if self.is_decided() || round.stage != RoundStage::Live {
            return;
        }
        self.change_round(|it| it.overtime = true);
        self.set_clock(ends_at);
    }

    pub(super) fn set_clock(&mut self, ends_at: Tick) {
        match self.round().number {
            0 => self.move_time_limit(|_| ends_at),
            _ => self.change_round(|it| it.ends_at = Some(ends_at)),
        }
    }

    pub(super) fn end_round(&mut self, winner: Winner) -> Result<(), Blocker> {
        let (game, round) = (self.game.clone(), self.round());
        let is_on = round.number > 0 && round.stage != RoundStage::Over && !self.is_decided();
        let Some(rules) = game.secrets.mode.rounds.as_ref().filter(|_| is_on) else {
            return Err(Blocker::new(BlockerKind::Footing, "a round that is under way"));
        };
        let ends_at = Some(self.state.tick.after(rules.pause));
        self.change_round(|it| {
            (it.stage, it.ends_at, it.winner) = (RoundStage::Over, ends_at, Some(winner))
        });
        self.set_phase(game.secrets.mode.phase(MatchStage::Play));
        let mut api = self.api(Cause::Mode);
        match winner {
            Winner::Team(team) => api.award_team(team, 1),
            Winner::Player(player) => api.award(player, 1),
            Winner::Draw | Winner::Nobody => {}
        }
        let leader = api.leader();
        let extra = if leader == Winner::Draw { rules.overtime } else { 0 };
        if rules.count.is_some_and(|count| round.number >= count.saturating_add(extra)) {
            self.state.verdict.get_or_insert(leader);
        }
        self.notify(Listener::Mode, Hook::RoundEnd(winner));
        Ok(())
    }

    /// Empties the world as for a new match, and then puts back what lasts.
    pub(super) fn next_round(&mut self, number: u16) {
        self.settle();
        let game = self.game.clone();
        let Some(rules) = &game.secrets.mode.rounds else { return };
        let lasting = self.state.room_state.variables.iter().filter(|(holder, variable, _)| {
            holder.entity().is_none()
                && game.rules.variables[*variable].lifetime == VariableLifetime::Match
        });
        let variables: Vec<_> = lasting.collect();
        let mut items: Vec<(PlayerId, PlayerState)> = Vec::new();
        for record in self.state.records.values_mut() {
            let (character, own) = (&record.character, &record.player_state);
            let weapons = character.weapons().iter().map(|it| it.def());
            record.kept_weapons =
                (rules.keeps_weapons && character.is_alive()).then(|| weapons.collect());
            let keeper = record.info.as_ref().filter(|_| rules.keeps_items);
            items.extend(keeper.map(|info| (info.id, own.clone())));
        }
        for leaver in self.state.leavers.values_mut() {
            (leaver.waiting, leaver.record.left_with) = (None, None);
            if !rules.keeps_items {
                leaver.record.player_state.apply_event(&Event::Reset);
            }
        }

        self.clear_world();
        for (holder, variable, value) in variables {
            self.store_variable(variable, holder, Some(value));
        }
        for (player, own) in items {
            self.change_record(player, |it| it.player_state = own);
            self.with_character(player, |character, cx| character.refresh(cx));
            self.recap(player);
        }
        hooks::populate(self);
        self.begin_round(number);
        self.change_round(|it| it.overtime = rules.count.is_some_and(|count| number > count));
    }

    /// Why the round keeps a player from spawning.
    pub(super) fn round_obstacle(&self, died_at: Option<Tick>) -> Option<Blocker> {
        let (rules, round) = (self.game.secrets.mode.rounds.as_ref()?, self.round());
        let late = self.state.live_since.after(self.game.rules.tick_rate.ticks(LATE_SECONDS));
        let is_open = match round.stage {
            _ if round.number == 0 => true,
            RoundStage::Freeze => true,
            RoundStage::Live => {
                rules.respawn || died_at.is_none() && !self.state.tick.has_reached(late)
            }
            RoundStage::Over => false,
        };
        (!is_open).then(|| Blocker::new(BlockerKind::Cooldown, "the next round"))
    }

    /// After a reload, which may have given the mode rounds or taken them away.
    pub(super) fn migrate_round(&mut self) {
        let (rules, round) = (&self.game.secrets.mode, self.round());
        match (self.mode.is_some() && rules.rounds.is_some(), round.number) {
            (true, 0) => self.begin_round(1),
            (false, 1..) if self.mode.is_some() => {
                self.set_phase(rules.phase(MatchStage::Play));
                self.change_round(|it| *it = Round::default());
            }
            _ => {}
        }
    }
}
