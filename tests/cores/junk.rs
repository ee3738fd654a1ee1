//! Bad bytes cost their sender its connection, and nobody else anything.

use gavel_client_sim::{ClientConfig, ClientCore, ClientStatus};
use gavel_protocol::{CloseReason, InputPacket, PROTOCOL_VERSION};
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const HONEST: usize = 0;
const HOSTILE: usize = 1;

fn two_players() -> Harness {
    let mut room = Harness::of("swarm");
    (0..2).for_each(|_| _ = room.join(Controller::Circle));
    room
}

fn send(room: &mut Harness, index: usize, datagram: &[u8]) {
    let now = room.now();
    room.link(index).up.send_datagram(datagram.to_vec(), now);
}

#[track_caller]
fn assert_only_it_is_closed(room: &Harness, index: usize, reason: CloseReason) {
    assert_eq!(room.peers[index].close().map(|close| close.reason), Some(reason));
    assert_eq!((room.stats().closes(reason), room.input_lag(HONEST)), (1, 0));
    room.assert_in_step(HONEST);
}

#[test]
fn a_little_junk_is_counted_and_forgiven() {
    let mut room = two_players();
    let valid = InputPacket::default().encode();
    let junk = [&[][..], &valid[..valid.len() - 1], &[0; 60_000], &[0xff; 40]];
    for _ in 0..8 {
        junk.iter().for_each(|datagram| send(&mut room, HOSTILE, datagram));
        room.run(secs(4));
    }
    assert_eq!(room.stats().malformed, 32);
    room.assert_in_step(HOSTILE);
}

#[test]
fn a_persistent_sender_of_junk_is_closed() {
    let (mut room, mut rng) = (two_players(), Pcg64Mcg::seed_from_u64(1));
    for _ in 0..60 {
        let datagram: Vec<u8> = (0..rng.random_range(0..40)).map(|_| rng.random()).collect();
        send(&mut room, HOSTILE, &datagram);
        room.run(ms(16));
    }
    assert_only_it_is_closed(&room, HOSTILE, CloseReason::Malformed);
}

#[test]
fn a_flood_of_valid_packets_is_closed() {
    let mut room = two_players();
    room.peers[HOSTILE].tamper = Some(Box::new(|packet| vec![packet; 50]));
    room.run(secs(1));
    assert_only_it_is_closed(&room, HOSTILE, CloseReason::Flooding);
    assert!(room.stats().rate_limited > 0);
}

#[test]
fn junk_in_place_of_a_hello_is_closed() {
    let version = PROTOCOL_VERSION.to_le_bytes();
    let oversize = [&version[..], &[0xff, 0xff, 0x7f]].concat();
    let huge_name = [&version[..], &[9, 253, 0, 0, 0, 0, 0, 0, 0, 1]].concat();
    let empty = [&version[..], &[0]].concat();
    for (stream, datagrams) in [(oversize, 0), (huge_name, 0), (empty, 0), (Vec::new(), 30)] {
        let mut room = two_players();
        let guest = room.connect(Controller::idle(), Impairment::default());
        room.peers[guest].core.poll_stream();
        room.link(guest).up.write(&stream, ms(0));
        (0..datagrams).for_each(|_| send(&mut room, guest, &InputPacket::default().encode()));
        room.run(ms(50));
        assert_only_it_is_closed(&room, guest, CloseReason::Malformed);
    }
}

#[test]
fn a_client_closes_on_a_stream_that_makes_no_sense() {
    for stream in [&[0xff, 0xff, 0xff, 0x7f][..], &[0], &[3, 0, 1, 2], &[3, 2, 0, 0]] {
        let mut client = ClientCore::new(ClientConfig::new("bot"));
        client.handle_stream(stream, ms(0));
        let ClientStatus::Closed(close) = client.status() else { panic!("{stream:?} passed") };
        assert_eq!(close.reason, CloseReason::Malformed);
    }
}
