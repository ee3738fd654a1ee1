//! Sets props going, and acts on what they meet and reach.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{
    Actor, BlockerKind, Cause, Event, Intent, Playback, PlayerId, PropId, PropStateId, Refusal,
    Segment, Tick, Waypoint,
};
use serde::{Deserialize, Serialize};

use crate::{
    Hook, Match,
    character::{Instigator, Verdict, only, refuse},
    defs::{Blocked, Outcome, Play, Reaction, Verb},
    features::props::mechanism::{Course, Mark},
    world::{Audience, Listener, World},
};

/// The most actions that may follow from one cause, each started as the one before arrives.
const MAX_CHAIN: u8 = 32;
/// An action that has taken this long begins a new chain.
const CHAIN_SECONDS: f32 = 0.5;
/// How long a prop that waits for a body stands before it tries again.
const RETRY_SECONDS: f32 = 0.5;

/// What only the server knows of props.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub(super) latest: BTreeMap<PropId, Run>,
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
    /// The player who set a prop on its latest course, unless a body has since blocked it.
    pub fn prop_user(&self, prop: PropId) -> Option<PlayerId> {
        self.room_state().playback(prop).filter(|it| !it.blocked)?;
        self.features().props.latest.get(&prop)?.by?.actor.player
    }
}

impl Match<'_> {
    /// Has a prop go to one of its states.
    pub fn play_prop(&mut self, prop: PropId, state: PropStateId) {
        if self.rules().props.get(prop).is_some_and(|it| it.state(state).is_some()) {
            play_prop(self.world, prop, Play(Course::To(Mark::State(state))), None);
        }
    }
}

/// Starts what plays from the beginning of a match.
pub(crate) fn start_props(world: &mut World) {
    for (prop, def) in Arc::clone(&world.game).rules.props.iter() {
        if let Some(play) = def.mechanism.autoplay {
            play_prop(world, prop, play, None);
        }
    }
}

pub(crate) fn play_prop(world: &mut World, prop: PropId, play: Play, by: Option<Actor>) {
    let by = world.instigator_of(by);
    let (room, now, rules) = (world.room_state(), world.tick(), &world.game.rules);
    let link = world.features().props.link + 1;
    if link > MAX_CHAIN {
        return world.note_limit(1);
    }
    let here = room.waypoint(prop, now, 0.0, rules);
    let is_under_way = world.features().props.latest.get(&prop).is_some_and(|it| it.play == play)
        && room.playback(prop).is_some_and(|it| {
            it.repeat.is_some() || (here.index == 0 && here.is_travelling() && !it.blocked)
        });
    if !is_under_way && let Some(playback) = room.plan(prop, play, now, rules) {
        let run = Run { play, by, link, back: way_back(here) };
        world.features_mut().props.latest.insert(prop, run);
        set_course(world, prop, playback);
    }
}

pub(crate) fn set_course(world: &mut World, prop: PropId, playback: Playback) {
    world.change_room_state(Event::PropPlayed { prop, playback: Box::new(playback) });
}

/// Brings about the outcomes of the states that props reach on this tick.
pub(crate) fn step(world: &mut World) {
    let game = Arc::clone(&world.game);
    let with_run = |(prop, state)| (prop, state, world.features().props.latest.get(&prop).copied());
    let arrivals: Vec<_> = world.room_state().arrivals(world.tick()).map(with_run).collect();
    for (prop, state, run) in arrivals {
        let Some(def) = game.rules.props.get(prop).and_then(|it| it.state(state)) else {
            continue;
        };
        // Clients work it out for themselves.
        world.emit(Audience::NOBODY, Event::PropReached { prop, state });
        // Actions that take their time may set each other off for ever, as a timer does.
        let began = world.room_state().playback(prop).map(|it| it.since);
        let took = began.map_or(0, |began| world.tick().since(began));
        let is_hasty = took < game.rules.tick_rate.ticks(CHAIN_SECONDS) as i32;
        world.features_mut().props.link = run.filter(|_| is_hasty).map_or(0, |it| it.link);
        let by = run.and_then(|it| it.by);
        world.on_behalf_of(by, |it| {
            apply_prop_outcomes(it, prop, &def.outcomes, by.map(|by| by.actor))
        });
    }
    world.features_mut().props.link = 0;
    world.features_mut().props.shots.clear();
}

/// What is owed to a life that is over still changes the room.
fn apply_prop_outcomes(world: &mut World, prop: PropId, outcomes: &[Outcome], who: Option<Actor>) {
    let who = who.filter(|&who| world.record_in_life(who).is_some());
    world.apply_outcomes(outcomes, who, Cause::Prop(prop));
}

pub(crate) fn interact(world: &mut World, who: Actor, intent: Intent) -> Verdict {
    use_prop(world, who, PropId(intent.subject), None)
}

