use std::{
    ffi::{CStr, CString},
    mem::MaybeUninit,
    ptr,
    thread::sleep,
    time::{Duration, Instant},
};

use gavel_protocol::TickRate;
use gavel_server::{CertificateSource, Server, ServerConfig};
use gavel_sim::{Game, Source};
use serde_json::Value;

use crate::{
    client::*,
    constants::*,
    control::*,
    error::*,
    game::*,
    memory::Growable,
    values::*,
    view::{events::*, getters::*, story::gavel_get_panel, *},
};

/// Only for the tests that wait it out.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(2);
/// Far more than anything should take, so that only a hang fails.
const PATIENCE: Duration = Duration::from_secs(90);
const HATCH: &str = r#"version = 1
    [prop.hatch]
    at = [-12, 0, 6.8]
    size = [1, 2, 0.4]
    speed = 10
    state.Closed = {}
    state.Open = { location = [0, 2, 0] }
    use = { play = "Open" }"#;

/// The shipped `coop` and a hatch, on a bare floor with these spawns, and whatever `more` places.
pub fn coop(spawns: &str, more: &str) -> Source {
    let source = Source::embedded("coop").unwrap();
    let level = source.file("level.toml").unwrap();
    let regions = &level[level.find("[region.").unwrap()..];
    let level = format!(
        "version = 1
        bounds = {{ min = [-16, -1, -46], max = [16, 20, 16] }}
        box = [{{ min = [-16, -1, -46], max = [16, 0, 16] }}]
        spawn = {spawns}
        {more}
        {regions}"
    );
    source.with_file("level.toml", level).with_file("hatch.toml", HATCH)
}

pub fn serve(source: Source) -> Server {
    serve_with(source, |_| {})
}

pub fn serve_with(source: Source, change: impl FnOnce(&mut ServerConfig)) -> Server {
    let game =
        Game::load_with(&source, TickRate::DEFAULT, &gavel_script::modes()).into_game().unwrap();
    let mut config = ServerConfig::new(CertificateSource::Ephemeral);
    config.listen.set_port(0);
    config.http.set_port(0);
    change(&mut config);
    Server::start(&source, game, config).unwrap()
}

pub fn yard() -> Server {
    yard_with(|_| {})
}

pub fn yard_with(change: impl FnOnce(&mut ServerConfig)) -> Server {
    serve_with(coop("[{ at = [0, 0, 8] }, { at = [4, 0, 8] }]", ""), change)
}

/// An empty struct with its size set.
pub fn sized<T: Growable>() -> T {
    let mut value = T::default();
    // SAFETY: `T` begins with its size.
    unsafe { (&raw mut value).cast::<u32>().write(size_of::<T>() as u32) };
    value
}

pub fn string(string: GavelString) -> String {
    // SAFETY: the tests read strings before the next poll.
    unsafe { CStr::from_ptr(string.0) }.to_str().unwrap().to_owned()
}

#[track_caller]
pub fn ok(result: GavelResult) {
    assert_eq!(result, GAVEL_OK, "{}", string(GavelString(gavel_last_error())));
}

#[track_caller]
pub fn fails(result: GavelResult, code: GavelResult, words: &str) {
    let message = string(GavelString(gavel_last_error()));
    assert!(result == code && message.contains(words), "{result}: {message}");
}

/// Calls `gavel_connect` with good options that `change` has changed.
pub fn connect(server: &Server, change: impl FnOnce(&mut GavelOptions)) -> (GavelResult, Player) {
    let hash = CString::new(hex::encode(server.cert_sha256())).unwrap();
    let mut options = GavelOptions {
        host: c"127.0.0.1".as_ptr(),
        port: server.quic_addr().port().into(),
        name: c"Zoë".as_ptr(),
        cert_sha256: hash.as_ptr(),
        class_name: c"gunslinger".as_ptr(),
        ..sized()
    };
    change(&mut options);
    let mut client = MaybeUninit::new(ptr::dangling_mut());
    // SAFETY: the strings outlive the call, and `client` began with a value.
    let (result, client) =
        unsafe { (gavel_connect(&options, Some(&mut client)), client.assume_init()) };
    assert_eq!(client.is_null(), result != GAVEL_OK);
    (result, Player { client, input: sized(), frame: sized() })
}

