//! A [`NativeClient`] as GDScript calls it. Structured arguments come as JSON.

use std::{error::Error, path::PathBuf, time::Duration};

use gavel_cache::Cache;
use gavel_client_sim::{
    ClientConfig, ClientCore,
    quic::ConnectError,
    session::{
        Address, CONTROLS, FrameView, NativeClient, Request, Session, Status, Transport, Update,
    },
    view::ViewModel,
};
use gavel_protocol::{Intent, stream::JoinToken};
use godot::prelude::*;
use serde::Deserialize;

use crate::{secret_file::SecretFile, shapes, variant::to_variant};

/// An empty text stands for none.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    url: String,
    name: String,
    class: String,
    room: String,
    token: String,
    spectator: bool,
    transport: String,
    secret: String,
    secret_folder: String,
    cache_folder: PathBuf,
}

/// Dropping the last reference leaves the game.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
struct GavelSession {
    /// Or why it could not start, or broke down.
    client: Result<NativeClient, String>,
    secret_file: Option<SecretFile>,
}

#[godot_api]
impl GavelSession {
    /// Starts to join. Bad options close it, like any other failure.
    #[func]
    fn join(options: String) -> Gd<Self> {
        let failed =
            |error: Box<dyn Error>| Self { client: Err(error.to_string()), secret_file: None };
        Gd::from_object(Self::start(&options).unwrap_or_else(failed))
    }

    /// Pairs of a control and its usual key.
    #[func]
    fn controls() -> Variant {
        to_variant(&CONTROLS)
    }

    /// The answer to an intent that has no connection to go by.
    #[func]
    fn lost_answer() -> Variant {
        let (mut session, mut core) = (Session::default(), ClientCore::new(ClientConfig::new("")));
        session.act(&mut core, &Request::default());
        to_variant(&session.update(&mut core, Duration::ZERO).answers.first())
    }

    #[func]
    fn update(&mut self) -> Variant {
        let update = self.client.as_mut().map_err(|it| it.clone());
        let update = update.and_then(|it| it.update().map_err(|it| it.to_string()));
        let update = update.unwrap_or_else(|detail| {
            self.client = Err(detail.clone());
            let closed = Some(ConnectError::Setup(detail).into());
            Update { status: Status::Closed, closed, ..Update::default() }
        });
        let secret = self.client.as_ref().ok().and_then(|it| it.session.secret());
        if let Some(Err(error)) = self.secret_file.as_mut().zip(secret).map(|(to, it)| to.keep(it))
        {
            godot_warn!("Gavel cannot keep the resume secret: {error}");
        }
        to_variant(&FrameView::new(update, self.model()))
    }

    #[func]
    fn secret(&self) -> String {
        let secret = self.client.as_ref().ok().and_then(|it| it.session.secret());
        secret.map(|it| it.expose()).unwrap_or_default()
    }

    #[func]
    fn transport(&self) -> String {
        let transport = self.client.as_ref().ok().and_then(NativeClient::transport);
        transport.map(|it| it.to_string()).unwrap_or_default()
    }

    #[func]
    fn scoreboard(&self) -> Variant {
        to_variant(&self.model().map(ViewModel::scoreboard).unwrap_or_default())
    }

    #[func]
    fn level_triangles(&self) -> VarDictionary {
        self.model().map(|it| shapes::level(&it.rules)).unwrap_or_default()
    }

    #[func]
    fn prop_shapes(&self) -> VarDictionary {
        self.model().map(|it| shapes::props(&it.rules)).unwrap_or_default()
    }

    #[func]
    fn steer(&mut self, forward: f32, right: f32) {
        self.client.iter_mut().for_each(|it| it.session.controls.steer(forward, right));
    }

    #[func]
    fn turn(&mut self, yaw: f32, pitch: f32) {
        self.client.iter_mut().for_each(|it| it.session.controls.turn(yaw, pitch));
    }

    #[func]
    fn aim(&mut self, yaw: f32, pitch: f32) {
        self.client.iter_mut().for_each(|it| it.session.controls.aim(yaw, pitch));
    }

    #[func]
    fn set_control(&mut self, control: String, is_down: bool) {
        let set = self.with(move |session, core, _| session.set_control(core, &control, is_down));
        set.and_then(reported);
    }

    #[func]
    fn release_all(&mut self) {
        self.with(|session, core, _| session.release_all(core));
    }

    /// These three give the number that the answer will have, or -1 if none will come.
    #[func]
    fn act(&mut self, request: String) -> i64 {
        let request = reported(serde_json::from_str::<Request>(&request));
        let given =
            request.and_then(|it| self.with(move |session, core, _| session.act(core, &it)));
        given.map_or(-1, i64::from)
    }

    #[func]
    fn give(&mut self, intent: String) -> i64 {
        self.give_intent(reported(serde_json::from_str(&intent)))
    }

    /// Tries these places among the open puzzle's symbols.
    #[func]
    fn guess(&mut self, places: PackedInt32Array) -> i64 {
        let places = Vec::from_iter(places.as_slice().iter().map(|&it| it as usize));
        self.give_intent(self.model().and_then(|it| it.frame.hud.story.guess(&places)))
    }

    /// The answer if the message is refused here, or null if it was sent.
    #[func]
    fn send(&mut self, action: String, body: PackedByteArray) -> Variant {
        let body = body.to_vec();
        let sent = self.with(move |session, core, now| session.send(core, (&action, &body), now));
        sent.map_or_else(Self::lost_answer, |it| to_variant(&it))
    }
}

impl GavelSession {
    fn start(options: &str) -> Result<Self, Box<dyn Error>> {
        let options: Options = serde_json::from_str(options)?;
        let some = |text: String| Some(text).filter(|it| !it.is_empty());
        let transport: Transport =
            options.transport.parse().or(Err("the transport is auto, quic or websocket"))?;
        let secret_file = some(options.secret_folder).and_then(|folder| {
            let claimed = SecretFile::claim(folder.as_ref());
            claimed.inspect_err(|it| godot_warn!("Gavel cannot keep the resume secret: {it}")).ok()
        });
        let mut config = ClientConfig::new(options.name);
        (config.class, config.room) = (some(options.class), some(options.room));
        config.spectator = options.spectator;
        config.token = some(options.token).as_deref().map(JoinToken::new);
        config.secret = some(options.secret).map(|it| it.parse()).transpose()?;
        config.secret = config.secret.or_else(|| secret_file.as_ref()?.secret());
        let (address, cache) =
            (Address::Url(options.url, transport), Cache::in_folder(options.cache_folder));
        Ok(Self { client: Ok(NativeClient::join(address, config, cache)?), secret_file })
    }

    fn model(&self) -> Option<&ViewModel> {
        self.client.as_ref().ok()?.session.model()
    }

    fn give_intent(&mut self, intent: Option<Intent>) -> i64 {
        let given = intent.and_then(|it| self.with(move |session, core, _| session.give(core, it)));
        given.map_or(-1, i64::from)
    }

    /// None if the client has broken down, which the next update tells.
    fn with<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut Session, &mut ClientCore, Duration) -> T + Send + 'static,
    ) -> Option<T> {
        let result = self.client.as_mut().ok()?.with(job);
        result.map_err(|error| self.client = Err(error.to_string())).ok()
    }
}

/// A caller's mistake goes to Godot's debugger.
fn reported<T>(result: Result<T, impl Error>) -> Option<T> {
    result.inspect_err(|error| godot_error!("Gavel: {error}")).ok()
}
