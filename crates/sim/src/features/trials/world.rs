//! Trials: one player against a goal, a clock, or both.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{
    Cause, Ending, Intent, PlayerId, StoryEvent, Tick, TrialId, TrialView, to_units,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    Game, World,
    character::Verdict,
    defs::{TrialDef, Verb},
    features::story,
};

/// The most trials in a row that end as they begin, each set off by the one before.
const MAX_CHAIN: u8 = 32;

pub(crate) type State = BTreeMap<PlayerId, Attempt>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Attempt {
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

fn players(world: &World) -> Vec<PlayerId> {
    world.features().trials.keys().copied().collect()
}

pub(crate) fn step(world: &mut World) {
    for player in players(world) {
        run_trial(world, player, story::is_refresh_due(world));
    }
}

pub(crate) fn migrate(world: &mut World) {
    players(world).into_iter().for_each(|player| migrate_trial(world, player));
}

impl World {
    /// The trial that the player is in.
    pub fn trial(&self, player: PlayerId) -> Option<&TrialView> {
        Some(&self.features().trials.get(&player)?.shown)
    }
}

/// Does nothing to the dead, or to one who is in a trial already.
pub(crate) fn begin_trial(world: &mut World, player: PlayerId, trial: TrialId) {
    let game = Arc::clone(&world.game);
    let trials = &game.secrets.story.trials;
    let is_free = world.is_under_way()
        && world.trial(player).is_none()
        && world.character(player).is_some_and(|it| it.is_alive());
    let Some(def) = trials.get(trial).filter(|_| is_free) else { return };
    story::join(world, player, Verb::LeaveTrial);
    let ends_at = def.time_limit.map(|ticks| world.tick().after(ticks));
    show_trial(world, player, trials.name(trial), def, ends_at);
}

/// Tells the player of a trial, unless it knows of it just as it is.
fn show_trial(
    world: &mut World,
    player: PlayerId,
    name: &str,
    def: &TrialDef,
    ends_at: Option<Tick>,
) {
    let mut shown = TrialView::default();
    (shown.trial, shown.name, shown.text) = (name.into(), def.name.clone(), def.text.clone());
    shown.ends_at = ends_at;
    shown.place = def.place.map(|(at, radius)| (to_units(at), to_units(Vec3::X * radius).x));
    shown.unmet = def.goal.blockers(story::facts_of(world, player)).collect();
    if world.trial(player) != Some(&shown) {
        story::emit_to(world, player, StoryEvent::Trial(shown.clone()));
        let first = Attempt { shown: shown.clone(), ends_at, began_at: world.tick(), link: 0 };
        world.features_mut().trials.entry(player).or_insert(first).shown = shown;
    }
}

/// After a reload: leaves it no longer than its new time limit, and shows it as it now is.
fn migrate_trial(world: &mut World, player: PlayerId) {
    let (game, now) = (Arc::clone(&world.game), world.tick());
    let Some(attempt) = world.features_mut().trials.get_mut(&player) else { return };
    let name = attempt.shown.trial.clone();
    let Some(def) = trial_named(&name, &game) else { return };
    let ends_at = def.time_limit.map(|ticks| now.at_most(attempt.ends_at, ticks));
    attempt.ends_at = ends_at;
    show_trial(world, player, &name, def, ends_at);
}

fn run_trial(world: &mut World, player: PlayerId, refresh: bool) {
    let is_paused = world.cutscene().is_some();
    let Some(attempt) = world.features_mut().trials.get_mut(&player) else { return };
    attempt.ends_at = attempt.ends_at.map(|at| at.after(is_paused.into()));
    let (name, ends_at) = (attempt.shown.trial.clone(), attempt.ends_at);
    let game = Arc::clone(&world.game);
    let Some(def) = trial_named(&name, &game).filter(|_| world.is_under_way()) else {
        return end_trial(world, player, Ending::Interrupted);
    };
    match judge_trial(world, player, def, ends_at) {
        Some(ending) => end_trial(world, player, ending),
        None if refresh && !is_paused => show_trial(world, player, &name, def, ends_at),
        None => {}
    }
}

fn judge_trial(
    world: &World,
    player: PlayerId,
    def: &TrialDef,
    until: Option<Tick>,
) -> Option<Ending> {
    let Some(character) = world.character(player) else { return Some(Ending::Left) };
    let facts = story::facts_of(world, player);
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

pub(crate) fn leave(world: &mut World, player: PlayerId, _: Intent) -> Verdict {
    end_trial(world, player, Ending::Left);
    Ok(())
}

/// Every ending but success is failure, so that giving up dodges nothing.
fn end_trial(world: &mut World, player: PlayerId, ending: Ending) {
    let Some(attempt) = world.features_mut().trials.remove(&player) else { return };
    let Attempt { shown, began_at, link, .. } = attempt;
    let link = if world.tick().since(began_at) <= 1 { link + 1 } else { 0 };
    let game = Arc::clone(&world.game);
    let def = trial_named(&shown.trial, &game).filter(|_| world.is_under_way());
    story::leave(world, player, Verb::LeaveTrial);
    story::emit_to(world, player, StoryEvent::TrialEnded { trial: shown.trial, ending });
    if link >= MAX_CHAIN {
        world.note_limit(1);
    } else if let Some(def) = def {
        let outcomes = if ending == Ending::Completed { &def.success } else { &def.failure };
        story::apply_to_pawn(world, Some(player), outcomes, Cause::Story);
        world.features_mut().trials.get_mut(&player).into_iter().for_each(|next| next.link = link);
    }
}
