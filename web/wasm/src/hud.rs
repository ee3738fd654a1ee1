//! What the HUD shows.

use gavel_client_sim::{ClientCore, Frame};
use serde::Serialize;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
pub struct HudFrame {
    alive: bool,
}

pub fn view(_core: &ClientCore, frame: &Frame) -> HudFrame {
    HudFrame { alive: frame.hud.alive }
}
