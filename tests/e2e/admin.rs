//! The admin API.

use std::{fs, net::SocketAddr, os::unix::fs::PermissionsExt};

use gavel_client_sim::{ClientConfig, ClientCore, ClientStatus};
use gavel_protocol::{CloseReason, Event};
use gavel_sim::defs::Verb;
use serde_json::{Value, json};

use crate::support::{
    ANY_PORTS, Answer, Process, Server, TOKEN, assert_has, block_on, command, eventually, exchange,
    gavel, play_until, send,
};

const MANUAL: &str = include_str!("../../docs/operator/admin.md");
const NAME: &str = "<b>\"Zoë\"</b>";

fn call(server: &Server, method: &str, path: &str, body: &str) -> Answer {
    let request = format!("{method} /admin/rooms/main{path}");
    exchange(server.http, &request, &format!("Bearer {TOKEN}"), body)
}

#[track_caller]
fn get(server: &Server, path: &str) -> Value {
    let answer = eventually(|| Some(call(server, "GET", path, "")).filter(|it| it.status != 503));
    let Answer { status, body, .. } = answer.unwrap();
    assert_eq!(status, 200, "{path}: {body}");
    body
}

/// The first item of the list at `path` that is `wanted`, once there is one.
fn await_item(server: &Server, list: &str, wanted: impl Fn(&Value) -> bool) -> Value {
    let find =
        || get(server, &format!("/{list}"))[list].as_array()?.iter().find(|it| wanted(it)).cloned();
    eventually(find).unwrap_or_else(|| panic!("not among the {list}"))
}

fn start(flags: &str) -> Server {
    Server::start(&format!("--admin-token {TOKEN} {flags}"))
}

