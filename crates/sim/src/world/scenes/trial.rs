//! Trials: one player against a goal, a clock, or both.

use std::sync::Arc;

use gavel_protocol::{Cause, Ending, PlayerId, StoryEvent, Tick, TrialId, TrialView, to_units};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    Game, World,
    defs::{TrialDef, Verb},
};

/// The most trials in a row that end as they begin, each set off by the one before.
const MAX_CHAIN: u8 = 32;

#[derive(Serialize, Deserialize)]
pub(super) struct Attempt {
    shown: TrialView,
    ends_at: Option<Tick>,
    began_at: Tick,
    /// Its place in such a chain.
    link: u8,
}

fn trial_named<'g>(name: &str, game: &'g Game) -> Option<&'g TrialDef> {
    let trials = &game.secrets.story.trials;
    trials.get(trials.id(name)?)
}

impl World {
    /// The trial that the player is in.
    pub fn trial(&self, player: PlayerId) -> Option<&TrialView> {
        Some(&self.part(player)?.trial.as_ref()?.shown)
    }

    /// Does nothing to the dead, or to one who is in a trial already.
    pub(super) fn begin_trial(&mut self, player: PlayerId, trial: TrialId) {
        let game = Arc::clone(&self.game);
        let trials = &game.secrets.story.trials;
        let is_free =
            self.trial(player).is_none() && self.character(player).is_some_and(|it| it.is_alive());
        let Some(def) = trials.get(trial).filter(|_| is_free) else { return };
        self.with_character(player, |character, cx| character.join_scene(Verb::LeaveTrial, cx));
        let ends_at = def.time_limit.map(|ticks| self.state.tick.after(ticks));
        self.show_trial(player, trials.name(trial), def, ends_at);
    }

    /// Tells the player of a trial, unless it knows of it just as it is.
    fn show_trial(&mut self, player: PlayerId, name: &str, def: &TrialDef, ends_at: Option<Tick>) {
        let mut shown = TrialView::default();
        (shown.trial, shown.name, shown.text) = (name.into(), def.name.clone(), def.text.clone());
        shown.ends_at = ends_at;
        shown.place = def.place.map(|(at, radius)| (to_units(at), to_units(Vec3::X * radius).x));
        shown.unmet = def.goal.blockers(self.facts_of(player)).collect();
        if self.trial(player) != Some(&shown) {
            self.emit_to(player, StoryEvent::Trial(shown.clone()));
            let (began_at, slot) = (self.state.tick, &mut self.part_mut(player).trial);
            match slot {
                Some(attempt) => attempt.shown = shown,
                None => *slot = Some(Attempt { shown, ends_at, began_at, link: 0 }),
            }
        }
    }

    /// After a reload: leaves it no longer than its new time limit, and shows it as it now is.
    pub(super) fn migrate_trial(&mut self, player: PlayerId) {
        let (game, now) = (Arc::clone(&self.game), self.state.tick);
        let Some(attempt) = &mut self.part_mut(player).trial else { return };
        let name = attempt.shown.trial.clone();
        let Some(def) = trial_named(&name, &game) else { return };
        let ends_at = def.time_limit.map(|ticks| now.at_most(attempt.ends_at, ticks));
        attempt.ends_at = ends_at;
        self.show_trial(player, &name, def, ends_at);
    }

    pub(super) fn run_trial(&mut self, player: PlayerId, refresh: bool) {
        let is_paused = self.cutscene().is_some();
        let Some(attempt) = &mut self.part_mut(player).trial else { return };
        attempt.ends_at = attempt.ends_at.map(|at| at.after(is_paused.into()));
        let (name, ends_at) = (attempt.shown.trial.clone(), attempt.ends_at);
        let game = Arc::clone(&self.game);
        let Some(def) = trial_named(&name, &game).filter(|_| self.is_under_way()) else {
            return self.end_trial(player, Ending::Interrupted);
        };
        match self.judge_trial(player, def, ends_at) {
            Some(ending) => self.end_trial(player, ending),
            None if refresh && !is_paused => self.show_trial(player, &name, def, ends_at),
            None => {}
        }
    }

    fn judge_trial(&self, player: PlayerId, def: &TrialDef, until: Option<Tick>) -> Option<Ending> {
        let Some(character) = self.character(player) else { return Some(Ending::Left) };
        let facts = self.facts_of(player);
        let is_there = def.place.is_none_or(|(at, near)| character.position().distance(at) <= near);
        let is_time_up = until.is_some_and(|at| facts.now.has_reached(at));
        if let Some(ending) = character.absence(Verb::LeaveTrial, facts.rules) {
            Some(ending)
        } else if def.fails_if.as_ref().is_some_and(|it| it.holds(facts)) {
            Some(Ending::Failed)
        } else if is_there && def.goal.are_met(facts) && (def.has_goal() || is_time_up) {
            Some(Ending::Completed)
        } else {
            is_time_up.then_some(Ending::TimedOut)
        }
    }

    /// Every ending but success is failure, so that giving up dodges nothing.
    pub(super) fn end_trial(&mut self, player: PlayerId, ending: Ending) {
        let Some(attempt) = self.part_mut(player).trial.take() else { return };
        let Attempt { shown, began_at, link, .. } = attempt;
        let link = if self.state.tick.since(began_at) <= 1 { link + 1 } else { 0 };
        let game = Arc::clone(&self.game);
        let def = trial_named(&shown.trial, &game).filter(|_| self.is_under_way());
        self.with_character(player, |character, cx| character.leave_scene(Verb::LeaveTrial, cx));
        self.emit_to(player, StoryEvent::TrialEnded { trial: shown.trial, ending });
        if link >= MAX_CHAIN {
            self.state.tally.limits_reached += 1;
        } else if let Some(def) = def {
            let outcomes = if ending == Ending::Completed { &def.success } else { &def.failure };
            self.apply_to_pawn(Some(player), outcomes, Cause::Story);
            self.part_mut(player).trial.iter_mut().for_each(|next| next.link = link);
        }
    }
}
