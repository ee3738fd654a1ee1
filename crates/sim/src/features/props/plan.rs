//! Turns what a prop is told to play into a timed playback. Only the server does this.

use gavel_protocol::{
    Playback, PropId, PropPose, PropStateId, Segment, Tick, Waypoint, to_metres, to_units,
};
use glam::IVec3;

use crate::{
    RoomState, Rules,
    defs::{Base, Course, Keyframe, Mark, Pace, Play, PropDef, PropStateDef},
    movers::scale,
};

/// Poses that build on each other stop at these bounds.
const MAX_OFFSET: i32 = 1 << 23;
const GROWTHS: (i32, i32) = (10 - PropPose::WHOLE_SCALE, 99 * PropPose::WHOLE_SCALE);
/// Beyond this, whole turns are forgotten.
const MAX_TURN: i32 = 8 * PropPose::WHOLE_TURN;
const MAX_TRAVEL: u32 = 1 << 24;

/// A pose, and the state that it counts as.
type Stand = (PropPose, Option<PropStateId>);

struct Planner<'a> {
    room_state: &'a RoomState,
    rules: &'a Rules,
    def: &'a PropDef,
    now: Tick,
    heading: Option<PropStateId>,
}

impl RoomState {
    /// None if playing it would change nothing.
    pub(crate) fn plan(
        &self,
        prop: PropId,
        play: Play,
        now: Tick,
        rules: &Rules,
    ) -> Option<Playback> {
        let (def, here) = (&rules.props[prop], self.waypoint(prop, now, 0.0, rules));
        let alone;
        let keys = match play.0 {
            Course::Action(action) => def.mechanism.actions.get(action)?.as_slice(),
            Course::To(to) => {
                alone = [Keyframe { to, ticks: None, wait: 0 }];
                &alone
            }
        };
        let old = self.props.at(prop, now, 0.0);
        let is_looping = old.is_some_and(|it| it.repeat.is_some());
        let is_idle = !here.is_travelling()
            && !is_looping
            && old.is_none_or(|it| here.index + 1 >= it.segments.len());
        let mut playback = match keys.first()?.to {
            Mark::Stop if here.is_travelling() => {
                let travel = here.segment.travel - here.into as u32;
                Playback::new(now, here.pose, vec![Segment { travel, wait: 0, ..here.segment }])
            }
            Mark::Stop | Mark::StopNow => {
                Playback::new(now, here.pose, vec![Waypoint::resting(here.pose, here.at()).segment])
            }
            _ => {
                let start = (unwound(here.pose, is_looping), here.at());
                Planner { room_state: self, rules, def, now, heading: here.heading() }
                    .course(keys, start)
            }
        };
        let stays = playback.segments.iter().all(|segment| segment.travel == 0);
        if is_idle && !stays && playback.segments[0].travel > 0 {
            playback.delay = def.mechanism.delay;
        }
        (!(is_idle && stays)).then_some(playback)
    }

    /// The same course from where it was at `free`, after a pause. It starts on the next tick, as
    /// bodies have already moved with the prop on this one.
    pub(crate) fn plan_pause(
        &self,
        prop: PropId,
        free: Tick,
        now: Tick,
        pause: u32,
    ) -> Option<Playback> {
        let mut playback = self.playback(prop)?.clone();
        playback.skip = playback.elapsed(free, 0.0) as u32;
        (playback.since, playback.delay, playback.blocked) = (now.next(), pause, true);
        Some(playback)
    }

    /// From where it was at `free`, back to the keyframe that it had left and on from there. From
    /// the first leg, it goes `back` and stays.
    pub(crate) fn plan_reversal(
        &self,
        prop: PropId,
        free: Tick,
        now: Tick,
        back: Segment,
    ) -> Option<Playback> {
        let old = self.playback(prop).filter(|it| it.repeat.is_none())?;
        let pose = old.waypoint(old.elapsed(free, 0.0)).pose;
        let here = old.waypoint(old.elapsed(free.next(), 0.0));
        let mut segments = match here.index.checked_sub(1) {
            Some(left) => old.segments[left..].to_vec(),
            None => vec![Segment { travel: 0, wait: 0, ..back }],
        };
        let gone = here.into as u32;
        // After a turn in mid-course, there is further to go back than it has come.
        let further = if here.index == 0 { back.travel } else { 0 };
        segments[0].travel = (gone + further).max(1);
        let mut playback = Playback::new(now.next(), pose, segments);
        playback.blocked = true;
        Some(playback)
    }
}

