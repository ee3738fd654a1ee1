//! Plays cutscenes to the whole room, one at a time, and counts the votes to skip them.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

use gavel_protocol::{
    BlockerKind, Cause, CutsceneId, CutsceneView, Ending, MatchStage, PlayerId, Shot, StoryEvent,
    Tick, to_metres, to_units,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Answer, refuse};
use crate::{
    Game, World,
    character::Instigator,
    defs::{CutsceneDef, Outcome, Quorum},
};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Cutscenes {
    playing: Option<Playing>,
    /// Each at most once, with whoever set it off.
    queue: VecDeque<(String, Option<Instigator>)>,
    played: BTreeSet<String>,
}

impl Cutscenes {
    pub fn is_idle(&self) -> bool {
        self.playing.is_none() && self.queue.is_empty()
    }
}

#[derive(Serialize, Deserialize)]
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
        self.state.scenes.cutscenes.playing.as_ref().map(|it| &it.view)
    }

    /// Where the room watches that from, if its shot has a camera.
    pub fn camera(&self) -> Option<Vec3> {
        Some(to_metres(self.state.scenes.cutscenes.playing.as_ref()?.shot.camera?.0))
    }

    pub(super) fn queue_cutscene(&mut self, id: CutsceneId, by: Option<Instigator>) {
        let cutscenes = &self.game.secrets.story.cutscenes;
        let (Some(def), name) = (cutscenes.get(id), cutscenes.name(id)) else { return };
        let Cutscenes { playing, queue, played } = &mut self.state.scenes.cutscenes;
        let is_due = playing.as_ref().is_some_and(|it| it.view.cutscene == name)
            || queue.iter().any(|(queued, _)| queued == name);
        if !is_due && (played.insert(name.to_owned()) || !def.once) {
            queue.push_back((name.to_owned(), by));
        }
    }

    pub(super) fn vote_to_skip(&mut self, player: PlayerId) -> Answer {
        let Some(playing) = &mut self.state.scenes.cutscenes.playing else {
            return refuse(BlockerKind::NoEffect, "a room that is watching no cutscene");
        };
        if !playing.view.skippable {
            return refuse(BlockerKind::Unavailable, "skipping this cutscene");
        }
        if !playing.voters.insert(player) {
            return refuse(BlockerKind::NoEffect, "one who has voted");
        }
        self.emit_to(player, StoryEvent::Voted);
        Ok(())
    }

    pub(super) fn has_voted(&self, player: PlayerId) -> bool {
        self.state.scenes.cutscenes.playing.as_ref().is_some_and(|it| it.voters.contains(&player))
    }

    pub(super) fn run_cutscene(&mut self) {
        let game = Arc::clone(&self.game);
        if let Some(mut playing) = self.state.scenes.cutscenes.playing.take() {
            let def = cutscene_named(&playing.view.cutscene, &game);
            let def = def.filter(|_| self.is_under_way());
            match def.map_or(Some(Ending::Interrupted), |def| self.roll(&mut playing, def)) {
                Some(ending) => self.end_cutscene(playing, def, ending),
                None => return self.state.scenes.cutscenes.playing = Some(playing),
            }
        }
        while let Some((name, by)) = self.state.scenes.cutscenes.queue.pop_front() {
            if let Some(def) = cutscene_named(&name, &game).filter(|_| self.is_under_way()) {
                return self.begin_cutscene(name, def, by);
            }
        }
    }

    fn begin_cutscene(&mut self, name: String, def: &CutsceneDef, by: Option<Instigator>) {
        let (now, length) = (self.state.tick, def.shots.iter().map(|shot| shot.ticks).sum());
        let (mut view, mut shot) = (CutsceneView::default(), Shot::default());
        (view.cutscene, view.skippable) = (name, def.skip != Quorum::Never);
        (view.began_at, view.ends_at, shot.ends_at) = (now, now.after(length), now);
        self.set_phase(def.phase);
        self.move_time_limit(|at| at.after(length));
        self.broadcast(StoryEvent::Cutscene(view.clone()));
        let mut playing = Playing { view, by, shot, voters: BTreeSet::new(), count: None };
        self.roll(&mut playing, def);
        self.state.scenes.cutscenes.playing = Some(playing);
    }

    /// After a reload: the shot is cut to its new length, and the rest is timed anew.
    pub(super) fn migrate_cutscene(&mut self) {
        let Some(Playing { view, shot, count, .. }) = &mut self.state.scenes.cutscenes.playing
        else {
            return;
        };
        let Some(def) = cutscene_named(&view.cutscene, &self.game) else { return };
        let now = self.state.tick;
        let mut lengths =
            def.shots.iter().skip(usize::from(shot.number.saturating_sub(1))).map(|it| it.ticks);
        shot.ends_at = now.at_most(Some(shot.ends_at), lengths.next().unwrap_or(0));
        let (was_left, left) =
            (now.until(view.ends_at), now.until(shot.ends_at) + lengths.sum::<u32>());
        (view.ends_at, view.skippable, *count) = (now.after(left), def.skip != Quorum::Never, None);
        self.move_time_limit(|at| at.after(left).before(was_left));
    }

    /// Counts the votes, and begins the next shot if it is due. Tells if the cutscene is over.
    fn roll(&mut self, playing: &mut Playing, def: &CutsceneDef) -> Option<Ending> {
        // The dead hold no state, so the gate gives them no vote.
        let is_voter = |player: PlayerId| {
            self.character(player).is_some_and(|it| it.is_alive())
                && self.info(player).is_some_and(|it| !it.away)
        };
        playing.voters.retain(|&player| is_voter(player));
        let needed = def.skip.of(self.active_players().filter(|it| is_voter(it.id)).count());
        let count = needed.map(|needed| (playing.voters.len() as u32, needed as u32));
        if let Some((votes, needed)) = count {
            if std::mem::replace(&mut playing.count, count) != count {
                self.broadcast(StoryEvent::Votes { votes, needed });
            }
            if votes >= needed {
                return Some(Ending::Skipped);
            }
        }
        let (now, shot) = (self.state.tick, &mut playing.shot);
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
        self.broadcast(StoryEvent::Shot(shot.clone()));
        self.apply_scene_outcomes(playing.by, &next.outcomes);
        None
    }

    /// The shots that were skipped still have their outcomes, so that a skip breaks no story.
    fn end_cutscene(&mut self, playing: Playing, def: Option<&CutsceneDef>, ending: Ending) {
        let Playing { view, by, shot, .. } = playing;
        for unseen in def.iter().flat_map(|def| &def.shots).skip(shot.number.into()) {
            self.apply_scene_outcomes(by, &unseen.outcomes);
        }
        let unspent = self.state.tick.until(view.ends_at);
        self.move_time_limit(|at| at.before(unspent));
        if !self.is_decided() {
            self.set_phase(self.game.secrets.mode.phase(self.state.status.stage));
        }
        self.broadcast(StoryEvent::CutsceneEnded { cutscene: view.cutscene, ending });
        if let Some(def) = def {
            self.apply_scene_outcomes(by, &def.outcomes);
        }
    }

    fn apply_scene_outcomes(&mut self, by: Option<Instigator>, outcomes: &[Outcome]) {
        let player = by.and_then(|it| it.actor.player);
        self.on_behalf_of(by, |world| world.apply_to_pawn(player, outcomes, Cause::Story));
    }

    /// Watching costs none of the match's time.
    fn move_time_limit(&mut self, change: impl FnOnce(Tick) -> Tick) {
        let status = &mut self.state.status;
        if status.stage == MatchStage::Play {
            status.ends_at = status.ends_at.map(change);
            self.scratch.status_changed = true;
        }
    }

    pub(super) fn recap_cutscene(&self) -> impl Iterator<Item = StoryEvent> {
        self.state.scenes.cutscenes.playing.iter().flat_map(|it| {
            let votes = it.count.map(|(votes, needed)| StoryEvent::Votes { votes, needed });
            let scene = [StoryEvent::Cutscene(it.view.clone()), StoryEvent::Shot(it.shot.clone())];
            scene.into_iter().chain(votes)
        })
    }
}
