//! Broken clients cost only themselves.

use std::time::Duration;

use gavel_client_sim::quic::Transport;
use gavel_protocol::{CloseReason, InputPacket, stream::Hello};
use quinn::TransportConfig;
use rand::{Rng, RngCore, SeedableRng};
use rand_pcg::Pcg32;
use tokio::{net::UdpSocket, time::sleep};

use crate::support::{Raw, Server, block_on, connect_bare, connect_bare_with, over_both};

#[test]
fn honest_bots_play_on_beside_broken_clients() {
    over_both(|transport| {
        let server = Server::start("--game swarm --handshake-timeout 4").over(transport);
        let bots = server.staying_bots(3);
        let mut random = Pcg32::seed_from_u64(1);
        let junk = move || {
            let mut bytes = vec![0; random.random_range(0..1100)];
            random.fill_bytes(&mut bytes);
            bytes
        };

        block_on(async {
            let of_quic_alone = async {
                if transport == Transport::Quic {
                    tokio::join!(
                        junk_that_is_not_quic(&server, junk.clone()),
                        a_handshake_that_never_ends(&server),
                        a_client_that_never_reads(&server),
                    );
                }
            };
            tokio::join!(
                of_quic_alone,
                a_client_that_never_opens_its_stream(&server),
                a_client_that_never_finishes_its_hello(&server),
                junk_on_the_stream(&server),
                sends_until_closed(&server, 2, junk.clone(), CloseReason::Malformed),
                sends_until_closed(
                    &server,
                    100,
                    || InputPacket::default().encode(),
                    CloseReason::Flooding
                ),
            )
        });

        if transport == Transport::Quic {
            server.await_metric(r#"gavel_handshakes_total{result="timed_out"}"#, |count| {
                count >= 2.0
            });
        }
        server.await_metric("gavel_connections", |open| open == 3.0);
        server.bots("--count 1 --duration 1").wait().played(1);
        bots.stop_with("INT").played(3);
    });
}

async fn say(server: &Server, bytes: &[u8]) -> Raw {
    let mut raw = Raw::connect(server).await.unwrap();
    raw.write(bytes).await;
    raw
}

async fn junk_that_is_not_quic(server: &Server, mut junk: impl FnMut() -> Vec<u8>) {
    let socket = UdpSocket::bind("127.0.0.1:0").await.unwrap();
    for _ in 0..1000 {
        socket.send_to(&junk(), server.quic).await.unwrap();
        sleep(Duration::from_millis(1)).await;
    }
}

/// Goes through a relay that passes back only the server's address check, never its handshake.
async fn a_handshake_that_never_ends(server: &Server) {
    const RETRY_PACKET: u8 = 0b1011_0000;
    let relay = UdpSocket::bind("127.0.0.1:0").await.unwrap();
    let relay_until_answered = async {
        let (mut packet, mut client) = ([0; 2048], None);
        loop {
            let (length, from) = relay.recv_from(&mut packet).await.unwrap();
            let to = if from != server.quic {
                client = Some(from);
                server.quic
            } else if packet[0] & RETRY_PACKET == RETRY_PACKET {
                client.unwrap()
            } else {
                return;
            };
            relay.send_to(&packet[..length], to).await.unwrap();
        }
    };
    tokio::select! {
        () = relay_until_answered => {}
        ended = connect_bare(relay.local_addr().unwrap()) => panic!("the handshake ended: {ended:?}"),
    }
}

async fn a_client_that_never_opens_its_stream(server: &Server) {
    let mut raw = Raw::connect(server).await.unwrap();
    assert_eq!(raw.closed().await.reason, CloseReason::HelloTimeout);
}

async fn a_client_that_never_finishes_its_hello(server: &Server) {
    let mut raw = say(server, &Hello::new("slow").encode()[..6]).await;
    assert_eq!(raw.closed().await.reason, CloseReason::HelloTimeout);
}

async fn junk_on_the_stream(server: &Server) {
    let bytes = [&gavel_protocol::PROTOCOL_VERSION.to_le_bytes()[..], &[0xff; 4000]].concat();
    let mut raw = say(server, &bytes).await;
    assert_eq!(raw.closed().await.reason, CloseReason::Malformed);
}

/// It has room for one byte of the stream, and says that it has the game.
async fn a_client_that_never_reads(server: &Server) {
    let mut transport = TransportConfig::default();
    transport.stream_receive_window(1u32.into());
    let connection = connect_bare_with(server.quic, transport).await.unwrap();
    let (mut send, _recv) = connection.open_bi().await.unwrap();
    send.write_all(&Hello::new("deaf").encode()).await.unwrap();
    for _ in 0..50 {
        connection.send_datagram(InputPacket::default().encode().into()).unwrap();
        sleep(Duration::from_millis(100)).await;
    }
    assert_eq!(connection.stats().frame_rx.datagram, 0, "no snapshot is made for it");
}

/// Joins, then sends `burst` datagrams every 20 ms.
async fn sends_until_closed(
    server: &Server,
    burst: usize,
    mut datagram: impl FnMut() -> Vec<u8>,
    expected: CloseReason,
) {
    let mut raw = say(server, &Hello::new("noisy").encode()).await;
    raw.admitted().await;
    while !raw.is_closed() {
        for _ in 0..burst {
            raw.send_datagram(datagram()).await;
        }
        sleep(Duration::from_millis(20)).await;
    }
    assert_eq!(raw.closed().await.reason, expected);
}
