//! The looks of props, their poses and their cues.

use std::sync::Arc;

use gavel_client_sim::DrawnProp;
use gavel_protocol::{DefId, PropId, PropStateId};
use gavel_sim::{
    Rules,
    defs::{Outcome, PropCue, PropCueKind, PropDef},
};
use serde::Serialize;
use tsify::Tsify;

use super::level::flatten;

/// A prop no bigger than this, in metres, is only logic.
const SPECK: f32 = 0.02;

#[derive(Debug, Serialize, Tsify)]
pub struct PropLook {
    pub purpose: Purpose,
    /// In its own frame.
    triangles: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Scenery,
    Usable,
    Seat,
    HidingPlace,
    Speaker,
    Puzzle,
    JumpPad,
    Teleporter,
    /// A trigger that gives off light.
    Beam,
    Unseen,
}

impl PropLook {
    pub fn of(prop: PropId, rules: &Rules) -> Self {
        let def = &rules.props()[prop];
        let purpose = match def {
            PropDef { dialogue: Some(_), .. } => Purpose::Speaker,
            PropDef { puzzle: Some(_), .. } => Purpose::Puzzle,
            PropDef { seat: Some(_), .. } => Purpose::Seat,
            PropDef { hide: Some(_), .. } => Purpose::HidingPlace,
            _ if def.is_usable() => Purpose::Usable,
            _ if def.size.max_element() <= SPECK => Purpose::Unseen,
            _ if def.solid || !def.senses_touch() => Purpose::Scenery,
            _ => trigger(def, &rules.survey(prop).touch),
        };
        Self { purpose, triangles: flatten(def.shape.triangles()) }
    }
}

fn trigger(def: &PropDef, touch: &[Outcome]) -> Purpose {
    let states = (0..def.states.len()).filter_map(|it| def.state(PropStateId::from_index(it)));
    let mut cues = states.flat_map(|state| &state.cues);
    let moves = touch.iter().find_map(|outcome| match outcome {
        Outcome::Teleport { .. } => Some(Purpose::Teleporter),
        Outcome::Launch(_) => Some(Purpose::JumpPad),
        _ => None,
    });
    let shines = cues.any(|cue| matches!(cue.kind, PropCueKind::Light { .. }));
    moves.unwrap_or(if shines { Purpose::Beam } else { Purpose::Unseen })
}

#[derive(Debug, Serialize, Tsify)]
pub struct PropPose {
    position: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
    visible: bool,
    lasting: Vec<CueLook>,
    fired: Vec<CueLook>,
}

impl PropPose {
    pub fn of(prop: &DrawnProp) -> Self {
        let cues = |list: &[Arc<PropCue>]| list.iter().map(|it| CueLook::of(it)).collect();
        Self {
            position: prop.transform.position.into(),
            rotation: prop.transform.rotation.into(),
            scale: prop.transform.scale.into(),
            visible: prop.transform.visible,
            lasting: cues(&prop.lasting),
            fired: cues(&prop.fired),
        }
    }
}

#[derive(Debug, Serialize, Tsify)]
pub struct CueLook {
    offset: [f32; 3],
    fade: f32,
    what: CueKind,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum CueKind {
    Sound { name: String, volume: f32, pitch: f32, length: Option<f32>, range: Option<f32> },
    Particles { name: String },
    Light { intensity: f32, colour: [f32; 3], temperature: Option<f32> },
    Material { name: String },
    Animation { rate: f32 },
    Vibration { amplitude: f32, frequency: f32 },
}

impl CueLook {
    fn of(cue: &PropCue) -> Self {
        let what = match cue.kind.clone() {
            PropCueKind::Sound { name, volume, pitch, start, end, range, .. } => {
                CueKind::Sound { name, volume, pitch, length: end.map(|it| it - start), range }
            }
            PropCueKind::Particles { name, .. } => CueKind::Particles { name },
            PropCueKind::Light { intensity, colour, temperature, .. } => {
                CueKind::Light { intensity, colour: colour.into(), temperature }
            }
            PropCueKind::Material { name, .. } => CueKind::Material { name },
            PropCueKind::Animation { rate, .. } => CueKind::Animation { rate },
            PropCueKind::Vibration { amplitude, frequency, .. } => {
                CueKind::Vibration { amplitude, frequency }
            }
        };
        Self { offset: cue.offset.into(), fade: cue.fade, what }
    }
}
