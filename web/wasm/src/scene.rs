//! What the stage draws.

use gavel_client_sim::{ClientCore, Frame};
use serde::Serialize;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
pub struct SceneDescription {
    loaded: bool,
}

#[derive(Serialize, Tsify)]
pub struct SceneFrame {
    positions: Vec<[f32; 3]>,
}

pub fn describe(core: &ClientCore) -> SceneDescription {
    SceneDescription { loaded: core.rules().is_some() }
}

pub fn view(_core: &ClientCore, frame: &Frame) -> SceneFrame {
    SceneFrame { positions: frame.entities.iter().map(|it| it.position.to_array()).collect() }
}
