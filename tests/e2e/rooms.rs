//! Many rooms in one process.

use gavel_protocol::stream::ResumeSecret;
use serde_json::{Value, json};

use crate::support::{Server, assert_has, enter, eventually, gavel};

fn start(flags: &str) -> Server {
    Server::start(&format!("--game swarm --admin-token open-sesame {flags}"))
}

fn rooms(server: &Server, key: &str) -> Value {
    let list = server.admin("GET rooms", "").body;
    list["rooms"].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

#[test]
fn rooms_have_their_own_games_and_threads_and_close_alone() {
    let mut server = start("--threads 2");
    let map = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/yard.map");
    let duel = json!({ "name": "duel", "game": "arena", "map": map, "table": "easy" });
    let opened = server.admin("POST rooms", &duel.to_string());
    assert_eq!((opened.status, &opened.body["table"]), (201, &duel["table"]), "{}", opened.body);
    server.process.await_line(|it| it.contains(r#""room":"duel""#) && it.contains(r#""thread":1"#));

    let in_duel = server.staying_bots_with(2, "--room duel");
    let in_main = server.staying_bots_with(1, "--room main");
    assert_eq!(
        (rooms(&server, "game"), rooms(&server, "players")),
        (json!(["arena", "swarm"]), json!([2, 1]))
    );
    assert_has(&server.get("/info?room=duel").1, r#""table":"easy""#);
    assert_has(&server.get("/info?room=duel").1, r#""level":{"name":"yard","hash":""#);
    server.bots("--count 1 --room attic").wait().lost("failed", 1, "there is no such room");

    assert_eq!(server.admin("DELETE rooms/duel", r#"{"reason": "Lunch."}"#).status, 200);
    in_duel.wait().lost("dropped", 2, "Lunch.");
    assert_eq!(rooms(&server, "name"), json!(["main"]));
    in_main.stop_with("INT").played(1);
}

#[test]
fn any_seat_fills_one_listed_room_after_another() {
    let server = start("--max-players 2");
    for room in [r#"{"name": "b", "listed": true}"#, r#"{"name": "a"}"#] {
        assert_eq!(server.admin("POST rooms", room).status, 201);
    }
    let _bots = server.staying_bots(3);
    assert_eq!(rooms(&server, "players"), json!([0, 1, 2]));
    server.bots("--count 2 --duration 0.5").wait().lost("failed", 1, "the room is full");
    assert_eq!(server.info()["rooms"].as_array().unwrap().len(), 2);

    assert_eq!(server.admin("DELETE rooms/b", "").status, 200);
    assert_eq!(server.get("/readyz"), (503, "full\n".to_owned()));
    assert_eq!(server.admin("DELETE rooms/main", "").status, 200);
    assert_eq!(server.get("/readyz"), (503, "no listed room is open\n".to_owned()));
}

#[test]
fn an_empty_room_expires_but_the_first_never_does() {
    let server = start("--room-expiry 1");
    assert_eq!(server.admin("POST rooms", r#"{"fill": 2}"#).status, 201);
    assert!(eventually(|| (rooms(&server, "name") == json!(["main"])).then_some(())).is_some());
    server.await_metric("gavel_bots", |bots| bots == 0.0);
    server.await_metric("gavel_rooms", |rooms| rooms == 1.0);
}

#[test]
fn a_room_that_cannot_be_opened_is_refused_with_the_cause() {
    let server = start("--max-rooms 2");
    for (body, status, words) in [
        (r#"{"name": "../up"}"#, 422, "ASCII letters"),
        (r#"{"name": "main"}"#, 409, "already"),
        (r#"{"game": "nothing"}"#, 422, "nothing"),
        (r#"{"table": "nothing"}"#, 422, "nothing"),
        (r#"{"max_players": 0}"#, 422, "1 to 4096 places"),
        (r#"{"max_players": 1, "fill": 2}"#, 422, "cannot be filled"),
        (r#"{"nmae": "a"}"#, 400, "nmae"),
        ("", 201, "swarm"),
        ("{}", 409, "limit of 2 rooms"),
    ] {
        let answer = server.admin("POST rooms", body);
        assert_eq!(answer.status, status, "{body}: {}", answer.body);
        assert_has(&answer.body.to_string(), words);
    }
}

#[test]
fn the_health_command_follows_the_server() {
    let (mut server, here) = (start("--admin-http 127.0.0.1:0"), std::env::temp_dir());
    let line = server.process.await_line(|it| it.contains("admin_http"));
    let private = serde_json::from_str::<Value>(&line).unwrap()["admin_http"].take();
    let health = format!("health --admin-http {}", private.as_str().unwrap());
    gavel(&here, &health).exited(0);
    server.process.signal("STOP");
    gavel(&here, &health).failed_with(1, &["healthz"]);
}

#[tokio::test]
async fn a_kept_secret_finds_its_room_and_its_player() {
    let server = start("");
    assert_eq!(server.admin("POST rooms", r#"{"name": "b", "listed": true}"#).status, 201);
    let _fuller = server.staying_bots_with(2, "--room main");
    let (dialer, secret) = (server.dialer(server.quic), Some(ResumeSecret::new([7; 32])));
    let first =
        enter(&dialer, |it| (it.secret, it.room) = (secret, Some("b".into()))).await.unwrap();
    let kept = first.core().secret().unwrap().expose();
    let again = enter(&dialer, |it| it.secret = kept.parse().ok()).await.unwrap();
    assert_eq!((again.core().room(), again.core().player()), (Some("b"), first.core().player()));
    let hash = again.core().level().unwrap().hash().to_string();
    assert_eq!(server.info()["level"]["hash"], hash);
}
