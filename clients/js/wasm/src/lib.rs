//! The client core for JavaScript. Views cross as JSON, and `Tsify` gives their types.

mod client;
mod constants;
mod foreign;
mod numbers;
mod plan;
mod plates;
mod scene;

use wasm_bindgen::prelude::*;

pub use client::Core;

/// Makes a panic an exception that carries its message.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

fn json(view: &impl serde::Serialize) -> Result<String, JsError> {
    Ok(serde_json::to_string(view)?)
}
