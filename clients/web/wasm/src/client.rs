//! One connection's client core, as the page calls it. Times are `performance.now()`.

use std::time::Duration;

use gavel_client_sim::{
    ClientConfig, ClientCore, ClientStatus, Frame,
    view::{self, HudView, ViewModel},
};
use gavel_protocol::{
    Close, CloseReason, Event, Intent,
    stream::{JoinToken, ResumeSecret},
};
use gavel_sim::{PackedLevel, defs::Verb};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::{
    controls::{self, Controls, Pov},
    json, numbers,
    plan::plan,
    plates::{Plate, plates},
    scene::{self, SceneFrame},
};

/// Events that may wait for the page to draw. One more pushes out the oldest.
const MAX_UNDRAWN_EVENTS: usize = 1024;

/// All that the page draws in one frame.
#[derive(Serialize, Tsify)]
pub struct Step {
    scene: SceneFrame,
    hud: HudView,
    plates: Vec<Plate>,
    pov: Pov,
    /// The game has changed: describe it again.
    reloaded: bool,
}

/// How a connection ended.
#[derive(Serialize, Tsify)]
pub struct Closed {
    code: u32,
    detail: String,
    /// In words for the player.
    text: String,
    /// Joining again may well work.
    transient: bool,
}

/// How a player joins.
#[derive(Deserialize, Tsify)]
pub struct Entry {
    name: String,
    class: Option<String>,
    spectator: bool,
    room: Option<String>,
    token: Option<String>,
    /// 32 random bytes. The same ones get the same body back.
    secret: Vec<u8>,
}

#[wasm_bindgen]
pub struct Client {
    core: ClientCore,
    controls: Controls,
    /// The newest frame, with the events of all those that were not drawn.
    frame: Frame,
    bytes_up: u64,
}

#[wasm_bindgen]
impl Client {
    /// Takes an `Entry`. `levels` holds the kept levels end to end, and `lengths` says where to cut it.
    #[wasm_bindgen(constructor)]
    pub fn new(entry: &str, mut levels: &[u8], lengths: &[u32]) -> Result<Self, JsError> {
        let Entry { name, class, spectator, room, token, secret } = serde_json::from_str(entry)?;
        let mut config = ClientConfig::new(name);
        (config.class, config.spectator, config.room) = (class, spectator, room);
        config.token = token.as_deref().map(JoinToken::new);
        config.secret = secret.try_into().ok().map(ResumeSecret::new);
        let kept = lengths.iter().map_while(|&length| levels.split_off(..length as usize));
        config.levels = kept.map(|bytes| PackedLevel::from_bytes(bytes.to_vec())).collect();
        let (controls, frame) = Default::default();
        Ok(Self { core: ClientCore::new(config), controls, frame, bytes_up: 0 })
    }

    /// For a replay's viewer who seeks: forgets the match, and keeps the camera.
    pub fn restart(&mut self, is_another_game: bool) {
        let reloaded = self.frame.reloaded || is_another_game;
        (self.core, self.frame) = (ClientCore::new(ClientConfig::new("")), Frame::default());
        self.frame.reloaded = reloaded;
    }

