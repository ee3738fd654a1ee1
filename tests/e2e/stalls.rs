//! What is said of a room that hangs, and done to it. A mode that hangs is Rust, so these servers
//! run in the test.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Duration,
};

use gavel_client_sim::quic::QuicClient;
use gavel_protocol::{Close, TickRate, stream::JoinToken};
use gavel_server::{Access, CertificateSource, GameLoader, RoomSpec, Server, ServerConfig, Tokens};
use gavel_sim::{Game, Match, Mode, Modes, Settings, Source};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    panics::dialer,
    support::{Answer, assert_has, block_on, enter, eventually, exchange, write_brief},
    tokens::{SECRET, token},
};

/// For each test: whether its room is to hang, and whether it does.
static HANGS: [[AtomicBool; 2]; 2] = [const { [const { AtomicBool::new(false) }; 2] }; 2];

#[derive(Serialize, Deserialize)]
struct Sticky<const TEST: usize>;

impl<const TEST: usize> Mode for Sticky<TEST> {
    fn new(_: &Settings) -> Self {
        Self
    }

    fn on_tick(&mut self, _: &mut Match) {
        while HANGS[TEST][0].load(Relaxed) {
            HANGS[TEST][1].store(true, Relaxed);
            thread::sleep(Duration::from_millis(5));
        }
    }
}

fn hang(test: usize) {
    HANGS[test][0].store(true, Relaxed);
    eventually(|| HANGS[test][1].load(Relaxed).then_some(())).unwrap();
}

/// It has two threads. A room of the game `brief` can hang, and `main` has one place.
fn start<const TEST: usize>() -> Server {
    let folder = tempfile::tempdir().unwrap();
    write_brief(folder.path(), "kind = 'sticky'");
    let brief = Source::find(folder.path().join("brief").to_str().unwrap()).unwrap();
    let (modes, swarm) =
        (Modes::default().with::<Sticky<TEST>>("sticky"), Source::embedded("swarm").unwrap());
    let game = Game::load(&swarm, TickRate::DEFAULT).into_game().unwrap();
    let mut config = ServerConfig::new(CertificateSource::Ephemeral);
    config.listen.set_port(0);
    config.http.set_port(0);
    (config.threads, config.first_room.max_players) = (2.try_into().unwrap(), Some(1));
    config.room.resume_grace = Duration::from_secs(3600);
    config.access = Access::Tokens(Box::new(Tokens::with_secret(SECRET, "gavel").unwrap()));
    let sources = [swarm.clone(), brief];
    config.loader = Some(GameLoader::new(move |room| {
        let source = sources[usize::from(room.game == "brief")].clone();
        Ok((Game::load_with(&source, TickRate::DEFAULT, &modes), Some(source)))
    }));
    Server::start(&swarm, game, config).unwrap()
}

fn ask(server: &Server, request: &str, body: &str) -> Answer {
    let credentials = format!("Bearer {}", server.admin_token().expose());
    exchange(server.http_addr(), request, &credentials, body)
}

#[track_caller]
fn await_probe(server: &Server, route: &str, words: &str) {
    let said = || ask(server, &format!("GET {route}"), "").body;
    let reached = eventually(|| (said() == format!("{words}\n")).then_some(()));
    assert!(reached.is_some(), "{route} keeps saying {}", said());
}

async fn join(server: &Server, player: &str, room: Option<&str>) -> Result<QuicClient, Close> {
    let token = JoinToken::new(&token(SECRET, |it| it.sub = player.into()));
    enter(&dialer(server), |it| (it.token, it.room) = (Some(token), room.map(str::to_owned))).await
}

#[test]
fn a_stalled_room_gets_no_newcomers_and_its_orders_end_as_they_are_reported() {
    let server = start::<0>();
    server.rooms().open(RoomSpec::new("tar", "brief")).unwrap();
    block_on(async {
        let ann = join(&server, "ann", Some("tar")).await.unwrap();
        let _bob = join(&server, "bob", Some("tar")).await.unwrap();
        hang(0);
        let kick = format!("POST /admin/rooms/tar/players/{}/kick", ann.core().player().unwrap());
        let [kick, ban] = thread::scope(|scope| {
            let orders = [(&*kick, ""), ("POST /admin/bans", r#"{"player": "bob"}"#)];
            let server = &server;
            let asked = orders.map(|(route, body)| scope.spawn(move || ask(server, route, body)));
            asked.map(|it| it.join().unwrap())
        });
        assert_eq!((kick.status, ban.status, &ban.body["removed"]), (503, 201, &json!(0)));
        assert_has(&kick.body.to_string(), "withdrawn");
        assert_has(&ban.body["pending"].to_string(), "tar");

        await_probe(&server, "/healthz", "not ticking");
        await_probe(&server, "/readyz", "ok");
        let cy = join(&server, "cy", None).await.unwrap();
        assert_eq!(cy.core().room(), Some("main"));
        await_probe(&server, "/readyz", "not ticking");
        assert_has(&join(&server, "di", None).await.err().unwrap().detail, "has stalled");
        for name in ["a", "b"] {
            assert_eq!(
                ask(&server, "POST /admin/rooms", &json!({ "name": name }).to_string()).status,
                201
            );
            let answers = || ask(&server, &format!("GET /admin/rooms/{name}"), "").status == 200;
            assert!(
                eventually(|| answers().then_some(())).is_some(),
                "{name} is on the stalled thread"
            );
        }

        HANGS[0][0].store(false, Relaxed);
        await_probe(&server, "/readyz", "ok");
        let people = || server.rooms().list().pop().unwrap().people;
        assert!(eventually(|| (people() == ["ann"]).then_some(())).is_some(), "{:?}", people());
        let again = join(&server, "cy", None).await.unwrap();
        assert_eq!(again.core().room(), Some("main"), "its own seat is there");
    });
}

#[test]
fn a_room_that_hangs_on_the_thread_of_the_handshakes_leaves_the_server_unready() {
    let server = start::<1>();
    for (name, game) in [("sound", "swarm"), ("tar", "brief")] {
        // A mode runs only in a match, which takes players.
        let mut room = RoomSpec::new(name, game);
        room.fill = Some(2);
        server.rooms().open(room).unwrap();
    }
    await_probe(&server, "/readyz", "ok");
    hang(1);
    await_probe(&server, "/readyz", "not taking connections");
    HANGS[1][0].store(false, Relaxed);
    await_probe(&server, "/readyz", "ok");
}
