//! A client is told why it was closed.

use gavel_protocol::{Close, CloseReason, PROTOCOL_VERSION};
use quinn::{Connection, ConnectionError};

use crate::support::{Server, assert_has, block_on, connect_bare, eventually};

/// Waits for the server to close the connection.
pub async fn close_of(connection: &Connection) -> Close {
    match connection.closed().await {
        ConnectionError::ApplicationClosed(close) => {
            Close::from_wire(close.error_code.into_inner(), &close.reason)
        }
        other => panic!("closed without a reason: {other}"),
    }
}

#[test]
fn a_full_room_says_so() {
    let server = Server::start("--game swarm --max-players 2");
    let ended = server.bots("--count 5 --duration 1").wait();
    ended.lost("failed", 3, "the room is full");
    assert_eq!((&ended.json()["connected"], &ended.json()["dropped"]), (&2.into(), &0.into()));
}

#[test]
fn another_version_is_told_both_versions() {
    let server = Server::start("--game swarm");
    let close = block_on(async {
        let connection = connect_bare(server.quic).await.unwrap();
        let (mut send, _recv) = connection.open_bi().await.unwrap();
        send.write_all(&4242u32.to_le_bytes()).await.unwrap();
        close_of(&connection).await
    });
    assert_eq!(close.reason, CloseReason::VersionMismatch);
    assert_has(&close.detail, "version 4242");
    assert_has(&close.detail, &format!("version {PROTOCOL_VERSION}"));
}

#[test]
fn either_signal_closes_every_client_with_the_reason() {
    for (signal, flags, reason) in [
        ("TERM", "--restore false", CloseReason::Shutdown),
        ("INT", "--journal false", CloseReason::Shutdown),
        ("INT", "", CloseReason::Suspended),
    ] {
        let flags = format!("--game swarm --drain-timeout 1 --handshake-timeout 600 {flags}");
        let server = Server::start(&flags);
        let bots = server.staying_bots_with(4, "--resume-for 1");
        let not_yet_joined = block_on(async {
            let connection = connect_bare(server.quic).await.unwrap();
            // The server's side of the handshake ends later, and no reason can be sent before.
            while connection.stats().frame_rx.handshake_done == 0 {
                tokio::time::sleep(std::time::Duration::from_millis(5)).await;
            }
            server.process.signal(signal);
            close_of(&connection).await
        });
        assert_eq!(not_yet_joined.reason, reason);
        bots.wait().lost("dropped", 4, "the server is shutting down");
        server.process.wait().exited(0);
    }
}

#[test]
fn connections_past_a_cap_are_refused_until_one_ends() {
    for (flags, result) in [
        ("--max-connections 2", "server_full"),
        ("--max-connections-per-address 2 --limit-loopback", "address_full"),
    ] {
        let mut server = Server::start(&format!("--game swarm {flags}"));
        server.bots("--count 3 --duration 1").wait().lost("failed", 1, "it has too many");
        server.process.await_line(|it| it.contains("refused a connection"));
        assert!(server.metric(&format!(r#"gavel_handshakes_total{{result="{result}"}}"#)) >= 1.0);
        server.await_metric("gavel_connections", |open| open == 0.0);
        server.bots("--count 2 --duration 1").wait().played(2);
    }
}

#[test]
fn an_address_that_keeps_shaking_hands_is_refused() {
    let server = Server::start("--game swarm --max-handshakes-per-address 2 --limit-loopback");
    server.bots("--count 3 --duration 1").wait().lost("failed", 1, "it has too many");
    assert!(server.metric(r#"gavel_handshakes_total{result="too_often"}"#) >= 1.0);
}

#[test]
fn a_client_that_vanishes_gives_up_its_place() {
    let server = Server::start("--game swarm --idle-timeout 3 --resume-grace 1");
    drop(server.staying_bots(1));
    server.await_metric(r#"gavel_disconnects_total{reason="connection_lost"}"#, |n| n == 1.0);
    server.await_metric("gavel_players", |players| players == 0.0);
    server.await_metric("gavel_leaves_total", |leaves| leaves == 1.0);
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