#[test]
fn every_route_in_the_manual_needs_the_token_and_no_log_has_it() {
    let server = start("--game swarm --log-level trace");
    let routes = MANUAL.lines().filter_map(|it| it.strip_prefix("| `")?.split('`').next());
    let is_route = |it: &&str| ["GET ", "POST ", "DELETE "].iter().any(|verb| it.starts_with(verb));
    let mut routes: Vec<_> = routes.filter(is_route).collect();
    // Closing the room comes last, because the other routes need it.
    routes.sort_by_key(|&route| route == "DELETE …");
    assert!(routes.len() > 12, "{routes:?}");
    for route in routes {
        let request = route.replace('…', "/admin/rooms/main").replace("ID", "1");
        for wrong in
            ["", "Bearer", "Bearer open-sesam", "Bearer open-sesame!", "Basic open-sesame", TOKEN]
        {
            let answer = exchange(server.http, &request, wrong, "");
            assert_eq!(answer.status, 401, "{request} with {wrong:?}");
            assert_has(&answer.head, "www-authenticate: Bearer");
            assert_has(answer.body["error"].as_str().unwrap(), "admin token");
        }
        for (query, body) in [("?colour=1", ""), ("", r#"{"colour": 1}"#)] {
            let request = request.replace("?after=1", "") + query;
            let answer = exchange(server.http, &request, "Bearer open-sesame", body);
            assert_eq!(answer.status, 400, "{request} with {body}");
            assert_has(answer.body["error"].as_str().unwrap(), "colour");
        }
        let answer = exchange(server.http, &request, "bearer  open-sesame", "");
        assert!(![401, 405].contains(&answer.status), "{request}");
        assert!(!answer.body.to_string().contains("no such route"), "{request}");
    }
    for path in [&format!("/admin/rooms?token={TOKEN}&access_token={TOKEN}"), "/admin/else"] {
        assert_eq!(server.get(path).0, 401);
    }
    let page = exchange(server.http, "GET /admin/", "", "");
    assert_has(page.body.as_str().unwrap(), "<title>Gavel dashboard");
    assert_has(&page.head, "content-security-policy: default-src 'none'");
    assert_has(&exchange(server.http, "GET /admin", "", "").head, "location: admin/");
    let ended = server.process.stop_with("TERM");
    assert!(!(ended.stdout + &ended.stderr).contains("sesame"));
}

#[test]
fn a_token_is_generated_into_a_private_file_or_comes_from_a_variable_or_the_settings() {
    let folder = tempfile::tempdir().unwrap();
    let opens = |server: &Server, token: &str| {
        exchange(server.http, "GET /admin/rooms", &format!("Bearer {token}"), "").status == 200
    };
    let server = Server::start_in(folder.path(), "--game swarm");
    let file = folder.path().join("gavel-data/admin-token");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let token = fs::read_to_string(file).unwrap().trim().to_owned();
    assert!(opens(&server, &token));
    let ended = server.process.stop_with("TERM");
    assert!(!(ended.stdout + &ended.stderr).contains(&token));

    let settings = "version = 1\ngame = 'swarm'\nadmin_token = 'from-file'";
    fs::write(folder.path().join("s.toml"), settings).unwrap();
    let mut serve = Server::command(folder.path(), "--config s.toml");
    let server = Server::from_command(&mut serve);
    assert!(opens(&server, "from-file") && !opens(&server, &token));
    drop(server);
    let server = Server::from_command(serve.env("GAVEL_ADMIN_TOKEN", "from-variable"));
    assert!(opens(&server, "from-variable") && !opens(&server, "from-file"));

    let ended = Process::start(serve.env("GAVEL_ADMIN_TOKEN", "open sesame")).wait();
    ended.failed_with(2, &["admin token", "no spaces"]);
    let help = Process::start(serve.arg("--help")).wait();
    assert!(!(ended.stderr + &help.stdout).contains("sesame"));
}

#[test]
fn the_demo_prints_a_link_that_signs_in_and_outlasts_a_kick() {
    let folder = tempfile::tempdir().unwrap();
    let args = format!("demo --game swarm --bots 2 {ANY_PORTS}");
    let mut demo = Process::start(&mut command(folder.path(), &args));
    let line = demo.await_line(|line| line.contains("dashboard"));
    let (address, token) =
        line.split_once("http://").unwrap().1.split_once("/admin/#token=").unwrap();
    let ask = |request| exchange(address.parse().unwrap(), request, &format!("Bearer {token}"), "");
    let await_players = |count: u32| {
        let room = || ask("GET /admin/rooms/main").body;
        eventually(|| Some(room()).filter(|it| it["players"] == count)).unwrap()
    };
    assert_eq!(await_players(2)["game"], "swarm");

    eventually(|| (ask("POST /admin/rooms/main/players/1/kick").status == 200).then_some(()))
        .unwrap();
    await_players(1);
    let advice = demo.await_line(|line| line.contains("gavel bots"));
    let (_, advised) = advice.split_once("gavel ").unwrap();
    gavel(folder.path(), &format!("{advised} --count 1 --duration 0.2 --json")).played(1);
    demo.stop_with("INT").exited(0);
}

#[test]
fn a_private_address_takes_the_admin_routes_and_the_metrics() {
    let mut server = start("--game swarm --admin-http 127.0.0.1:0");
    let line = server.process.await_line(|line| line.contains("admin_http"));
    let line: Value = serde_json::from_str(&line).unwrap();
    let private: SocketAddr = line["admin_http"].as_str().unwrap().parse().unwrap();
    let status = |to, path| exchange(to, &format!("GET {path}"), "Bearer open-sesame", "").status;
    for path in ["/admin/rooms", "/admin/", "/metrics"] {
        assert_eq!([status(server.http, path), status(private, path)], [404, 200], "{path}");
    }
    assert_eq!([status(server.http, "/info"), status(private, "/info")], [200, 404]);
    assert_eq!(exchange(private, "GET /admin/rooms", "", "").status, 401);

    let folder = tempfile::tempdir().unwrap();
    gavel(folder.path(), &format!("serve --game swarm {ANY_PORTS} --admin-http {private}"))
        .failed_with(1, &["already in use", "--admin-http"]);
}

#[test]
fn a_public_address_has_neither_the_admin_routes_nor_the_metrics() {
    const STRONG: &str = "c1f05e7a94b3d862";
    let folder = tempfile::tempdir().unwrap();
    let serve = |flags: &str| {
        let flags = format!("--game swarm --log-format json --listen 127.0.0.1:0 {flags}");
        Process::start(&mut command(folder.path(), &format!("serve {flags}")))
    };
    for exposed in ["--http 0.0.0.0:0", "--http 127.0.0.1:0 --admin-http 0.0.0.0:0"] {
        let ended = serve(&format!("{exposed} --admin-token {TOKEN}")).wait();
        ended.failed_with(2, &["admin token could be guessed"]);
    }
    let mut server = serve(&format!("--http 0.0.0.0:0 --admin-token {STRONG}"));
    let line: Value =
        serde_json::from_str(&server.await_line(|it| it.contains("admin_http"))).unwrap();
    let [mut public, private] =
        ["http", "admin_http"].map(|it| line[it].as_str().unwrap().parse::<SocketAddr>().unwrap());
    assert!(private.ip().is_loopback());
    public.set_ip(private.ip());
    let status =
        |to, path| exchange(to, &format!("GET {path}"), &format!("Bearer {STRONG}"), "").status;
    for path in ["/admin/bans", "/admin/", "/metrics"] {
        assert_eq!([status(public, path), status(private, path)], [404, 200], "{path}");
    }
    assert_eq!(status(public, "/info"), 200);
}

#[test]
fn a_proxy_before_the_page_does_not_reach_the_admin_routes_or_the_metrics() {
    let server = start("--game swarm");
    let headers = format!("Bearer {TOKEN}\r\nX-Forwarded-For: 192.0.2.1");
    let status = |path| exchange(server.http, &format!("GET {path}"), &headers, "").status;
    assert_eq!(["/admin/bans", "/admin/", "/metrics", "/info"].map(status), [404, 404, 404, 200]);
}

#[test]
fn a_bad_request_gets_its_status_and_a_reason_in_json() {
    let server = start("--game swarm");
    let long_reason = json!({ "reason": "x".repeat(257) }).to_string();
    for (method, path, body, status, words) in [
        ("GET", "-2/players", "", 404, "no room \"main-2\""),
        ("GET", "/nothing", "", 404, "no such route"),
        ("GET", "/players/7", "", 404, "no player 7"),
        ("GET", "/entities/70000", "", 404, "no character"),
        ("GET", "/players/me", "", 400, "me"),
        ("GET", "%ff", "", 400, "UTF-8"),
        ("GET", "/events?after=-1", "", 400, "after=ID"),
        ("GET", "/events?after=1&after=2", "", 400, "after=ID"),
        ("GET", "/players?after=1", "", 400, "no query parameter \"after\""),
        ("POST", "/phase", r#"["InGame"]"#, 400, "a JSON object"),
        ("GET", "/phase", "", 405, "another method"),
        ("POST", "/players/7/kick", "", 404, "no player 7"),
        ("POST", "/players/7/kick", r#"{"why": ""}"#, 400, "expected `reason`"),
        ("POST", "/players/7/kick", &long_reason, 422, "over 256 bytes"),
        ("POST", "/phase", "{", 400, "cannot read the body"),
        ("POST", "/phase", &"[".repeat(4000), 400, "cannot read the body"),
        ("POST", "/phase", &" ".repeat(4097), 413, "over 4096 bytes"),
        ("POST", "/phase", r#"{"phase": "ingame"}"#, 422, "did you mean \"InGame\"?"),
    ] {
        let answer = call(&server, method, path, body);
        assert_eq!(answer.status, status, "{path}: {}", answer.body);
        assert_has(answer.body["error"].as_str().unwrap(), words);
    }
}

#[test]
fn a_player_is_listed_inspected_refused_in_a_new_phase_and_told_why_it_is_kicked() {
    let server = start("--game swarm");
    get(&server, "/events");
    block_on(async {
        let core = ClientCore::new(ClientConfig::new(NAME));
        let mut client = server.dialer(server.quic).connect(core).await.unwrap();
        let is_playing = || get(&server, "")["stage"] == "play";
        play_until(&mut client, |it| {
            it.character().is_some_and(|me| me.is_alive()) && is_playing()
        })
        .await;

        let player = await_item(&server, "players", |it| it["name"] == NAME);
        for key in ["rtt_ms", "sent_bytes", "received_bytes"] {
            assert!(player["connection"][key].as_f64() > Some(0.0), "{player}");
        }
        let pawn = await_item(&server, "entities", |it| it["player"] == player["id"]);
        assert_eq!((&pawn["kind"], &pawn["name"]), (&json!("character"), &player["class"]));
        assert_eq!(get(&server, &format!("/entities/{}", pawn["id"]))["name"], NAME);
        assert_eq!(get(&server, &format!("/players/{}", player["id"]))["pawn"], pawn["id"]);

        assert_eq!(call(&server, "POST", "/phase", r#"{"phase": "Loading"}"#).status, 200);
        assert_eq!(get(&server, "")["phase"], "Loading");
        client.core_mut().give_intent(Verb::Jump.intent()).unwrap();
        let is_refusal = |(_, event)| matches!(event, Event::Refused { .. });
        while !std::iter::from_fn(|| client.core_mut().poll_event()).any(is_refusal) {
            let seen = client.core().stats().snapshots;
            play_until(&mut client, |it| it.stats().snapshots > seen).await;
        }
        let refusal = await_item(&server, "events", |it| it["kind"] == "refused");
        assert_eq!(refusal["fields"]["who"], NAME);
        assert_eq!(refusal["fields"]["action"], "Action.Move.Jump");
        assert_has(&refusal["fields"]["why"].to_string(), "Loading");

        let kick = format!("/players/{}/kick", player["id"]);
        assert_eq!(call(&server, "POST", &kick, r#"{"reason": "Be nice."}"#).status, 200);
        assert_eq!(get(&server, "/players")["players"], json!([]));
        play_until(&mut client, |it| matches!(it.status(), ClientStatus::Closed(_))).await;
        let ClientStatus::Closed(close) = client.core().status() else { unreachable!() };
        assert_eq!((close.reason, &*close.detail), (CloseReason::Kicked, "Be nice."));
    });
    for kind in ["joined", "kicked", "left"] {
        assert_eq!(await_item(&server, "events", |it| it["kind"] == kind)["fields"]["who"], NAME);
    }
}

#[test]
fn an_enemy_shows_its_goal_and_the_manual_names_every_key() {
    let server = start("--game coop --fill 1");
    let enemy =
        await_item(&server, "entities", |it| it["kind"] == "character" && it["player"].is_null());
    let inspect = || Some(get(&server, &format!("/entities/{}", enemy["id"])));
    let inspection =
        eventually(|| inspect().filter(|it| it["intention"]["goal"].is_string())).unwrap();
    assert!(inspection["intention"]["plan"].is_array() && inspection["owner"].is_null());

    let history =
        eventually(|| Some(get(&server, "/history")).filter(|it| it["samples"][1].is_object()));
    let (history, level) = (history.unwrap(), get(&server, "/level"));
    let times = history["samples"][1]["phase_ms"].as_array().unwrap();
    assert_eq!(times.len(), history["phases"].as_array().unwrap().len());
    assert!(times.iter().all(|ms| ms.as_f64() > Some(0.0)), "{history}");
    history["phases"]
        .as_array()
        .unwrap()
        .iter()
        .for_each(|it| assert_has(MANUAL, &format!("`{}`", it.as_str().unwrap())));

    let [x, z] = [(0, 0), (2, 1)].map(|(axis, of_plan)| {
        let metres =
            enemy["position"][axis].as_f64().unwrap() - level["origin"][of_plan].as_f64().unwrap();
        (metres / level["cell"].as_f64().unwrap()) as usize
    });
    assert_eq!(&level["ground"][z].as_str().unwrap()[x..=x], ".");

    let [room, players, events, reload] =
        ["", "/players", "/events", "/reload"].map(|it| get(&server, it));
    let nested = [&players["players"][0], &history["samples"][0], &level["props"][0]];
    for object in [&room, &players, &events, &reload, &enemy, &inspection, &history, &level]
        .into_iter()
        .chain(nested)
    {
        object.as_object().unwrap().keys().for_each(|key| assert_has(MANUAL, &format!("`{key}`")));
    }
}

#[test]
fn a_reload_tells_whether_it_took_and_what_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let manifest =
        gavel_sim::Source::embedded("swarm").unwrap().file("game.toml").unwrap().to_owned();
    let write = |file: &str, text: &str| fs::write(folder.path().join(file), text).unwrap();
    write("game.toml", &format!("extends = 'swarm'\n{manifest}"));
    let server = Server::start_in(folder.path(), &format!("--game . --admin-token {TOKEN}"));
    let reload = |status| {
        let answer = call(&server, "POST", "/reload", "");
        assert!([status, 202].contains(&answer.status), "{}", answer.body);
        eventually(|| Some(get(&server, "/reload")).filter(|it| it["status"] != "loading")).unwrap()
    };
    let first = get(&server, "")["fingerprint"].clone();
    assert_eq!(reload(200)["status"], "unchanged");

    write("more.toml", "version = 1\n[effect.glow]\nduraton = 1\n");
    let failed = reload(422);
    assert_eq!(failed["status"], "failed");
    let fault =
        failed["diagnostics"].as_array().unwrap().iter().find(|it| it["line"] == 3).unwrap();
    assert_has(fault["file"].as_str().unwrap(), "more.toml");
    assert_has(fault["hint"].as_str().unwrap(), "duration");
    assert_eq!(get(&server, "")["fingerprint"], first);

    write("more.toml", "version = 1\n[effect.glow]\nduration = 1\n");
    assert_eq!(reload(200)["status"], "reloaded");
    assert_ne!(get(&server, "")["fingerprint"], first);
    let counts = ["gavel_reloads_total", "gavel_reloads_failed_total"].map(|it| server.metric(it));
    assert_eq!(counts, [1.0, 1.0]);
}

#[test]
fn readers_that_stall_hold_up_neither_the_room_nor_other_readers() {
    let server = start("--game swarm --tick-rate 240");
    get(&server, "/level");
    let ask = |path| {
        send(server.http, &format!("GET /admin/rooms/main/{path}"), "Bearer open-sesame", "")
    };
    let stalled: Vec<_> =
        ["level", "events", "history", "entities"].repeat(6).into_iter().map(ask).collect();
    let tick = || get(&server, "")["tick"].as_u64().unwrap();
    let before = tick();
    assert!(eventually(|| (tick() > before + 240).then_some(())).is_some());
    drop(stalled);
}
