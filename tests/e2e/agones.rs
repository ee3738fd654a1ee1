//! A server's life under Agones, against a mock of the sidecar's documented routes.

use std::{
    collections::BTreeMap,
    io::Write,
    net::TcpStream,
    path::Path,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    support::{ANY_PORTS, Mock, Request, Server, assert_has, eventually, gavel, write_brief},
    tokens::{SECRET, token},
};

#[derive(Default)]
struct GameServer {
    /// None until the sidecar has started. Until then every connection is dropped.
    state: Option<&'static str>,
    dropped: usize,
    annotations: BTreeMap<String, String>,
    players: Vec<String>,
    watchers: Vec<TcpStream>,
    breaches: Vec<String>,
}

impl GameServer {
    fn json(&self) -> Value {
        json!({
            "object_meta": { "name": "gavel-1", "generation": "1", "annotations": self.annotations },
            "status": { "state": self.state, "lists": { "players": { "capacity": "32" } } },
        })
    }

    fn enter(&mut self, state: &'static str) {
        self.state = Some(state);
        let line = format!("{}\n", json!({ "result": self.json() }));
        let chunk = format!("{:x}\r\n{line}\r\n", line.len());
        self.watchers.retain(|mut it| it.write_all(chunk.as_bytes()).is_ok());
    }

    fn answer(&mut self, request: &Request, mut stream: &TcpStream) -> Option<(u16, String)> {
        self.dropped += usize::from(self.state.is_none());
        let (state, body) =
            (self.state?, serde_json::from_str(&request.body).unwrap_or(Value::Null));
        let value = body["value"].as_str().unwrap_or_default().to_owned();
        let is_listed = self.players.contains(&value);
        match &*request.route {
            "GET /gameserver" => return Some((200, self.json().to_string())),
            "GET /v1beta1/lists/players" => {
                return Some((
                    200,
                    json!({ "capacity": "32", "values": self.players }).to_string(),
                ));
            }
            "GET /watch/gameserver" => {
                stream.write_all(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n").ok()?;
                self.watchers.push(stream.try_clone().ok()?);
                self.enter(state);
                return None;
            }
            "POST /health" if body == json!({}) => {}
            "POST /ready" if body == json!({}) && state == "Scheduled" => self.enter("Ready"),
            "POST /shutdown" if body == json!({}) => self.enter("Shutdown"),
            "PUT /metadata/annotation" => {
                self.annotations.insert(format!("agones.dev/sdk-{}", body["key"].as_str()?), value);
            }
            "POST /v1beta1/lists/players:addValue" if !is_listed => self.players.push(value),
            "POST /v1beta1/lists/players:removeValue" if is_listed => {
                self.players.retain(|it| *it != value)
            }
            _ => {
                self.breaches.push(format!("{request:?} while {state}"));
                return Some((400, "{}".into()));
            }
        }
        Some((200, "{}".into()))
    }
}

struct Sidecar {
    mock: Mock,
    held: Arc<Mutex<GameServer>>,
}

impl Sidecar {
    fn new() -> Self {
        let held = Arc::new(Mutex::new(GameServer::default()));
        let shared = held.clone();
        Self {
            mock: Mock::start(move |it, stream| shared.lock().unwrap().answer(it, stream)),
            held,
        }
    }

    fn serve(&self, folder: &Path, flags: &str) -> Server {
        let mut command = Server::command(folder, &format!("--agones --game swarm {flags}"));
        Server::from_command(command.env("AGONES_SDK_HTTP_PORT", self.mock.port.to_string()))
    }

    fn allocate(&self, key: &str, value: &str) {
        let mut held = self.held.lock().unwrap();
        held.annotations.insert(key.into(), value.into());
        held.enter("Allocated");
    }

