//! What a reload does to props. A course holds poses and times that were worked out from the old
//! definition, so it goes on only if the new one would give the same.

use std::sync::Arc;

use gavel_protocol::{Playback, PropId, PropStateId, Waypoint, wire};
use serde::{Serialize, de::DeserializeOwned};

use super::world::{play_prop, set_course};
use crate::{
    Renames,
    defs::{Base, Course, Keyframe, Mark, Play, PropDef},
    world::{Before, World},
};

/// One prop in both games.
struct Versions<'a> {
    old_id: PropId,
    old: &'a PropDef,
    new: &'a PropDef,
    renames: &'a Renames,
}

impl Versions<'_> {
    /// For what names the prop's own states.
    fn carry<T: Serialize + DeserializeOwned>(&self, part: T) -> Option<T> {
        self.renames.carry(&(self.old_id, part)).map(|(_, part)| part)
    }

    fn has_the_same_states(&self) -> bool {
        let (old, new) = (&self.old.mechanism, &self.new.mechanism);
        let is_kept = |id: PropStateId| {
            let Some((was, is)) = old.state(id).zip(self.carry(id).and_then(|it| new.state(it)))
            else {
                return false;
            };
            self.renames.carry(&was.base) == Some(is.base)
                && wire::encode(&(was.pose, was.pace)) == wire::encode(&(is.pose, is.pace))
        };
        self.old.states.iter().all(|(id, ())| is_kept(id))
            && wire::encode(&old.pace) == wire::encode(&new.pace)
    }

    /// Actions have no names once loaded, so one is known by where it goes. The flag tells whether
    /// its timing is the same too.
    fn successor(&self, play: Play) -> Option<(Play, bool)> {
        let Course::Action(index) = play.0 else { return Some((self.carry(play)?, true)) };
        let old = self.old.mechanism.actions.get(index)?;
        let old = self.carry(old.clone()).filter(|kept| kept.len() == old.len())?;
        let marks = |keys: &[Keyframe]| keys.iter().map(|key| key.to).collect::<Vec<_>>();
        let actions = self.new.mechanism.actions.iter().enumerate();
        let alike = actions.filter(|(_, keys)| marks(keys) == marks(&old));
        let ranked =
            alike.map(|(at, keys)| (wire::encode(keys) == wire::encode(&old), at == index, at));
        ranked.max().map(|(is_same, _, at)| (Play(Course::Action(at)), is_same))
    }
}

pub(crate) fn migrate_props(world: &mut World, before: &Before) {
    let (game, olds) = (Arc::clone(&world.game), &before.world.game.rules.props);
    for (prop, new) in game.rules.props.iter() {
        let old_id = olds.id(game.rules.props.name(prop));
        if let Some(old_id) = old_id {
            let versions = Versions { old_id, old: &olds[old_id], new, renames: &before.renames };
            migrate_prop(world, prop, &versions, before);
        }
        if let Some(play) = new.mechanism.autoplay
            && old_id.is_none_or(|id| olds[id].mechanism.autoplay.is_none())
        {
            play_prop(world, prop, play, None);
        }
    }
}

fn migrate_prop(world: &mut World, prop: PropId, it: &Versions, before: &Before) {
    let (now, room_state) = (world.tick(), before.world.room_state());
    let Some(course) = room_state.playback(it.old_id) else { return };
    let run = before.world.features().props.latest.get(&it.old_id);
    let successor = run.and_then(|run| it.successor(run.play));
    let runs = &mut world.features_mut().props.latest;
    if it.has_the_same_states() && (run.is_none() || matches!(successor, Some((_, true)))) {
        if let (Some(run), Some((play, _))) = (runs.get_mut(&prop), successor) {
            run.play = play;
        }
        return;
    }
    runs.remove(&prop);

    let here = room_state.waypoint(it.old_id, now, 0.0, &before.world.game.rules);
    let (mechanism, is_looping) = (&it.new.mechanism, course.repeat.is_some());
    let state = here.segment.state.and_then(|state| it.carry(state));
    let is_under_way = is_looping || here.is_travelling() || here.index + 1 < course.segments.len();
    let play = (successor.map(|(play, _)| play))
        .or(mechanism.autoplay.filter(|_| is_looping))
        .or(state.map(|state| Play(Course::To(Mark::State(state)))))
        .filter(|_| is_under_way);
    let (pose, state) = match state.and_then(|state| mechanism.state(state)) {
        Some(def) if def.base == Base::Zero && !here.is_travelling() => (def.pose, state),
        None if play.is_none() && here.segment.state.is_some() => {
            (mechanism.rest(), (!mechanism.states.is_empty()).then_some(PropStateId(0)))
        }
        _ => (here.pose, state.filter(|_| !here.is_travelling())),
    };
    set_course(world, prop, Playback::new(now, pose, vec![Waypoint::resting(pose, state).segment]));
    if let Some(play) = play {
        world.on_behalf_of(run.and_then(|run| run.by), |it| play_prop(it, prop, play, None));
    }
}
