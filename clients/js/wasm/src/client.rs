//! A client core and its session, as JavaScript calls them. Times are `performance.now()`.

use std::time::Duration;

use gavel_client_sim::{
    ClientConfig, ClientCore,
    session::{self, FrameView, Session},
};
use gavel_protocol::{Close, CloseReason, stream::JoinToken};
use gavel_sim::{PackedLevel, defs::Verb};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::{
    json, numbers,
    plan::plan,
    plates::{Plate, plates},
    scene::{self, SceneFrame},
};

/// What a game with no art of its own draws in one frame.
#[derive(Serialize, Tsify)]
pub struct Placeholders {
    scene: SceneFrame,
    plates: Vec<Plate>,
}

/// How a player joins.
#[derive(Deserialize, Tsify)]
pub struct Entry {
    name: String,
    class: Option<String>,
    spectator: bool,
    room: Option<String>,
    token: Option<String>,
    /// 32 random bytes, in hex.
    secret: String,
}

#[wasm_bindgen]
pub struct Core {
    core: ClientCore,
    session: Session,
    bytes_up: u64,
}

#[wasm_bindgen]
impl Core {
    /// Takes an `Entry`. `levels` holds the kept levels end to end, and `lengths` says where to cut it.
    #[wasm_bindgen(constructor)]
    pub fn new(entry: &str, mut levels: &[u8], lengths: &[u32]) -> Result<Self, JsError> {
        let Entry { name, class, spectator, room, token, secret } = serde_json::from_str(entry)?;
        let mut config = ClientConfig::new(name);
        (config.class, config.spectator, config.room) = (class, spectator, room);
        config.token = token.as_deref().map(JoinToken::new);
        config.secret = Some(secret.parse().map_err(JsError::new)?);
        let kept = lengths.iter().map_while(|&length| levels.split_off(..length as usize));
        config.levels = kept.map(|bytes| PackedLevel::from_bytes(bytes.to_vec())).collect();
        Ok(Self { core: ClientCore::new(config), session: Session::default(), bytes_up: 0 })
    }

    /// For a replay's viewer who seeks: forgets the match, and keeps the camera.
    pub fn restart(&mut self) {
        self.core = ClientCore::new(ClientConfig::new(""));
    }

    #[wasm_bindgen(js_name = handleDatagram)]
    pub fn handle_datagram(&mut self, datagram: &[u8], now: f64) {
        self.core.handle_datagram(datagram, time(now));
    }

    #[wasm_bindgen(js_name = handleStream)]
    pub fn handle_stream(&mut self, bytes: &[u8], now: f64) {
        self.core.handle_stream(bytes, time(now));
    }

    /// With no code, the connection was lost.
    #[wasm_bindgen(js_name = handleClose)]
    pub fn handle_close(&mut self, code: Option<u32>, detail: &str) {
        let reason = code.map_or(CloseReason::ConnectionLost, CloseReason::from_code);
        self.core.handle_close(Close::new(reason, detail));
    }

    /// Prepares for a new connection. False if the last one ended for good.
    pub fn resume(&mut self) -> bool {
        self.core.resume()
    }

    #[wasm_bindgen(js_name = pollStream)]
    pub fn poll_stream(&mut self) -> Option<Vec<u8>> {
        self.core.poll_stream().inspect(|bytes| self.bytes_up += bytes.len() as u64)
    }

    #[wasm_bindgen(js_name = pollDatagram)]
    pub fn poll_datagram(&mut self, now: f64) -> Option<Vec<u8>> {
        self.core.poll_datagram(time(now)).inspect(|bytes| self.bytes_up += bytes.len() as u64)
    }

    /// Makes the commands that are due. It may be called more often than the game draws.
    pub fn advance(&mut self, now: f64) {
        self.session.advance(&mut self.core, time(now));
    }

    #[wasm_bindgen(js_name = skipEvents)]
    pub fn skip_events(&mut self) {
        self.session.skip_events();
    }

