//! Bots playing on a server.

use std::{net::TcpListener, thread, time::Duration};

use crate::support::{Server, assert_has, gavel};

#[test]
fn bots_fight_die_respawn_and_collect() {
    let server = Server::start("--seed 1");
    let mut bots = server.bots("--count 8 --duration 200");
    bots.await_line(|progress| progress.contains("8/8 playing") && !progress.contains(", 0 "));
    let ended = bots.stop_with("INT");

    let report = ended.played(8);
    for key in ["kills", "deaths", "respawns", "pickups", "state_checks"] {
        assert!(report[key].as_u64() > Some(0), "{key} in {report}");
    }
    assert!(report["respawns"].as_u64() <= report["deaths"].as_u64(), "{report}");
    assert!(report["refusals"].is_u64(), "{report}");
    assert_has(&ended.stderr, "state mismatches");
    server.await_metric(r#"gavel_disconnects_total{reason="left"}"#, |left| left == 8.0);
    server.await_metric("gavel_players", |players| players == 0.0);
    server.await_metric("gavel_connections", |open| open == 0.0);
}

#[test]
fn a_swarm_sees_itself_and_stops_after_its_duration() {
    let server = Server::start("--game swarm --tick-rate 30 --send-rate 10");
    let report = server.bots("--count 12 --duration 2 --behavior swarm-aim").wait().played(12);
    let entities = report["entities_per_snapshot"].as_f64().unwrap();
    assert!(entities > 6.0 && entities <= 12.0, "{report}");
    assert!(report["payload_bytes_per_client_s"].as_f64() > Some(0.0), "{report}");
    assert_eq!(report["kills"], 0);
    let most = 12.0 * (server.metric("gavel_tick_seconds_count") / 3.0 + 1.0);
    assert!(report["snapshots"].as_f64() <= Some(most), "one in three ticks: {report}");
}

#[test]
fn a_stalled_server_skips_ticks_and_keeps_its_players() {
    let server = Server::start("--game swarm");
    let bots = server.staying_bots(2);
    let skipped = server.metric("gavel_ticks_skipped_total");
    server.process.signal("STOP");
    thread::sleep(Duration::from_secs(1));
    server.process.signal("CONT");

    server.await_metric("gavel_ticks_skipped_total", |now| now >= skipped + 30.0);
    assert!(server.metric("gavel_tick_overruns_total") > 0.0);
    let ticks = server.metric("gavel_tick_seconds_count");
    server.await_metric("gavel_tick_seconds_count", |now| now > ticks + 60.0);
    bots.stop_with("TERM").played(2);
}

#[test]
fn bots_say_when_the_routes_are_not_their_servers() {
    let (server, other) = (Server::start("--game swarm"), Server::start("--game swarm"));
    let folder = tempfile::tempdir().unwrap();
    let bots = |http| {
        gavel(
            folder.path(),
            &format!("bots --json --count 3 --connect {} --http {http}", server.quic),
        )
    };
    bots(other.http).lost("failed", 3, &format!("plays on port {}", other.quic.port()));

    let stranger = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = stranger.local_addr().unwrap();
    thread::spawn(move || drop(stranger.accept()));
    bots(address).lost("failed", 3, &format!("cannot read http://{address}/info"));
}