    /// The room to ask for when resuming, if it keeps places.
    #[wasm_bindgen(js_name = roomToResume)]
    pub fn room_to_resume(&self) -> Option<String> {
        self.core.room().filter(|_| self.core.can_resume()).map(str::to_owned)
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

    #[wasm_bindgen(js_name = pollStream)]
    pub fn poll_stream(&mut self) -> Option<Vec<u8>> {
        self.core.poll_stream().inspect(|bytes| self.bytes_up += bytes.len() as u64)
    }

    #[wasm_bindgen(js_name = pollDatagram)]
    pub fn poll_datagram(&mut self, now: f64) -> Option<Vec<u8>> {
        self.core.poll_datagram(time(now)).inspect(|bytes| self.bytes_up += bytes.len() as u64)
    }

    /// Whether there is anything to draw yet.
    #[wasm_bindgen(js_name = hasView)]
    pub fn has_view(&self) -> bool {
        self.core.view().is_some()
    }

    /// `Closed`, once the connection has ended.
    pub fn closed(&self) -> Result<Option<String>, JsError> {
        let ClientStatus::Closed(close) = self.core.status() else { return Ok(None) };
        let closed = Closed {
            code: close.reason.code(),
            detail: close.detail.clone(),
            text: close.to_string(),
            transient: close.reason.is_passing() || close.reason == CloseReason::Shutdown,
        };
        json(&closed).map(Some)
    }

    /// Makes the commands that are due. It may be called more often than the page draws.
    pub fn advance(&mut self, now: f64) {
        let (mut events, reloaded) = (std::mem::take(&mut self.frame.events), self.frame.reloaded);
        self.frame.clone_from(self.core.frame(self.controls.input(), time(now)));
        if self.frame.reloaded {
            // Their ids are the old game's.
            events.clear();
        }
        events.append(&mut self.frame.events);
        events.drain(..events.len().saturating_sub(MAX_UNDRAWN_EVENTS));
        (self.frame.events, self.frame.reloaded) = (events, reloaded || self.frame.reloaded);
        self.controls.observe(&self.core, &self.frame);
    }

    /// `Step`. Call it straight after [`Self::advance`], once there is a view.
    pub fn draw(&mut self) -> Result<String, JsError> {
        let model = ViewModel::new(&self.core, self.frame.clone());
        let model = model.ok_or_else(|| JsError::new("there is nothing to draw yet"))?;
        let step = Step {
            scene: scene::view(&self.core, &model),
            hud: model.hud(),
            plates: plates(&self.core, &model),
            pov: self.controls.pov(&self.core, &self.frame),
            reloaded: std::mem::take(&mut self.frame.reloaded),
        };
        self.frame.events.clear();
        json(&step)
    }

    /// For a page that nobody is looking at: forgets what would be stale by the time it is drawn.
    #[wasm_bindgen(js_name = skipEvents)]
    pub fn skip_events(&mut self) {
        let lasts = |it: &Event| matches!(it, Event::Message { .. } | Event::AbilityEnded { .. });
        self.frame.events.retain(lasts);
    }

    /// `SceneDescription`.
    pub fn describe(&self) -> Result<String, JsError> {
        json(&scene::describe(&self.core))
    }

    /// `Scoreboard`.
    pub fn scoreboard(&self) -> Result<String, JsError> {
        let model = ViewModel::new(&self.core, Frame::default());
        json(&model.map(|it| it.scoreboard()).unwrap_or_default())
    }

    /// `Plan`.
    pub fn plan(&self) -> Result<String, JsError> {
        json(&plan(&self.core))
    }

    /// `Numbers`.
    pub fn numbers(&self) -> Result<String, JsError> {
        json(&numbers::read(&self.core, self.bytes_up))
    }

    #[wasm_bindgen(js_name = levelHash)]
    pub fn level_hash(&self) -> Option<String> {
        Some(format!("{:032x}", u128::from(self.core.level()?.hash())))
    }

    #[wasm_bindgen(js_name = levelBytes)]
    pub fn level_bytes(&self) -> Option<Vec<u8>> {
        Some(self.core.level()?.bytes().to_vec())
    }

    /// Takes a `KeyboardEvent.code`, or `Mouse0` and the like.
    pub fn press(&mut self, code: &str) {
        let intent = self.controls.press(code, &self.core, &self.frame);
        self.give(intent);
    }

    pub fn release(&mut self, code: &str) {
        let intent = self.controls.release(code);
        self.give(intent);
    }

    #[wasm_bindgen(js_name = releaseAll)]
    pub fn release_all(&mut self) {
        let intents = self.controls.release_all();
        self.give(intents);
    }

    /// In radians.
    pub fn turn(&mut self, yaw: f32, pitch: f32) {
        self.controls.turn(yaw, pitch);
    }

    pub fn aim(&mut self, yaw: f32, pitch: f32) {
        self.controls.aim(yaw, pitch);
    }

    /// From above, the keys move along the screen's edges, whichever way the character faces.
    #[wasm_bindgen(js_name = setTopDown)]
    pub fn set_top_down(&mut self, on: bool) {
        self.controls.is_top_down = on;
    }

    /// Opens the pause menu, unless another is open or the game would refuse.
    pub fn pause(&mut self) {
        let known = (self.core.predicted(), self.core.match_status(), self.core.rules());
        let (Some(me), Some(status), Some(rules)) = known else { return };
        let may = me.is_permitted(Verb::OpenPause.id(), status.phase, rules);
        self.give((may && me.menu(rules).is_none()).then(|| Verb::OpenPause.intent()));
    }

    /// `ControlExtra[]`.
    pub fn extras(&self) -> Result<String, JsError> {
        json(&controls::extras(&self.core, &self.frame))
    }

    /// Takes an intent from a view, as JSON.
    pub fn act(&mut self, intent: &str) -> Result<(), JsError> {
        self.give(Some(serde_json::from_str(intent)?));
        Ok(())
    }

    /// Asks for any action by its name in the gating table. A `target` of 0 is none.
    #[wasm_bindgen(js_name = actByName)]
    pub fn act_by_name(
        &mut self,
        action: &str,
        subject: u16,
        target: u32,
        detail: u32,
    ) -> Result<(), JsError> {
        let intent = controls::by_name(&self.core, action, (subject, target, detail));
        let unknown = || JsError::new(&format!("the game has no action {action}"));
        self.give(Some(intent.ok_or_else(unknown)?));
        Ok(())
    }

    /// Tries these places among the open puzzle's symbols.
    pub fn guess(&mut self, places: &[usize]) {
        self.give(self.frame.hud.story.guess(places));
    }

    /// `Reason[]`, or null if the line was sent.
    pub fn say(&mut self, text: &str, team: bool, now: f64) -> Result<String, JsError> {
        let action = if team { Verb::TeamChat } else { Verb::Chat };
        let refusal = self.core.send_message(action.name(), text.as_bytes(), time(now)).err();
        json(&self.core.rules().zip(refusal).map(|(rules, it)| view::reasons(rules, &it.blockers)))
    }
}

impl Client {
    fn give(&mut self, intents: impl IntoIterator<Item = Intent>) {
        for intent in intents {
            // It fails only while the server is not answering, which the page shows.
            let _ = self.core.give_intent(intent);
        }
    }
}

fn time(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1e3).unwrap_or_default()
}