pub struct Player {
    client: *mut GavelClient,
    pub input: GavelInput,
    pub frame: GavelFrame,
}

type Getter<T> = unsafe extern "C" fn(Option<&GavelClient>, *mut T) -> GavelResult;
type ItemGetter<T> = unsafe extern "C" fn(Option<&GavelClient>, u32, *mut T) -> GavelResult;

impl Player {
    pub fn spawned(server: &Server) -> Self {
        let mut player = connect(server, |_| {}).1;
        player.until(|it| it.frame.pawn != 0);
        player
    }

    pub fn client(&self) -> Option<&GavelClient> {
        // SAFETY: it is null, or freed only when this is dropped.
        unsafe { self.client.as_ref() }
    }

    pub fn poll(&mut self) -> GavelResult {
        // SAFETY: the handle is live, and both structs are whole.
        unsafe { gavel_poll(self.client.as_ref(), &self.input, &mut self.frame) }
    }

    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&Self) -> bool) {
        let start = Instant::now();
        loop {
            ok(self.poll());
            if is_done(self) {
                return;
            }
            assert!(start.elapsed() < PATIENCE, "timed out; {}", string(self.frame.close_message));
            sleep(Duration::from_millis(10));
        }
    }

    #[track_caller]
    pub fn event(&mut self, is_it: impl Fn(&GavelEvent) -> bool) -> GavelEvent {
        let find = |it: &Self| it.all(gavel_get_event).into_iter().find(&is_it);
        self.until(|it| find(it).is_some());
        find(self).unwrap()
    }

    pub fn get<T: Growable>(&self, getter: Getter<T>) -> T {
        let mut value = sized();
        // SAFETY: the struct is whole.
        ok(unsafe { getter(self.client(), &mut value) });
        value
    }

    pub fn all<T: Growable>(&self, getter: ItemGetter<T>) -> Vec<T> {
        let item = |index| {
            let mut value = sized();
            // SAFETY: the struct is whole.
            (unsafe { getter(self.client(), index, &mut value) } == GAVEL_OK).then_some(value)
        };
        (0..).map_while(item).collect()
    }

    pub fn id(&self, table: u32, name: &CStr) -> u32 {
        let mut id = MaybeUninit::new(0);
        // SAFETY: the name is a string, and `id` began with a value.
        unsafe {
            ok(gavel_find_definition(self.client(), table, name.as_ptr(), Some(&mut id)));
            id.assume_init()
        }
    }

    pub fn panel(&self, panel: u32) -> Value {
        let mut json = MaybeUninit::new(GavelString::default());
        ok(gavel_get_panel(self.client(), panel, Some(&mut json)));
        // SAFETY: it began with a value.
        serde_json::from_str(&string(unsafe { json.assume_init() })).unwrap()
    }

    /// Gives the intent, and waits for the server's answer.
    #[track_caller]
    pub fn ask(&mut self, intent: GavelIntent) -> GavelEvent {
        let mut number = MaybeUninit::new(0);
        // SAFETY: the struct is whole, and `number` began with a value.
        let number = unsafe {
            ok(gavel_give_intent(self.client(), &intent, Some(&mut number)));
            number.assume_init()
        };
        self.event(|event| event.intent == number)
    }

    #[track_caller]
    pub fn act(&mut self, intent: GavelIntent) {
        let answer = self.ask(intent);
        assert_eq!(answer.kind, GAVEL_EVENT_ACCEPTED, "{}", string(answer.json));
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        // SAFETY: it is null or from `gavel_connect`, and nothing else has it.
        unsafe { gavel_free(self.client) };
    }
}

pub fn intent(action: &'static CStr, subject: u32) -> GavelIntent {
    GavelIntent { action_name: action.as_ptr(), subject, ..sized() }
}