/// So that a fan does not spin backwards through every turn that it has made.
fn unwound(pose: PropPose, was_looping: bool) -> PropPose {
    let half = PropPose::WHOLE_TURN / 2;
    let turn = pose.turn.map(|steps| match was_looping || steps.abs() > MAX_TURN {
        true => (steps + half).rem_euclid(PropPose::WHOLE_TURN) - half,
        false => steps,
    });
    PropPose { turn, ..pose }
}

impl Planner<'_> {
    /// A loop is planned twice over: its first round sets out from anywhere, and the rest from
    /// where a round ends.
    fn course(&self, keys: &[Keyframe], start: Stand) -> Playback {
        let mut playback = Playback::new(self.now, start.0, self.round(keys, start));
        if let (Some(Mark::Loop), Some(&last)) =
            (keys.last().map(|it| it.to), playback.segments.last())
        {
            playback.repeat = Some(playback.segments.len() as u8);
            playback.segments.extend(self.round(keys, (last.to, last.state)));
        }
        playback
    }

    fn round(&self, keys: &[Keyframe], start: Stand) -> Vec<Segment> {
        let (mechanism, mut here) = (&self.def.mechanism, start);
        let authored = || {
            let is_authored =
                |it: &PropStateDef| it.base == Base::Zero && it.pose == PropPose::default();
            mechanism.states.iter().position(is_authored).map(|index| PropStateId(index as u16))
        };
        let segments = keys.iter().map_while(|key| {
            let (to, state) = match key.to {
                Mark::State(id) => (self.pose_of(mechanism.state(id)?, start.0), Some(id)),
                Mark::Zero => (PropPose::default(), authored()),
                Mark::Start => start,
                Mark::Current => here,
                Mark::Next => {
                    let after = here.1.or(self.heading).map_or(0, |state| state.0 + 1);
                    let id = PropStateId(after.checked_rem(mechanism.states.len() as u16)?);
                    (self.pose_of(mechanism.state(id)?, start.0), Some(id))
                }
                Mark::Loop | Mark::Stop | Mark::StopNow => return None,
            };
            let pace =
                state.and_then(|it| mechanism.state(it)).map_or(mechanism.pace, |it| it.pace);
            let from = std::mem::replace(&mut here, (to, state));
            Some(if from == here {
                let held = key.ticks.filter(|_| key.to == Mark::Current).unwrap_or(0);
                Segment { to, state, travel: 0, wait: key.wait + held }
            } else {
                let pace = Pace { ticks: key.ticks.unwrap_or(pace.ticks), ..pace };
                Segment { to, state, travel: self.travel(from.0, to, pace), wait: key.wait }
            })
        });
        segments.collect()
    }

    fn pose_of(&self, state: &PropStateDef, start: PropPose) -> PropPose {
        let base = match state.base {
            Base::Zero => return state.pose,
            Base::Start => start,
            Base::Prop(id) => {
                let other = &self.rules.props[id];
                let pose = self.room_state.waypoint(id, self.now, 0.0, self.rules).pose;
                let offset = to_units(other.at) - to_units(self.def.at) + pose.offset;
                let turn = pose.turn + IVec3::Y * (other.facing.steps() - self.def.facing.steps());
                unwound(PropPose { offset, turn, ..pose }, true)
            }
        };
        let growth = (scale(base) * scale(state.pose) - 1.0) * f64::from(PropPose::WHOLE_SCALE);
        PropPose {
            offset: (base.offset + state.pose.offset).map(|it| it.clamp(-MAX_OFFSET, MAX_OFFSET)),
            turn: base.turn + state.pose.turn,
            growth: growth.round().as_ivec3().map(|it| it.clamp(GROWTHS.0, GROWTHS.1)),
            hidden: state.pose.hidden,
        }
    }

    /// At least a tick, so that nothing changes within one, and no chain runs on within one.
    fn travel(&self, from: PropPose, to: PropPose, pace: Pace) -> u32 {
        let metres = to_metres(to.offset - from.offset).length();
        let degrees =
            (to.turn - from.turn).as_vec3().length() * 360.0 / PropPose::WHOLE_TURN as f32;
        let ticks = |amount: f32, speed: Option<f32>| {
            speed.map_or(0, |speed| self.rules.tick_rate.ticks(amount / speed))
        };
        let clamped = ticks(metres, pace.speed).max(ticks(degrees, pace.turn_speed));
        pace.ticks.max(clamped).clamp(1, MAX_TRAVEL)
    }
}
