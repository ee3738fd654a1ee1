//! Plays cutscenes to the whole room, one at a time, and counts the votes to skip them.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

use gavel_protocol::{
    Actor, BlockerKind, Cause, CutsceneId, CutsceneView, Ending, Intent, PlayerId, Shot,
    StoryEvent, to_metres, to_units,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    Game, World,
    character::{Instigator, Verdict, refuse},
    defs::{CutsceneDef, Outcome, Quorum},
    features::story,
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    playing: Option<Playing>,
    /// Each at most once, with whoever set it off.
    queue: VecDeque<(String, Option<Instigator>)>,
    played: BTreeSet<String>,
}

/// Whether one is playing, or waits its turn. The match's outcome and the idle timer then wait.
pub(crate) fn is_due(world: &World) -> bool {
    let state = &world.features().cutscenes;
    state.playing.is_some() || !state.queue.is_empty()
}

#[derive(Clone, Serialize, Deserialize)]
struct Playing {
    view: CutsceneView,
    by: Option<Instigator>,
    /// Its number is how many shots have begun.
    shot: Shot,
    voters: BTreeSet<PlayerId>,
    /// The votes and the number needed, as last told.
    count: Option<(u32, u32)>,
}

fn cutscene_named<'g>(name: &str, game: &'g Game) -> Option<&'g CutsceneDef> {
    let cutscenes = &game.secrets.story.cutscenes;
    cutscenes.get(cutscenes.id(name)?)
}

impl World {
    /// The cutscene that the room is watching.
    pub fn cutscene(&self) -> Option<&CutsceneView> {
        self.features().cutscenes.playing.as_ref().map(|it| &it.view)
    }

    /// Where the room watches that from, if its shot has a camera.
    pub fn camera(&self) -> Option<Vec3> {
        Some(to_metres(self.features().cutscenes.playing.as_ref()?.shot.camera?.0))
    }
}

pub(crate) fn queue_cutscene(world: &mut World, id: CutsceneId, on: Option<Actor>) {
    if !world.is_under_way() {
        return;
    }
    let (game, by) =
        (Arc::clone(&world.game), world.instigator_of(on).filter(|it| it.actor.player.is_some()));
    let cutscenes = &game.secrets.story.cutscenes;
    let (Some(def), name) = (cutscenes.get(id), cutscenes.name(id)) else { return };
    let State { playing, queue, played } = &mut world.features_mut().cutscenes;
    let is_due = playing.as_ref().is_some_and(|it| it.view.cutscene == name)
        || queue.iter().any(|(queued, _)| queued == name);
    if !is_due && (played.insert(name.to_owned()) || !def.once) {
        queue.push_back((name.to_owned(), by));
    }
}

pub(crate) fn vote_to_skip(world: &mut World, player: PlayerId, _: Intent) -> Verdict {
    let Some(playing) = &mut world.features_mut().cutscenes.playing else {
        return refuse(BlockerKind::NoEffect, "a room that is watching no cutscene");
    };
    if !playing.view.skippable {
        return refuse(BlockerKind::Unavailable, "skipping this cutscene");
    }
    if !playing.voters.insert(player) {
        return refuse(BlockerKind::NoEffect, "one who has voted");
    }
    story::emit_to(world, player, StoryEvent::Voted);
    Ok(())
}

pub(crate) fn step(world: &mut World) {
    if !is_due(world) {
        return;
    }
    let game = Arc::clone(&world.game);
    if let Some(mut playing) = world.features_mut().cutscenes.playing.take() {
        let def = cutscene_named(&playing.view.cutscene, &game);
        let def = def.filter(|_| world.is_under_way());
        match def.map_or(Some(Ending::Interrupted), |def| roll(world, &mut playing, def)) {
            Some(ending) => end_cutscene(world, playing, def, ending),
            None => return world.features_mut().cutscenes.playing = Some(playing),
        }
    }
    while let Some((name, by)) = world.features_mut().cutscenes.queue.pop_front() {
        if let Some(def) = cutscene_named(&name, &game).filter(|_| world.is_under_way()) {
            return begin_cutscene(world, name, def, by);
        }
    }
}

fn begin_cutscene(world: &mut World, name: String, def: &CutsceneDef, by: Option<Instigator>) {
    let (now, length) = (world.tick(), def.shots.iter().map(|shot| shot.ticks).sum());
    let (mut view, mut shot) = (CutsceneView::default(), Shot::default());
    (view.cutscene, view.skippable) = (name, def.skip != Quorum::Never);
    (view.began_at, view.ends_at, shot.ends_at) = (now, now.after(length), now);
    world.set_phase(def.phase);
    world.move_time_limit(|at| at.after(length));
    story::broadcast(world, StoryEvent::Cutscene(view.clone()));
    let mut playing = Playing { view, by, shot, voters: BTreeSet::new(), count: None };
    roll(world, &mut playing, def);
    world.features_mut().cutscenes.playing = Some(playing);
}

