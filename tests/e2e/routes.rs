//! The HTTP routes.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use gavel_protocol::PROTOCOL_VERSION;

use crate::support::{PATIENCE, Server, TOKEN, assert_has, send};

#[test]
fn a_room_full_of_bots_says_so_and_is_ready_for_people() {
    let server = Server::start("--fill 2 --max-players 2");
    server.await_metric("gavel_bots", |bots| bots == 2.0);
    server.await_status("/readyz", 200);
    let _person = server.staying_bots(1);
    server.await_metric("gavel_bots", |bots| bots == 1.0);
    let info = server.info();
    assert_eq!((info["players"].as_u64(), info["bots"].as_u64()), (Some(1), Some(1)));
}

#[test]
fn the_routes_describe_the_server_but_not_its_seed() {
    const SEED: &str = "918273645546";
    let server = Server::start(&format!("--seed {SEED} --max-players 2 --log-level debug"));
    let info = server.info();
    assert_eq!(info["cert_sha256"], server.hash);
    assert_eq!(info["protocol"], PROTOCOL_VERSION);
    assert_eq!(info["game"], "arena");
    assert_eq!(info["tick_rate"], 60);
    assert_eq!(info["players"], 0);
    assert_eq!(info["quic_port"], server.quic.port());
    server.await_status("/readyz", 200);
    assert_eq!(server.get("/nothing").0, 404);

    let bots = server.staying_bots(2);
    assert_eq!(server.info()["players"], 2);
    server.await_status("/readyz", 503);
    server.await_status("/healthz", 200);
    for series in [
        "gavel_players",
        "gavel_tick_seconds_sum",
        r#"gavel_tick_seconds_bucket{le="+Inf"}"#,
        "gavel_sent_bytes_total",
        "gavel_received_bytes_total",
        "gavel_commands_total",
    ] {
        server.await_metric(series, |value| value > 0.0);
    }
    bots.stop_with("INT").played(2);
    server.await_status("/readyz", 200);

    let public = server.get("/info").1 + &server.get("/metrics").1;
    assert_has(&public, r#"gavel_refusals_total{kind="cooldown"}"#);
    let log = server.process.stop_with("TERM").stderr;
    assert!(!public.contains(SEED) && !log.contains(SEED));
    log.lines().for_each(|line| drop(serde_json::from_str::<serde_json::Value>(line).unwrap()));
}

#[test]
fn the_manual_names_every_metric() {
    let metrics = Server::start("--game swarm").get("/metrics").1;
    let names = metrics.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next());
    let names: Vec<_> = names.collect();
    assert!(names.len() > 10, "{metrics}");
    for name in names {
        assert!(
            include_str!("../../docs/reference/settings.md").contains(&format!("`{name}`")),
            "{name}"
        );
    }
}

#[test]
fn slow_http_clients_are_shed_and_lock_nobody_out() {
    let server = Server::start("--game swarm");
    let begin_request = |_| {
        let mut stream = TcpStream::connect(server.http).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(b"GET /metrics HTTP/1.1\r\nHost: ").unwrap();
        stream
    };
    let slow: Vec<_> = (0..200).map(begin_request).collect();
    server.await_status("/healthz", 200);
    for mut stream in slow {
        let end = stream.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(end, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{end:?}");
    }
}

#[test]
fn idle_connections_and_a_rush_of_fetches_cut_no_request() {
    const BYTES: usize = 200_000;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("index.html"), "x".repeat(BYTES)).unwrap();
    let flags = format!("--game swarm --web-dir . --admin-token {TOKEN}");
    let server = Server::start_in(folder.path(), &flags);
    let connect = || TcpStream::connect(server.http).unwrap();

    let mut under_way = connect();
    let head = format!("Authorization: Bearer {TOKEN}\r\nContent-Length: 15\r\n\r\n");
    write!(under_way, "POST /admin/bans HTTP/1.0\r\n{head}").unwrap();
    let fetches: Vec<_> = (0..200).map(|_| send(server.http, "GET /", "", "")).collect();
    let _idle: Vec<_> = (0..128).map(|_| connect()).collect();
    server.await_status("/healthz", 200);

    under_way.write_all(br#"{"player": "a"}"#).unwrap();
    assert_has(&std::io::read_to_string(under_way).unwrap(), " 201 ");
    for fetch in fetches {
        let answer = std::io::read_to_string(fetch).unwrap();
        assert_eq!(answer.split_once("\r\n\r\n").unwrap().1.len(), BYTES);
    }
}

#[test]
fn a_server_that_refuses_every_connection_is_not_ready() {
    let server = Server::start("--game swarm --max-connections 1");
    let bots = server.staying_bots(1);
    assert_eq!(server.get("/readyz"), (503, "too many connections\n".to_owned()));
    bots.stop_with("INT").played(1);
    server.await_status("/readyz", 200);
}
