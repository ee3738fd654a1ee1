//! What a prop's state asks clients to show or play. The server does nothing with these.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// One cue of a prop's state. Times are seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PropCue {
    pub kind: PropCueKind,
    /// It goes on while the state is active. Otherwise it plays once, on arrival.
    pub lasting: bool,
    /// The part of the client's model that it belongs to.
    pub(crate) part: Option<String>,
    /// From there, in the prop's own frame.
    pub offset: Vec3,
    /// How long it takes to blend in and out.
    pub fade: f32,
}

/// Each `name` is that of one of the client's assets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PropCueKind {
    /// It plays from `start` to `end` of the recording, and is heard within `range`.
    Sound {
        name: String,
        volume: f32,
        pitch: f32,
        start: f32,
        end: Option<f32>,
        range: Option<f32>,
    },
    Particles {
        name: String,
    },
    /// `temperature` is in kelvin.
    Light {
        intensity: f32,
        colour: Vec3,
        temperature: Option<f32>,
    },
    Material {
        name: String,
        slot: u8,
    },
    Animation {
        name: String,
        rate: f32,
    },
    /// In metres and hertz.
    Vibration {
        amplitude: f32,
        frequency: f32,
    },
}
