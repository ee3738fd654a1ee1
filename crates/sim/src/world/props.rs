//! Sets props going, and acts on what they meet and reach.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{
    Actor, Blocker, BlockerKind, Cause, Event, Playback, PlayerId, PropId, Refusal, Segment, Tick,
    Waypoint,
};
use serde::{Deserialize, Serialize};

use super::{Audience, World};
use crate::{
    Space,
    character::Instigator,
    defs::{Blocked, Outcome, Play, Reaction, Verb},
};

/// The most actions that may follow from one cause, each started as the one before arrives.
const MAX_CHAIN: u8 = 32;
/// An action that has taken this long begins a new chain.
const CHAIN_SECONDS: f32 = 0.5;
/// How long a prop that waits for a body stands before it tries again.
const RETRY_SECONDS: f32 = 0.5;

/// What only the server knows of props.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Runs {
    pub latest: BTreeMap<PropId, Run>,
    /// While an arrival's outcomes are brought about: its place in its chain.
    link: u8,
    /// Who has shot which prop in this tick, so that pellets count once.
    shots: Vec<(PropId, Actor)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Run {
    pub play: Play,
    pub by: Option<Instigator>,
    link: u8,
    /// Where it was or was going before, and how far it had yet to go.
    back: Segment,
}

fn way_back(here: Waypoint) -> Segment {
    Segment { travel: here.segment.travel.saturating_sub(here.into as u32), ..here.segment }
}