/// After a reload: the shot is cut to its new length, and the rest is timed anew.
pub(crate) fn migrate_cutscene(world: &mut World) {
    let (game, now) = (Arc::clone(&world.game), world.tick());
    let Some(Playing { view, shot, count, .. }) = &mut world.features_mut().cutscenes.playing
    else {
        return;
    };
    let Some(def) = cutscene_named(&view.cutscene, &game) else { return };
    let mut lengths =
        def.shots.iter().skip(usize::from(shot.number.saturating_sub(1))).map(|it| it.ticks);
    shot.ends_at = now.at_most(Some(shot.ends_at), lengths.next().unwrap_or(0));
    let (was_left, left) =
        (now.until(view.ends_at), now.until(shot.ends_at) + lengths.sum::<u32>());
    (view.ends_at, view.skippable, *count) = (now.after(left), def.skip != Quorum::Never, None);
    world.move_time_limit(|at| at.after(left).before(was_left));
}

/// Counts the votes, and begins the next shot if it is due. Tells if the cutscene is over.
fn roll(world: &mut World, playing: &mut Playing, def: &CutsceneDef) -> Option<Ending> {
    // The dead hold no state, so the gate gives them no vote.
    let is_voter = |player: PlayerId| {
        world.character(player).is_some_and(|it| it.is_alive())
            && world.info(player).is_some_and(|it| !it.away)
    };
    playing.voters.retain(|&player| is_voter(player));
    let needed = def.skip.of(world.active_players().filter(|it| is_voter(it.id)).count());
    let count = needed.map(|needed| (playing.voters.len() as u32, needed as u32));
    if let Some((votes, needed)) = count {
        if std::mem::replace(&mut playing.count, count) != count {
            story::broadcast(world, StoryEvent::Votes { votes, needed });
        }
        if votes >= needed {
            return Some(Ending::Skipped);
        }
    }
    let (now, shot) = (world.tick(), &mut playing.shot);
    if !now.has_reached(shot.ends_at) {
        return None;
    }
    let Some(next) = def.shots.get(usize::from(shot.number)) else {
        return Some(Ending::Completed);
    };
    (shot.number, shot.began_at, shot.ends_at) = (shot.number + 1, now, now.after(next.ticks));
    (shot.speaker, shot.text) = (next.speaker.clone(), next.text.clone());
    shot.picture.clone_from(&next.picture);
    shot.camera = next.camera.map(|(at, look)| (to_units(at), to_units(look)));
    story::broadcast(world, StoryEvent::Shot(shot.clone()));
    apply_scene_outcomes(world, playing.by, &next.outcomes);
    None
}

/// The shots that were skipped still have their outcomes, so that a skip breaks no story.
fn end_cutscene(world: &mut World, playing: Playing, def: Option<&CutsceneDef>, ending: Ending) {
    let Playing { view, by, shot, .. } = playing;
    for unseen in def.iter().flat_map(|def| &def.shots).skip(shot.number.into()) {
        apply_scene_outcomes(world, by, &unseen.outcomes);
    }
    let unspent = world.tick().until(view.ends_at);
    world.move_time_limit(|at| at.before(unspent));
    if !world.is_decided() {
        world.set_phase(world.game.secrets.mode.phase(world.status().stage));
    }
    story::broadcast(world, StoryEvent::CutsceneEnded { cutscene: view.cutscene, ending });
    if let Some(def) = def {
        apply_scene_outcomes(world, by, &def.outcomes);
    }
}

fn apply_scene_outcomes(world: &mut World, by: Option<Instigator>, outcomes: &[Outcome]) {
    let player = by.and_then(|it| it.actor.player);
    world.on_behalf_of(by, |world| story::apply_to_pawn(world, player, outcomes, Cause::Story));
}

pub(crate) fn recap(world: &World, player: PlayerId) -> impl Iterator<Item = StoryEvent> {
    world.features().cutscenes.playing.iter().flat_map(move |it| {
        let votes = it.count.map(|(votes, needed)| StoryEvent::Votes { votes, needed });
        let scene = [StoryEvent::Cutscene(it.view.clone()), StoryEvent::Shot(it.shot.clone())];
        scene
            .into_iter()
            .chain(votes)
            .chain(it.voters.contains(&player).then_some(StoryEvent::Voted))
    })
}