/// `held` is the place of the held use that has been completed; none for an instant use.
fn use_prop(world: &mut World, who: Actor, prop: PropId, held: Option<usize>) -> Verdict {
    let game = Arc::clone(&world.game);
    let (def, name) = (&game.rules.props[prop], game.rules.props.name(prop));
    let (index, chosen) = def.choose_use(name, held.is_some(), world.facts(Some(who)))?;
    if held.is_some_and(|held| held != index) {
        return refuse(BlockerKind::NoEffect, name);
    }
    if held.is_none() {
        only(world.spend_charge(who, Verb::Interact.id()))?;
    }
    if let Some(player) = who.player {
        only(world.ask(Listener::Mode, &Hook::Interact(player, name.to_owned())).verdict())?;
    }
    world.emit(Audience::owner(who), Event::PropUsed { who, prop });
    apply_prop_outcomes(world, prop, &chosen.outcomes, Some(who));
    Ok(())
}

pub(crate) fn finish_hold(world: &mut World, who: Actor, prop: PropId, index: usize) {
    if let Err(blockers) = use_prop(world, who, prop, Some(index)) {
        let refusal = Refusal::new(Verb::Hold.name(), blockers);
        world.emit(Audience::owner(who), Event::Refused { intent: None, refusal });
    }
}

/// The character's step has already moved it, if the touch does that.
pub(crate) fn touch_prop(world: &mut World, who: Actor, prop: PropId, index: usize) {
    let game = Arc::clone(&world.game);
    let chosen = reaction(world, who, prop, &game.rules.props[prop].reactions.touch);
    if let Some((_, touch)) = chosen.filter(|(chosen, _)| *chosen == index) {
        let rest: Vec<_> = touch
            .outcomes
            .iter()
            .filter(|it| !it.moves_at_once(&touch.outcomes))
            .cloned()
            .collect();
        apply_prop_outcomes(world, prop, &rest, Some(who));
    }
}

pub(crate) fn shoot_prop(world: &mut World, who: Actor, prop: PropId) {
    let game = Arc::clone(&world.game);
    if let Some((_, shot)) = reaction(world, who, prop, &game.rules.props[prop].reactions.shot)
        && !world.features().props.shots.contains(&(prop, who))
    {
        world.features_mut().props.shots.push((prop, who));
        apply_prop_outcomes(world, prop, &shot.outcomes, Some(who));
    }
}

pub(super) fn reaction<'r>(
    world: &World,
    who: Actor,
    prop: PropId,
    all: &'r [Reaction],
) -> Option<(usize, &'r Reaction)> {
    let (def, facts) = (&world.game.rules.props[prop], world.facts(Some(who)));
    Reaction::choose(all, facts)
        .filter(|(_, it)| def.requires.are_met(facts) && it.requires.are_met(facts))
}

/// A prop moved into a body on the tick `at` of that body's own clock.
pub(crate) fn block_prop(world: &mut World, who: Instigator, prop: PropId, at: Tick) {
    let (game, now, free) = (Arc::clone(&world.game), world.tick(), at.before(1));
    let (rules, mechanism) = (&game.rules, &game.rules.props[prop].mechanism);
    if !world.record_in_life(who.actor).is_some_and(|it| it.character.has_health(rules)) {
        return;
    }
    let room_state = world.room_state();
    // A late command may tell of a course that the prop has already left.
    let is_current = room_state.playback(prop).is_some_and(|it| free.has_reached(it.since));
    let pause = || room_state.plan_pause(prop, free, now, rules.tick_rate.ticks(RETRY_SECONDS));
    // Nobody can step aside in a cutscene.
    let is_safe = rules.damage.safe_phases.contains(world.status().phase);
    let playback = match mechanism.blocked {
        Blocked::Crush if !is_safe => {
            apply_prop_outcomes(world, prop, &mechanism.on_blocked, Some(who.actor));
            return world.kill(who, Cause::Prop(prop));
        }
        _ if !is_current => return,
        Blocked::Wait | Blocked::Crush => pause(),
        Blocked::Reverse => {
            let back = world.features().props.latest.get(&prop).map(|run| run.back);
            let reversal = back.and_then(|back| room_state.plan_reversal(prop, free, now, back));
            let back =
                reversal.as_ref().map(|_| way_back(room_state.waypoint(prop, at, 0.0, rules)));
            let playback = reversal.or_else(pause);
            let run = world.features_mut().props.latest.get_mut(&prop);
            run.zip(back).into_iter().for_each(|(run, back)| run.back = back);
            playback
        }
    };
    if let Some(playback) = playback {
        set_course(world, prop, playback);
    }
    apply_prop_outcomes(world, prop, &mechanism.on_blocked, Some(who.actor));
}