impl World {
    /// The level and the props, as of the tick last stepped.
    pub fn space(&self) -> Space<'_> {
        self.state.room_state.space(&self.game.rules, self.state.tick)
    }

    /// The same, as `who` saw it with a view that was `age` ticks old.
    pub(super) fn space_seen_by(&self, who: Instigator, age: f32) -> Space<'_> {
        let viewer = self.character_of(who.actor);
        viewer.map_or(self.space(), |it| self.space().as_seen(it.position(), age))
    }

    /// The player who set a prop on its latest course, unless a body has since blocked it.
    pub fn prop_user(&self, prop: PropId) -> Option<PlayerId> {
        self.state.room_state.playback(prop).filter(|it| !it.blocked)?;
        self.state.prop_runs.latest.get(&prop)?.by?.actor.player
    }

    /// Starts what plays from the beginning of a match.
    pub(super) fn start_props(&mut self) {
        self.state.prop_runs = Runs::default();
        for (prop, def) in Arc::clone(&self.game).rules.props.iter() {
            if let Some(play) = def.mechanism.autoplay {
                self.play_prop(prop, play, None);
            }
        }
    }

    pub(super) fn play_prop(&mut self, prop: PropId, play: Play, by: Option<Actor>) {
        let by = self.instigator_of(by);
        let (state, rules) = (&mut self.state, &self.game.rules);
        let link = state.prop_runs.link + 1;
        if link > MAX_CHAIN {
            state.tally.limits_reached += 1;
            return;
        }
        let here = state.room_state.waypoint(prop, state.tick, 0.0, rules);
        let is_under_way = state.prop_runs.latest.get(&prop).is_some_and(|it| it.play == play)
            && state.room_state.playback(prop).is_some_and(|it| {
                it.repeat.is_some() || (here.index == 0 && here.is_travelling() && !it.blocked)
            });
        if !is_under_way
            && let Some(playback) = state.room_state.plan(prop, play, state.tick, rules)
        {
            state.prop_runs.latest.insert(prop, Run { play, by, link, back: way_back(here) });
            self.set_course(prop, playback);
        }
    }

    pub(super) fn set_course(&mut self, prop: PropId, playback: Playback) {
        self.change_room_state(Event::PropPlayed { prop, playback: Box::new(playback) });
    }

    /// Brings about the outcomes of the states that props reach on this tick.
    pub(super) fn run_props(&mut self) {
        let game = Arc::clone(&self.game);
        let with_run =
            |(prop, state)| (prop, state, self.state.prop_runs.latest.get(&prop).copied());
        let arrivals: Vec<_> =
            self.state.room_state.arrivals(self.state.tick).map(with_run).collect();
        for (prop, state, run) in arrivals {
            let Some(def) = game.rules.props.get(prop).and_then(|it| it.state(state)) else {
                continue;
            };
            // Clients work it out for themselves.
            self.emit(Audience::NOBODY, Event::PropReached { prop, state });
            // Actions that take their time may set each other off for ever, as a timer does.
            let began = self.state.room_state.playback(prop).map(|it| it.since);
            let took = began.map_or(0, |began| self.state.tick.since(began));
            let is_hasty = took < game.rules.tick_rate.ticks(CHAIN_SECONDS) as i32;
            self.state.prop_runs.link = run.filter(|_| is_hasty).map_or(0, |it| it.link);
            let by = run.and_then(|it| it.by);
            self.on_behalf_of(by, |it| {
                it.apply_prop_outcomes(prop, &def.outcomes, by.map(|by| by.actor))
            });
        }
        self.state.prop_runs.link = 0;
        self.state.prop_runs.shots.clear();
    }

    /// What is owed to a life that is over still changes the room.
    fn apply_prop_outcomes(&mut self, prop: PropId, outcomes: &[Outcome], who: Option<Actor>) {
        let who = who.filter(|&who| self.record_in_life(who).is_some());
        self.apply_outcomes(outcomes, who, Cause::Prop(prop));
    }

    /// `held` is the place of the held use that has been completed; none for an instant use.
    pub(super) fn use_prop(
        &mut self,
        who: Actor,
        prop: PropId,
        held: Option<usize>,
    ) -> Result<(), Vec<Blocker>> {
        let game = Arc::clone(&self.game);
        let (def, name) = (&game.rules.props[prop], game.rules.props.name(prop));
        let (index, chosen) = def.choose_use(name, held.is_some(), self.facts(Some(who)))?;
        if held.is_some_and(|held| held != index) {
            return Err(vec![Blocker::new(BlockerKind::NoEffect, name)]);
        }
        if let Some(record) = self.state.records.get_mut(&who.into()).filter(|_| held.is_none()) {
            let (action, now) = (Verb::Interact.id(), self.state.tick);
            if let Some(blocker) = record.recharges.wait(action, now, &game.rules) {
                return Err(vec![blocker]);
            }
            record.recharges.spend(action, now, &game.rules);
        }
        self.emit(Audience::owner(who), Event::PropUsed { who, prop });
        self.apply_prop_outcomes(prop, &chosen.outcomes, Some(who));
        Ok(())
    }

    pub(super) fn finish_hold(&mut self, who: Actor, prop: PropId, index: usize) {
        if let Err(blockers) = self.use_prop(who, prop, Some(index)) {
            let refusal = Refusal::new(Verb::Hold.name(), blockers);
            self.emit(Audience::owner(who), Event::Refused { intent: None, refusal });
        }
    }

    /// The character's step has already moved it, if the touch does that.
    pub(super) fn touch_prop(&mut self, who: Actor, prop: PropId, index: usize) {
        let game = Arc::clone(&self.game);
        let chosen = self.reaction(who, prop, &game.rules.props[prop].reactions.touch);
        if let Some((_, touch)) = chosen.filter(|(chosen, _)| *chosen == index) {
            let rest: Vec<_> =
                touch.outcomes.iter().filter(|it| !it.moves_at_once()).cloned().collect();
            self.apply_prop_outcomes(prop, &rest, Some(who));
        }
    }

    pub(super) fn shoot_prop(&mut self, who: Actor, prop: PropId) {
        let game = Arc::clone(&self.game);
        if let Some((_, shot)) = self.reaction(who, prop, &game.rules.props[prop].reactions.shot)
            && !self.state.prop_runs.shots.contains(&(prop, who))
        {
            self.state.prop_runs.shots.push((prop, who));
            self.apply_prop_outcomes(prop, &shot.outcomes, Some(who));
        }
    }

    fn reaction<'r>(
        &self,
        who: Actor,
        prop: PropId,
        all: &'r [Reaction],
    ) -> Option<(usize, &'r Reaction)> {
        let (def, facts) = (&self.game.rules.props[prop], self.facts(Some(who)));
        Reaction::choose(all, facts)
            .filter(|(_, it)| def.requires.are_met(facts) && it.requires.are_met(facts))
    }

    /// A prop moved into a body on the tick `at` of that body's own clock.
    pub(super) fn block_prop(&mut self, who: Instigator, prop: PropId, at: Tick) {
        let (game, now, free) = (Arc::clone(&self.game), self.state.tick, at.before(1));
        let (rules, mechanism) = (&game.rules, &game.rules.props[prop].mechanism);
        if !self.record_in_life(who.actor).is_some_and(|it| it.character.has_health(rules)) {
            return;
        }
        let room_state = &self.state.room_state;
        // A late command may tell of a course that the prop has already left.
        let is_current = room_state.playback(prop).is_some_and(|it| free.has_reached(it.since));
        let pause = || room_state.plan_pause(prop, free, now, rules.tick_rate.ticks(RETRY_SECONDS));
        // Nobody can step aside in a cutscene.
        let is_safe = rules.damage.safe_phases.contains(self.state.status.phase);
        let playback = match mechanism.blocked {
            Blocked::Crush if !is_safe => {
                self.apply_prop_outcomes(prop, &mechanism.on_blocked, Some(who.actor));
                return self.kill(who, Cause::Prop(prop));
            }
            _ if !is_current => return,
            Blocked::Wait | Blocked::Crush => pause(),
            Blocked::Reverse => {
                let reversal = self.state.prop_runs.latest.get_mut(&prop).and_then(|run| {
                    let reversal = room_state.plan_reversal(prop, free, now, run.back)?;
                    run.back = way_back(room_state.waypoint(prop, at, 0.0, rules));
                    Some(reversal)
                });
                reversal.or_else(pause)
            }
        };
        if let Some(playback) = playback {
            self.set_course(prop, playback);
        }
        self.apply_prop_outcomes(prop, &mechanism.on_blocked, Some(who.actor));
    }
}
