//! What only a WebSocket has. All else is tested over both transports.

use std::{io::Cursor, time::Duration};

use gavel_client_sim::quic::{Dialer, Transport};
use gavel_protocol::{CloseReason, stream::Hello, websocket::MAX_FRAME_BYTES};
use tokio::time::timeout;
use tungstenite::{
    Message,
    protocol::frame::{
        FrameSocket,
        coding::{Data, OpCode},
    },
};

use crate::support::{Raw, Relay, Server, assert_has, block_on, enter, play_until};

const FORWARDED: &str = "X-Forwarded-For";

fn messages(bytes: Vec<u8>) -> usize {
    let mut frames = FrameSocket::new(Cursor::new(bytes));
    let frames = std::iter::from_fn(|| frames.read(None).unwrap());
    frames.filter(|it| it.header().opcode == OpCode::Data(Data::Binary)).count()
}

#[test]
fn a_stall_behind_a_buffering_proxy_leaves_no_backlog() {
    let server = Server::start("--game swarm");
    let relay = Relay::start(server.http, |_| {});
    block_on(async {
        let dialer = Dialer::for_url(&relay.url, Transport::WebSocket).unwrap();
        let mut client = enter(&dialer, |_| {}).await.unwrap();
        play_until(&mut client, |it| it.stats().snapshots > 30).await;
        relay.stall();
        let _ = timeout(Duration::from_secs(2), play_until(&mut client, |_| false)).await;
        let [inputs, snapshots] = relay.release().map(messages);
        // Each end had 120 to send.
        assert!(inputs < 40 && snapshots < 30, "{inputs} inputs and {snapshots} snapshots");
        assert!(server.metric("gavel_datagrams_withheld_total") > 0.0);
        let (seen, run) = (client.core().stats().snapshots, server.metric("gavel_commands_total"));
        play_until(&mut client, |it| it.stats().snapshots > seen + 60).await;
        assert!(server.metric("gavel_commands_total") > run);
        assert_eq!(client.core().stats().state_mismatches, 0);
    });
}

#[test]
fn messages_outside_the_contract_are_malformed_before_the_hello_and_after() {
    let server = Server::start("--game swarm");
    let faults = [
        Message::text("hello"),
        Message::binary(vec![]),
        Message::binary(vec![3]),
        Message::binary(vec![0; 1202]),
        Message::binary(vec![1; MAX_FRAME_BYTES + 1]),
    ];
    block_on(async {
        for (fault, has_joined) in faults.iter().flat_map(|it| [(it, false), (it, true)]) {
            let mut raw = Raw::upgrade(&server, &[]).unwrap();
            if has_joined {
                raw.write(&Hello::new("odd").encode()).await;
                raw.admitted().await;
            }
            let Raw::WebSocket(socket) = &mut raw else { unreachable!() };
            socket.send(fault.clone());
            assert_eq!(raw.closed().await.reason, CloseReason::Malformed);
        }
    });
    server.await_metric("gavel_malformed_total", |count| count == 10.0);
    server.await_metric("gavel_websocket_connections", |open| open == 0.0);
    assert_eq!(server.get("/play").0, 426);
}

#[test]
fn a_client_that_falls_silent_is_lost_and_one_that_answers_pings_is_not() {
    let server = Server::start("--game swarm --idle-timeout 2");
    block_on(async {
        let [mut answering, mut silent] = [(); 2].map(|()| Raw::upgrade(&server, &[]).unwrap());
        for raw in [&mut answering, &mut silent] {
            raw.write(&Hello::new("quiet").encode()).await;
            raw.admitted().await;
        }
        while server.metric(r#"gavel_disconnects_total{reason="connection_lost"}"#) == 0.0 {
            assert!(timeout(Duration::from_millis(50), answering.closed()).await.is_err());
        }
        assert!(timeout(Duration::from_millis(300), answering.closed()).await.is_err());
        assert_eq!(server.metric("gavel_connections"), 1.0);
    });
}

/// More than the listener has slots, or lets one address keep busy.
#[test]
fn open_sockets_take_nothing_from_http() {
    rlimit::increase_nofile_limit(4096).unwrap();
    let server = Server::start("--game swarm");
    let _open = Vec::from_iter((0..520).map(|_| Raw::upgrade(&server, &[]).unwrap()));
    assert_eq!(server.get("/info").0, 200);
    for cause in ["evicted", "over_share"] {
        assert_eq!(server.metric(&format!(r#"gavel_http_refusals_total{{cause="{cause}"}}"#)), 0.0);
    }
}

#[test]
fn a_program_that_ends_at_once_has_left_and_is_not_waited_for() {
    let server = Server::start("--game swarm").over(Transport::WebSocket);
    block_on(async { drop(enter(&server.own_dialer(), |_| {}).await.unwrap()) });
    server.await_metric(r#"gavel_disconnects_total{reason="left"}"#, |count| count == 1.0);
}

#[test]
fn limits_and_bans_go_by_the_address_that_a_trusted_proxy_gives() {
    let flags =
        "--game swarm --allow-anonymous --max-connections-per-address 1 --admin-token open-sesame";
    let server = Server::start(&format!("{flags} --trusted-proxies 127.0.0.0/8"));
    let from = |server, address| Raw::upgrade(server, &[(FORWARDED, address)]);
    let (mut first, _second) =
        (from(&server, "192.0.2.1").unwrap(), from(&server, "192.0.2.2").unwrap());
    assert_eq!(from(&server, "192.0.2.3, 192.0.2.1").err(), Some(429));
    block_on(async {
        first.write(&Hello::new("far").encode()).await;
        first.admitted().await;
        assert_eq!(server.admin("POST bans", r#"{"address": "192.0.2.1"}"#).status, 201);
        assert_eq!(first.closed().await.reason, CloseReason::Banned);
    });

    // All who come through any other proxy count as one address, even on loopback.
    let mut server = Server::start(flags);
    let _first = Raw::upgrade(&server, &[(FORWARDED, "192.0.2.1")]).unwrap();
    assert_eq!(Raw::upgrade(&server, &[(FORWARDED, "192.0.2.2")]).err(), Some(429));
    assert_has(&server.process.await_line(|it| it.contains("proxy")), "--trusted-proxies");
    assert!(Raw::upgrade(&server, &[]).is_ok());
}

#[test]
fn a_proxy_does_not_open_a_server_that_is_for_its_own_machine() {
    for flags in ["", "--trusted-proxies 127.0.0.1"] {
        let mut server = Server::start(&format!("--game swarm {flags}"));
        assert_eq!(Raw::upgrade(&server, &[(FORWARDED, "192.0.2.1")]).err(), Some(403));
        server.process.await_line(|it| it.contains("only from its own machine"));
        assert_eq!(server.metric(r#"gavel_handshakes_total{result="forbidden"}"#), 1.0);
    }
}