    /// `FrameView`.
    pub fn update(&mut self, now: f64) -> Result<String, JsError> {
        let update = self.session.update(&mut self.core, time(now));
        json(&FrameView::new(update, self.session.model()))
    }

    /// `Placeholders` for the last update, or null.
    pub fn placeholders(&self) -> Result<String, JsError> {
        json(&self.session.model().map(|model| Placeholders {
            scene: scene::view(&self.core, model),
            plates: plates(&self.core, model),
        }))
    }

    /// `SceneDescription`.
    pub fn describe(&self) -> Result<String, JsError> {
        json(&scene::describe(&self.core))
    }

    /// `Scoreboard`.
    pub fn scoreboard(&self) -> Result<String, JsError> {
        json(&self.session.model().map(|it| it.scoreboard()).unwrap_or_default())
    }

    /// `Plan`.
    pub fn plan(&self) -> Result<String, JsError> {
        json(&plan(&self.core))
    }

    /// `Numbers`.
    pub fn numbers(&self) -> Result<String, JsError> {
        json(&numbers::read(&self.core, self.bytes_up))
    }

    #[wasm_bindgen(js_name = levelBytes)]
    pub fn level_bytes(&self) -> Option<Vec<u8>> {
        Some(self.core.level()?.bytes().to_vec())
    }

    /// Gives the number of the intent that it made, if any.
    #[wasm_bindgen(js_name = setControl)]
    pub fn set_control(&mut self, control: &str, is_down: bool) -> Result<Option<u32>, JsError> {
        let intent = self.session.set_control(&self.core, control, is_down)?;
        Ok(intent.map(|it| self.session.give(&mut self.core, it)))
    }

    #[wasm_bindgen(js_name = releaseAll)]
    pub fn release_all(&mut self) {
        self.session.release_all(&mut self.core);
    }

    pub fn steer(&mut self, forward: f32, right: f32) {
        self.session.controls.steer(forward, right);
    }

    pub fn turn(&mut self, yaw: f32, pitch: f32) {
        self.session.controls.turn(yaw, pitch);
    }

    pub fn aim(&mut self, yaw: f32, pitch: f32) {
        self.session.controls.aim(yaw, pitch);
    }

    #[wasm_bindgen(js_name = setTopDown)]
    pub fn set_top_down(&mut self, on: bool) {
        self.session.controls.is_top_down = on;
    }

    /// Opens the pause menu, unless another is open or the game would refuse.
    pub fn pause(&mut self) {
        let known = (self.core.predicted(), self.core.match_status(), self.core.rules());
        let (Some(me), Some(status), Some(rules)) = known else { return };
        if me.is_permitted(Verb::OpenPause.id(), status.phase, rules) && me.menu(rules).is_none() {
            self.session.give(&mut self.core, Verb::OpenPause.intent());
        }
    }

    /// `ControlExtra[]`.
    pub fn extras(&self) -> Result<String, JsError> {
        let extras = self.session.model().map(|it| session::extras(&self.core, &it.frame));
        json(&extras.unwrap_or_default())
    }

    /// Takes an intent from a view, as JSON, and gives its number.
    pub fn give(&mut self, intent: &str) -> Result<u32, JsError> {
        Ok(self.session.give(&mut self.core, serde_json::from_str(intent)?))
    }

    /// Takes a `Request`, and gives its number.
    pub fn act(&mut self, request: &str) -> Result<u32, JsError> {
        Ok(self.session.act(&mut self.core, &serde_json::from_str(request)?))
    }

    /// Tries these places among the open puzzle's symbols.
    pub fn guess(&mut self, places: &[usize]) -> Option<u32> {
        let intent = self.session.model()?.frame.hud.story.guess(places)?;
        Some(self.session.give(&mut self.core, intent))
    }

    /// An `Answer` if the message is refused here, or null if it was sent.
    pub fn send(&mut self, action: &str, body: &[u8], now: f64) -> Result<String, JsError> {
        json(&self.session.send(&mut self.core, (action, body), time(now)))
    }
}

fn time(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1e3).unwrap_or_default()
}
