//! Where props are drawn, and which of their cues play.

use std::sync::Arc;

use gavel_protocol::{DefId, Event, PropId, PropStateId, Tick};
use gavel_sim::{Transform, defs::PropCue};
use glam::Vec3;

use crate::core::match_state::MatchState;

/// An arrival that is learnt of later than this is not played.
const MAX_LATE_SECONDS: f32 = 1.0;

/// A prop, where it should be drawn. Its shape and its states' params are in the game's `Rules`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawnProp {
    pub id: PropId,
    pub transform: Transform,
    pub at: Option<PropStateId>,
    pub heading: Option<PropStateId>,
    /// What should be playing now. Stop whatever was here on the last frame, and is not.
    pub lasting: Vec<Arc<PropCue>>,
    /// What to play once, now.
    pub fired: Vec<Arc<PropCue>>,
}

/// The moments that one frame shows.
#[derive(Clone, Copy)]
pub(super) struct Times {
    /// The rest are ticks before the end of this one.
    pub now: Tick,
    pub own: f32,
    pub others: f32,
    /// Where the own pawn stands.
    pub feet: Option<Vec3>,
}

#[derive(Debug, Default)]
pub(super) struct Props {
    watches: Vec<Watch>,
}

/// How far one prop's arrivals have been played.
#[derive(Clone, Copy, Debug)]
struct Watch {
    /// When its newest known course began.
    course: Option<Tick>,
    searched: Tick,
    fired: Tick,
}

impl Props {
    pub fn draw(
        &mut self,
        times: Times,
        game: &MatchState,
        out: &mut Vec<DrawnProp>,
        events: &mut Vec<Event>,
    ) {
        let (rules, room_state, now) = (&*game.rules, &game.room_state, times.now);
        let latest = rules.tick_rate().ticks(MAX_LATE_SECONDS);
        self.watches.resize(rules.props().len(), Watch { course: None, searched: now, fired: now });
        out.clear();
        for (id, def) in rules.props().iter() {
            let share = times.feet.map_or(1.0, |feet| room_state.lag_share(id, feet, now, rules));
            let ago = times.own + (times.others - times.own) * share;
            let waypoint = room_state.waypoint(id, now, ago, rules);
            let (watch, shown) = (&mut self.watches[id.index()], now.before(ago.ceil() as u32));
            // News of a course may come after the ticks that it covers were drawn.
            let course = room_state.playback(id).map(|it| it.since);
            if std::mem::replace(&mut watch.course, course) != course {
                watch.searched = watch.fired;
            }
            let mut fired = Vec::new();
            for tick in
                (0..watch.searched.until(shown).min(latest)).rev().map(|ago| shown.before(ago))
            {
                watch.searched = tick;
                if let Some(state) = room_state.arrival(id, tick) {
                    watch.fired = tick;
                    let cues = def.state(state).into_iter().flat_map(|state| &state.cues);
                    fired.extend(cues.filter(|cue| !cue.lasting).cloned());
                    events.push(Event::PropReached { prop: id, state });
                }
            }
            out.push(DrawnProp {
                id,
                transform: rules.prop_transform(id, &waypoint),
                at: waypoint.at(),
                heading: waypoint.heading(),
                lasting: rules.lasting_cues(id, &waypoint).cloned().collect(),
                fired,
            });
        }
    }
}
