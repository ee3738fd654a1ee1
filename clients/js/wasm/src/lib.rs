//! The client core for the browser. Views cross to the page as JSON, and `Tsify` gives their types.

mod client;

mod numbers;
mod plan;
mod plates;
mod scene;

use wasm_bindgen::prelude::*;

pub use client::Core;

/// The types of the view model's fields that other crates define.
#[wasm_bindgen(typescript_custom_section)]
const FOREIGN_TYPES: &str = r#"
export type Intent = unknown;
export type Vec3 = [number, number, number];
export type Text = { key: string; text: string };
export type Stage = "wind_up" | "channel" | "recovery";
export type Cover = "Breathing" | "HoldingBreath" | "Peeking";
export type SoundKind = "shot" | "blast" | "breath" | "gasp";
export type Liquid = "water" | "slime" | "lava";
export type AbilityId = number;
export type AttributeId = number;
export type EffectId = number;
export type TeamId = number;
export type VariableId = number;
export type WeaponId = number;
"#;

/// Makes a panic an exception that carries its message.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

#[wasm_bindgen(js_name = protocolVersion)]
pub fn protocol_version() -> u32 {
    gavel_protocol::PROTOCOL_VERSION
}

/// `ControlHelp[]`, in the order in which players are shown them.
#[wasm_bindgen(js_name = controlHelp)]
pub fn control_help() -> Result<String, JsError> {
    json(&gavel_client_sim::session::control_help())
}

fn json(view: &impl serde::Serialize) -> Result<String, JsError> {
    Ok(serde_json::to_string(view)?)
}
