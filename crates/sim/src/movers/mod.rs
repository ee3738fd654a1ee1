//! Props as moving geometry, which bodies collide with and ride. The server and its clients work
//! out alike where each is at any moment, from playbacks.

mod index;
mod placed;

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{Event, Playback, PropId, PropStateId, Tick, Waypoint};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    RoomState, Rules,
    defs::{Progress, PropCue, PropStateDef},
};

pub(crate) use index::PropIndex;
pub use placed::Transform;
pub(crate) use placed::{Placed, in_metres, scale};

/// A playback is kept for this many ticks after another took its place, for rewinds and replays.
const MEMORY_TICKS: i32 = 512;
const MAX_REMEMBERED: usize = 8;
/// A prop this near to a viewer's feet is drawn at the viewer's own time, and one this far at the
/// time of the other characters; in metres.
const PRESENT_WITHIN: f32 = 0.75;
const PAST_BEYOND: f32 = 3.0;

/// The recent playbacks of each prop that has any, the oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Playbacks(BTreeMap<PropId, Vec<Playback>>);

impl Playbacks {
    pub fn apply_event(&mut self, prop: PropId, playback: &Playback) {
        let all = self.0.entry(prop).or_default();
        all.retain(|old| !old.since.has_reached(playback.since));
        all.push(playback.clone());
        let is_recent =
            |next: &Playback| (0..=MEMORY_TICKS).contains(&playback.since.since(next.since));
        while all.len() > MAX_REMEMBERED || all.get(1).is_some_and(|next| !is_recent(next)) {
            all.remove(0);
        }
    }

    pub fn recap(&self) -> impl Iterator<Item = Event> {
        self.0.iter().flat_map(|(&prop, all)| {
            all.iter().map(move |it| Event::PropPlayed { prop, playback: Box::new(it.clone()) })
        })
    }

    pub fn of(&self, prop: PropId) -> &[Playback] {
        self.0.get(&prop).map_or(&[], Vec::as_slice)
    }

    /// The one in force `ago` ticks before `now`.
    pub fn at(&self, prop: PropId, now: Tick, ago: f32) -> Option<&Playback> {
        self.of(prop).iter().rfind(|it| f64::from(now.since(it.since)) >= f64::from(ago))
    }
}

impl RoomState {
    /// The last that was heard of a prop's course. None if it has not played since the match began.
    pub fn playback(&self, prop: PropId) -> Option<&Playback> {
        self.props.of(prop).last()
    }

    /// How far a prop has come, `ago` ticks before the end of the tick `now`.
    pub fn waypoint(&self, prop: PropId, now: Tick, ago: f32, rules: &Rules) -> Waypoint {
        if let Some(playback) = self.props.at(prop, now, ago) {
            return playback.waypoint(playback.elapsed(now, ago));
        }
        let mechanism = &rules.props[prop].mechanism;
        let pose = self.props.of(prop).first().map_or(mechanism.rest(), |oldest| oldest.from);
        let is_in_first = pose == mechanism.rest() && !mechanism.states.is_empty();
        Waypoint::resting(pose, is_in_first.then_some(PropStateId(0)))
    }

    /// The state that a prop reaches on the tick `now`.
    pub fn arrival(&self, prop: PropId, now: Tick) -> Option<PropStateId> {
        let state = self.props.at(prop, now, 1.0)?.arrival(now)?;
        let was_set_back = |it: &Playback| it.blocked && it.since.has_reached(now);
        (!self.playback(prop).is_some_and(was_set_back)).then_some(state)
    }

    pub(crate) fn arrivals(&self, now: Tick) -> impl Iterator<Item = (PropId, PropStateId)> {
        self.props.0.keys().filter_map(move |&prop| Some((prop, self.arrival(prop, now)?)))
    }

    pub(crate) fn has_come(
        &self,
        prop: PropId,
        state: PropStateId,
        progress: Progress,
        now: Tick,
        rules: &Rules,
    ) -> bool {
        progress.state_of(&self.waypoint(prop, now, 0.0, rules)) == Some(state)
    }

    pub(crate) fn placed<'r>(
        &self,
        prop: PropId,
        now: Tick,
        ago: f32,
        rules: &'r Rules,
    ) -> Placed<'r> {
        Placed::new(prop, self.waypoint(prop, now, ago, rules).pose, rules)
    }

    /// The point of a prop's box that is nearest to `point`.
    pub fn nearest_on(&self, prop: PropId, point: Vec3, now: Tick, rules: &Rules) -> Vec3 {
        self.placed(prop, now, 0.0, rules).nearest_to(point)
    }

    /// The share of its view's age by which one who stands at `feet` sees a prop in the past. A
    /// prop at hand must agree with the viewer's own body, and a far one with other bodies.
    pub fn lag_share(&self, prop: PropId, feet: Vec3, now: Tick, rules: &Rules) -> f32 {
        let distance = self.nearest_on(prop, feet, now, rules).distance(feet);
        ((distance - PRESENT_WITHIN) / (PAST_BEYOND - PRESENT_WITHIN)).clamp(0.0, 1.0)
    }
}

impl Progress {
    fn state_of(self, waypoint: &Waypoint) -> Option<PropStateId> {
        match self {
            Self::Heading => waypoint.heading(),
            Self::Arrived => waypoint.at(),
            Self::Either => waypoint.segment.state,
        }
    }
}

impl Rules {
    /// Where a prop that is at `waypoint` should be drawn.
    pub fn prop_transform(&self, prop: PropId, waypoint: &Waypoint) -> Transform {
        Placed::new(prop, waypoint.pose, self).transform()
    }

    /// The cues that go on while a prop is at `waypoint`.
    pub fn lasting_cues(
        &self,
        prop: PropId,
        waypoint: &Waypoint,
    ) -> impl Iterator<Item = &Arc<PropCue>> {
        let cues = self.active_state(prop, waypoint).into_iter().flat_map(|state| &state.cues);
        cues.filter(|cue| cue.lasting)
    }

    pub(crate) fn active_state(&self, prop: PropId, waypoint: &Waypoint) -> Option<&PropStateDef> {
        let state = self.props[prop].mechanism.state(waypoint.segment.state?)?;
        state.active.state_of(waypoint).map(|_| state)
    }

    pub(crate) fn prop_index(&self) -> &PropIndex {
        self.prop_index.get_or_init(|| PropIndex::new(&self.props))
    }
}