    #[track_caller]
    fn await_that(&self, is_so: impl Fn(&GameServer) -> bool) {
        let reached = eventually(|| is_so(&self.held.lock().unwrap()).then_some(()));
        let held = self.held.lock().unwrap();
        assert!(
            reached.is_some() && held.breaches.is_empty(),
            "{:?} {:?}",
            held.breaches,
            held.json()
        );
    }
}

#[test]
fn with_a_late_sidecar_it_gets_ready_plays_the_allocated_match_and_shuts_down() {
    let (folder, sidecar) = (TempDir::new().unwrap(), Sidecar::new());
    write_brief(
        folder.path(),
        "kind = 'deathmatch'\nlobby_players = 3\ntime_limit = 1\nresults = 1",
    );
    let server = sidecar.serve(folder.path(), &format!("--token-secret {SECRET}"));
    sidecar.await_that(|it| it.dropped > 6);
    sidecar.held.lock().unwrap().enter("Scheduled");
    sidecar.await_that(|it| it.state == Some("Ready"));
    assert_eq!(sidecar.held.lock().unwrap().annotations["agones.dev/sdk-cert-sha256"], server.hash);
    assert_eq!(server.get("/readyz"), (503, "not allocated\n".into()));

    let player = |id: &str| {
        server.bots(&format!(
            "--count 1 --duration 200 --token {}",
            token(SECRET, |it| it.sub = id.into())
        ))
    };
    let early = player("early");
    server.await_metric(r#"gavel_handshakes_total{result="accepted"}"#, |count| count == 1.0);
    sidecar.held.lock().unwrap().players = vec!["reserved".into(), "early".into()];
    sidecar.allocate("gavel/game", "brief");
    let leaver = player("leaver");
    sidecar.await_that(|it| it.players == ["reserved", "early", "leaver"]);
    server.await_metric("gavel_players", |count| count == 2.0);
    assert_eq!(server.info()["game"], "brief");
    leaver.stop_with("INT");
    sidecar.await_that(|it| it.players == ["reserved", "early"]);
    sidecar.mock.await_requests("POST /health", 2);

    let _others = [player("second"), player("third")];
    sidecar.await_that(|it| it.state == Some("Shutdown"));
    early.wait().lost("dropped", 1, "the server is shutting down");
    assert_eq!(server.metric("gavel_matches_total"), 1.0);
    server.process.stop_with("TERM").exited(0);
}

#[test]
fn one_that_is_allocated_already_never_says_ready_and_shuts_down_if_nobody_comes() {
    let (folder, sidecar) = (TempDir::new().unwrap(), Sidecar::new());
    sidecar.allocate("gavel/fill", "2");
    let _server = sidecar.serve(folder.path(), "--room-expiry 1");
    sidecar.await_that(|it| it.state == Some("Shutdown"));
}

#[test]
fn an_allocation_that_cannot_be_played_says_why_and_shuts_down() {
    for (key, value, words) in
        [("gavel/table", "nothing", "nothing"), ("gavel/mpa", "a.map", "gavel/mpa")]
    {
        let (folder, sidecar) = (TempDir::new().unwrap(), Sidecar::new());
        sidecar.allocate(key, value);
        let _server = sidecar.serve(folder.path(), "");
        sidecar.await_that(|it| it.state == Some("Shutdown"));
        assert_has(&sidecar.held.lock().unwrap().annotations["agones.dev/sdk-error"], words);
    }
    gavel(&std::env::temp_dir(), &format!("serve {ANY_PORTS} --agones"))
        .failed_with(2, &["AGONES_SDK_HTTP_PORT"]);
}

#[test]
fn bots_wait_for_people_and_shutdown_waits_for_the_webhook() {
    let (folder, sidecar) = (TempDir::new().unwrap(), Sidecar::new());
    let calls = AtomicUsize::new(0);
    let backend = Mock::start(move |_, _| {
        Some(([503, 503, 200][calls.fetch_add(1, Relaxed).min(2)], "".into()))
    });
    write_brief(folder.path(), "kind = 'deathmatch'\ntime_limit = 0.5\nresults = 0.1");
    sidecar.allocate("gavel/game", "brief");
    sidecar.allocate("gavel/fill", "2");
    let hook = format!("--webhook-url http://127.0.0.1:{} --webhook-secret {SECRET}", backend.port);
    let server = sidecar.serve(folder.path(), &hook);
    server.await_status("/readyz", 200);
    server.await_metric("gavel_tick_seconds_count", |ticks| ticks > 120.0);
    assert_eq!((server.metric("gavel_bots"), server.metric("gavel_matches_total")), (0.0, 0.0));

    let _person = server.bots("--count 1 --duration 200");
    sidecar.await_that(|it| it.state == Some("Shutdown"));
    let posts = backend.requests();
    assert!(posts.len() == 3 && posts[2].body.contains(r#""bot":true"#), "{posts:?}");
}

#[test]
fn after_sigterm_the_result_of_a_match_that_is_cut_short_is_posted_until_it_is_taken() {
    let (folder, sidecar) = (TempDir::new().unwrap(), Sidecar::new());
    let status = Arc::new(AtomicUsize::new(503));
    let answer = status.clone();
    let backend = Mock::start(move |_, _| Some((answer.load(Relaxed) as u16, String::new())));
    let hook = format!("--webhook-url http://127.0.0.1:{} --webhook-secret {SECRET}", backend.port);
    sidecar.held.lock().unwrap().enter("Allocated");
    let mut server = sidecar.serve(folder.path(), &format!("--drain-timeout 0 {hook}"));
    let _bots = server.staying_bots(1);
    server.process.signal("TERM");
    let line = server.process.await_line(|it| it.contains("has yet to take this result"));
    assert_has(&line, "abandoned");
    status.store(204, Relaxed);
    server.process.wait().exited(0);
}
