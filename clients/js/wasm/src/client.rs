//! A client core and its session, as JavaScript calls them. Times are `performance.now()`.

use std::{sync::Arc, time::Duration};

use gavel_client_sim::{
    ClientConfig, ClientCore, ClientStatus,
    backoff::Backoff,
    session::{self, FrameView, Session},
};
use gavel_protocol::{Close, CloseReason, Event, stream::JoinToken};
use gavel_sim::{PackedLevel, defs::Verb};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::{
    json, numbers,
    plan::plan,
    plates::{Plate, plates},
    scene::{self, LevelLook, SceneFrame},
};

/// What one update gives.
#[derive(Serialize, Tsify)]
pub struct Step {
    frame: FrameView,
    messages: Vec<RawMessage>,
}

/// Chat, or one of the game's own messages.
#[derive(Serialize, Tsify)]
pub struct RawMessage {
    action: String,
    from: Option<u32>,
    body: Vec<u8>,
}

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
    /// In seconds.
    resume_for: Option<f64>,
}

#[wasm_bindgen]
pub struct Core {
    core: ClientCore,
    session: Session,
    backoff: Backoff,
    bytes_up: u64,
}

#[wasm_bindgen]
impl Core {
    /// Takes an `Entry`. `levels` holds the kept levels end to end, and `lengths` says where to cut it.
    #[wasm_bindgen(constructor)]
    pub fn new(entry: &str, mut levels: &[u8], lengths: &[u32]) -> Result<Self, JsError> {
        let Entry { name, class, spectator, room, token, secret, resume_for } =
            serde_json::from_str(entry)?;
        let mut config = ClientConfig::new(name);
        (config.class, config.spectator, config.room) = (class, spectator, room);
        config.token = token.as_deref().map(JoinToken::new);
        config.secret = Some(secret.parse().map_err(JsError::new)?);
        config.resume_for = resume_for.map_or(config.resume_for, |it| time(it * 1e3));
        let kept = lengths.iter().map_while(|&length| levels.split_off(..length as usize));
        config.levels = kept.map(|bytes| PackedLevel::from_bytes(bytes.to_vec())).collect();
        let (session, backoff) = Default::default();
        Ok(Self { core: ClientCore::new(config), session, backoff, bytes_up: 0 })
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
        if *self.core.status() == ClientStatus::Playing {
            self.backoff.reset();
        }
    }

    /// With no code, the connection was lost.
    #[wasm_bindgen(js_name = handleClose)]
    pub fn handle_close(&mut self, code: Option<u32>, detail: &str) {
        let reason = code.map_or(CloseReason::ConnectionLost, CloseReason::from_code);
        self.core.handle_close(Close::new(reason, detail));
    }

    /// After a close: prepares for a new connection, and gives the milliseconds to wait before it.
    /// None if it has ended for good. `random` is from 0 to 1.
    pub fn retry(&mut self, now: f64, random: f32) -> Option<f64> {
        let wait = self.backoff.next(time(now), self.core.resume_for(), random);
        wait.filter(|_| self.core.resume()).map(|it| it.as_secs_f64() * 1e3)
    }

    /// The code to close the connection with, once the core has ended it.
    #[wasm_bindgen(js_name = closeCode)]
    pub fn close_code(&self) -> Option<u32> {
        let ClientStatus::Closed(close) = self.core.status() else { return None };
        Some(close.reason.code())
    }

    /// Whether snapshots should be coming, and a new connection would get the seat back.
    #[wasm_bindgen(js_name = isSeated)]
    pub fn is_seated(&self) -> bool {
        let is_playing = *self.core.status() == ClientStatus::Playing;
        is_playing && self.core.can_resume() && self.core.view().is_some()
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

    /// `Step`.
    pub fn update(&mut self, now: f64) -> Result<String, JsError> {
        let update = self.session.update(&mut self.core, time(now));
        let model = self.session.model();
        let messages = model.iter().flat_map(|model| {
            model.frame.events.iter().filter_map(|event| {
                let Event::Message { action, from, body } = event else { return None };
                let action = model.rules.actions().name(*action).to_owned();
                Some(RawMessage { action, from: from.map(|it| it.0), body: body.clone() })
            })
        });
        json(&Step { messages: messages.collect(), frame: FrameView::new(update, model) })
    }

    /// `Placeholders` for the last update, or null while the core is between two games.
    pub fn placeholders(&self) -> Result<String, JsError> {
        let is_current = |rules| self.core.rules().is_some_and(|it| Arc::ptr_eq(it, rules));
        json(&self.session.model().filter(|it| is_current(&it.rules)).map(|model| Placeholders {
            scene: scene::view(&self.core, model),
            plates: plates(&self.core, model),
        }))
    }

    /// `LevelLook`.
    pub fn level(&self) -> Result<String, JsError> {
        json(&self.session.model().map(|it| LevelLook::of(it.rules.level())).unwrap_or_default())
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
        Ok(self.session.set_control(&mut self.core, control, is_down)?)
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
