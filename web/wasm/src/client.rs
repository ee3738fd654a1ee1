//! One connection's client core, as the page calls it.

use std::time::Duration;

use gavel_client_sim::{ClientConfig, ClientCore};
use gavel_protocol::Input;
use wasm_bindgen::prelude::*;

use crate::{hud, scene};

#[wasm_bindgen]
pub struct Client {
    core: ClientCore,
}

#[wasm_bindgen]
impl Client {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str) -> Self {
        Self { core: ClientCore::new(ClientConfig::new(name)) }
    }

    pub fn describe(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&scene::describe(&self.core))?)
    }

    pub fn frame(&mut self, now: f64) -> Result<String, JsError> {
        let frame = self.core.frame(Input::default(), Duration::from_secs_f64(now / 1e3)).clone();
        let views = (scene::view(&self.core, &frame), hud::view(&self.core, &frame));
        Ok(serde_json::to_string(&views)?)
    }
}
