//! How a prop moves, and what it does.

use std::sync::Arc;

use gavel_protocol::{PropId, PropPose, PropStateId, Text};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::defs::{Condition, Facts, Outcome, Progress, PropCue, Requirements};

/// A prop's states and actions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mechanism {
    /// By [`PropStateId`].
    pub states: Vec<PropStateDef>,
    pub actions: Vec<Vec<Keyframe>>,
    /// What it turns and grows about, in its own frame.
    pub pivot: Vec3,
    /// Ticks from being set off at rest until it moves.
    pub delay: u32,
    /// For keyframes that are no state.
    pub pace: Pace,
    pub autoplay: Option<Play>,
    pub blocked: Blocked,
    /// Done to a body that is in the way.
    pub on_blocked: Vec<Outcome>,
}

/// One of a prop's named states.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PropStateDef {
    pub(crate) pose: PropPose,
    pub(crate) base: Base,
    pub(crate) pace: Pace,
    /// When its force and its lasting cues apply.
    pub(crate) active: Progress,
    pub(crate) impulse: Option<Push>,
    pub(crate) force: Option<Push>,
    /// Brought about on arrival. Those that the params stand for come first.
    pub(crate) outcomes: Vec<Outcome>,
    pub cues: Vec<Arc<PropCue>>,
    pub(crate) params: Params,
}

/// What a state carries for a game's own logic.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Params {
    pub action: Option<String>,
    pub number: Option<i32>,
    pub(crate) tag: Option<String>,
    pub text: Option<Text>,
}

/// What a state's pose is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Base {
    Zero,
    Start,
    Prop(PropId),
}

/// A leg takes `ticks`, or longer if it would otherwise exceed a speed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub ticks: u32,
    /// Metres a second.
    pub speed: Option<f32>,
    /// Degrees a second.
    pub turn_speed: Option<f32>,
}

/// What a prop does to the motion of bodies. Vectors are along the world's axes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Push {
    /// An impulse's velocity, or a force's acceleration.
    pub change: Vec3,
    /// Moves a body at this speed, on top of its own.
    pub drift: Vec3,
    /// Corners in the prop's own frame. Without one, it reaches those who stand on or in the prop.
    pub zone: Option<(Vec3, Vec3)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Keyframe {
    pub to: Mark,
    /// In place of its state's duration.
    pub ticks: Option<u32>,
    pub wait: u32,
}

/// A state, or one of the `@` markers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mark {
    State(PropStateId),
    Zero,
    Start,
    Current,
    /// The state after the one that it is at or heading for. After the last comes the first.
    Next,
    Loop,
    Stop,
    StopNow,
}

/// Something that a prop can be told to play: one of its actions, a state or a marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Play(pub(crate) Course);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Course {
    Action(usize),
    To(Mark),
}

/// What a prop does when a body that it cannot push aside is in its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Blocked {
    #[default]
    Reverse,
    Wait,
    Crush,
}

/// What a prop does when it is used, touched or shot. Of each list, the first that applies.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reactions {
    pub instant: Vec<Reaction>,
    pub held: Vec<Reaction>,
    pub touch: Vec<Reaction>,
    pub shot: Vec<Reaction>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Reaction {
    pub when: Option<Condition>,
    pub requires: Requirements,
    pub prompt: Option<Text>,
    /// How long a held use takes.
    pub ticks: Option<u32>,
    /// How often a touch acts again.
    pub repeat: Option<crate::defs::Period>,
    pub outcomes: Vec<Outcome>,
}

impl Reaction {
    /// The first of `all` that applies, and its place among them.
    pub fn choose<'a>(all: &'a [Self], facts: Facts) -> Option<(usize, &'a Self)> {
        all.iter().enumerate().find(|(_, it)| it.when.as_ref().is_none_or(|it| it.holds(facts)))
    }
}

impl Mechanism {
    /// Its pose before anything has played.
    pub fn rest(&self) -> PropPose {
        self.states.first().map(|state| state.pose).unwrap_or_default()
    }

    pub fn state(&self, state: PropStateId) -> Option<&PropStateDef> {
        self.states.get(usize::from(state.0))
    }
}
