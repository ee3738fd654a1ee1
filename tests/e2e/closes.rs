//! A client is told why it was closed.

use gavel_protocol::{CloseReason, PROTOCOL_VERSION};

use crate::support::{Raw, Server, assert_has, block_on, eventually, over_both};

#[test]
fn a_full_room_says_so() {
    over_both(|transport| {
        let server = Server::start("--game swarm --max-players 2").over(transport);
        let ended = server.bots("--count 5 --duration 1").wait();
        ended.lost("failed", 3, "the room is full");
        assert_eq!((&ended.json()["connected"], &ended.json()["dropped"]), (&2.into(), &0.into()));
    });
}

#[test]
fn another_version_is_told_both_versions() {
    over_both(|transport| {
        let server = Server::start("--game swarm").over(transport);
        let close = block_on(async {
            let mut raw = Raw::connect(&server).await.unwrap();
            raw.write(&4242u32.to_le_bytes()).await;
            raw.closed().await
        });
        assert_eq!(close.reason, CloseReason::VersionMismatch);
        assert_has(&close.detail, "version 4242");
        assert_has(&close.detail, &format!("version {PROTOCOL_VERSION}"));
    });
}

#[test]
fn either_signal_closes_every_client_with_the_reason() {
    over_both(|transport| {
        for (signal, flags, reason) in [
            ("TERM", "--restore false", CloseReason::Shutdown),
            ("INT", "--journal false", CloseReason::Shutdown),
            ("INT", "", CloseReason::Suspended),
        ] {
            let flags = format!("--game swarm --drain-timeout 1 --handshake-timeout 600 {flags}");
            let server = Server::start(&flags).over(transport);
            let bots = server.staying_bots_with(4, "--resume-for 1");
            let not_yet_joined = block_on(async {
                let mut raw = Raw::connect(&server).await.unwrap();
                server.process.signal(signal);
                raw.closed().await
            });
            assert_eq!(not_yet_joined.reason, reason);
            bots.wait().lost("dropped", 4, "the server is shutting down");
            server.process.wait().exited(0);
        }
    });
}

#[test]
fn connections_past_a_cap_are_refused_until_one_ends() {
    over_both(|transport| {
        for (flags, result) in [
            ("--max-connections 2", "server_full"),
            ("--max-connections-per-address 2 --limit-loopback", "address_full"),
        ] {
            let mut server = Server::start(&format!("--game swarm {flags}")).over(transport);
            server.bots("--count 3 --duration 1").wait().lost("failed", 1, "it has too many");
            server.process.await_line(|it| it.contains("refused a connection"));
            assert!(
                server.metric(&format!(r#"gavel_handshakes_total{{result="{result}"}}"#)) >= 1.0
            );
            server.await_metric("gavel_connections", |open| open == 0.0);
            server.bots("--count 2 --duration 1").wait().played(2);
        }
    });
}

#[test]
fn an_address_that_keeps_shaking_hands_is_refused() {
    over_both(|transport| {
        let server = Server::start("--game swarm --max-handshakes-per-address 2 --limit-loopback")
            .over(transport);
        server.bots("--count 3 --duration 1").wait().lost("failed", 1, "it has too many");
        assert!(server.metric(r#"gavel_handshakes_total{result="too_often"}"#) >= 1.0);
    });
}

#[test]
fn a_client_that_vanishes_gives_up_its_place() {
    over_both(|transport| {
        let server =
            Server::start("--game swarm --idle-timeout 3 --resume-grace 1").over(transport);
        drop(server.staying_bots(1));
        server.await_metric(r#"gavel_disconnects_total{reason="connection_lost"}"#, |n| n == 1.0);
        server.await_metric("gavel_players", |players| players == 0.0);
        server.await_metric("gavel_leaves_total", |leaves| leaves == 1.0);
    });
}

#[test]
fn bots_whose_server_vanishes_are_dropped_even_before_their_connections_time_out() {
    let server = Server::start("--game swarm --idle-timeout 60");
    let bots = server.staying_bots(2);
    server.process.signal("KILL");
    server.process.wait();
    // What the server sent before it died must not be the last word.
    let snapshots = || {
        let progress = bots.stderr();
        let counts = progress.lines().filter_map(|it| it.split(", ").nth(1).map(str::to_owned));
        counts.filter(|it| it.ends_with(" snapshots")).collect::<Vec<_>>()
    };
    let earlier = snapshots().len();
    eventually(|| snapshots()[earlier..].windows(2).any(|it| it[0] == it[1]).then_some(()))
        .unwrap();
    bots.stop_with("INT").lost("dropped", 2, "stopped answering");
}
