//! Frames, the join, events and closes.

use gavel_protocol::{
    Close, CloseReason, Event, PROTOCOL_VERSION, PlayerId, Tick,
    stream::{
        EventBatch, Hello, HelloReader, LevelHash, MAX_MESSAGE_BYTES, MAX_NAME_BYTES,
        ServerMessage, ServerReader, StreamError, Welcome, game_frame, level_frame,
    },
    wire,
};
use proptest::{collection::vec, prelude::*};

use crate::seeded;

fn read_hello(after_version: &[u8]) -> Result<Option<Hello>, StreamError> {
    HelloReader::default().read(&[&PROTOCOL_VERSION.to_le_bytes(), after_version].concat())
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_servers_stream_may_be_cut_anywhere(chunk in 1..400_usize, game in vec(any::<u8>(), 0..300)) {
        let events: Vec<_> = (0..600).map(|id| Event::PlayerLeft { player: PlayerId(id) }).collect();
        let level = LevelHash::of(b"level");
        let mut stream = [level_frame(b"level").unwrap(), game_frame(level, &game).unwrap()].concat();
        Welcome::default().write_frame(&mut stream);
        let mut batch = EventBatch::default();
        batch.fill(Tick(u32::MAX), &events);
        batch.write_frame(0..0, &mut stream);
        batch.write_frame((0..events.len()).step_by(2), &mut stream);

        let (mut reader, mut messages) = (ServerReader::default(), Vec::new());
        for mut bytes in stream.chunks(chunk) {
            while !bytes.is_empty() {
                messages.extend(reader.read(&mut bytes).unwrap());
            }
        }
        prop_assert_eq!(messages, [
            ServerMessage::Level(b"level".to_vec()),
            ServerMessage::Game(level, game),
            ServerMessage::Welcome(Welcome::default()),
            ServerMessage::Events(Tick(u32::MAX), events.into_iter().step_by(2).collect()),
        ]);
    }

    #[test]
    fn another_version_is_named_whatever_follows(rest in vec(any::<u8>(), 0..2000)) {
        let bytes = [&99_u32.to_le_bytes()[..], &rest].concat();
        let close = Close::from(HelloReader::default().read(&bytes).unwrap_err());
        prop_assert_eq!(close.reason, CloseReason::VersionMismatch);
        prop_assert!(close.detail.contains("99"));
    }

    #[test]
    fn a_server_frame_of_junk_is_consumed_whole(kind in 0..5_u8, body in vec(any::<u8>(), 0..100)) {
        let frame = [&[body.len() as u8 + 1, kind][..], &body].concat();
        let mut bytes = &frame[..];
        prop_assert!(!matches!(ServerReader::default().read(&mut bytes), Ok(None)));
        prop_assert!(bytes.is_empty());
    }
}

#[test]
fn a_hello_arrives_byte_by_byte_and_nothing_may_follow() {
    let mut reader = HelloReader::default();
    let bytes = Hello::new("Zoë").encode();
    let hellos: Vec<_> = bytes.chunks(1).filter_map(|byte| reader.read(byte).unwrap()).collect();
    assert_eq!(hellos, [Hello::new("Zoë")]);
    assert!(matches!(reader.read(&[0]), Err(StreamError::AfterHello)));
}

#[test]
fn the_server_cleans_and_cuts_a_name() {
    let long = "€".repeat(MAX_NAME_BYTES);
    let cut = "€".repeat(MAX_NAME_BYTES / 3);
    for (sent, kept) in [(" a\x1b[2J\r\n\u{202e}b ", "a[2Jb"), ("\0", "player"), (&long, &cut)] {
        let mut hello = Hello::new("");
        hello.name = sent.to_owned();
        assert_eq!(HelloReader::default().read(&hello.encode()).unwrap().unwrap().name, kept);
    }
}

#[test]
fn the_server_cleans_and_cuts_a_class_and_any_hello_fits() {
    let long = "x".repeat(1000);
    let mut raw = Hello::new("");
    raw.class = Some(format!("\x1b{}", &long[..200]));
    let (class, levels) = (Some(long.clone()), vec![LevelHash::of(b""); 99]);
    for hello in [raw, Hello { class, spectator: true, levels, ..Hello::new(&long) }.cleaned()] {
        let read = HelloReader::default().read(&hello.encode()).unwrap().unwrap();
        assert_eq!((read.class.as_deref(), read.spectator), (Some(&long[..64]), hello.spectator));
    }
}

#[test]
fn a_length_past_the_limit_is_refused_before_its_body() {
    assert!(matches!(read_hello(&[0x80, 0x20]), Ok(None)));
    assert!(matches!(read_hello(&[0x81, 0x20]), Err(StreamError::TooLong(4096))));
    assert!(matches!(read_hello(&[0x80; 5]), Err(StreamError::TooLong(4096))));
    let result = ServerReader::default().read(&mut &[0x81, 0x80, 0x80, 0x08][..]);
    assert!(matches!(result, Err(StreamError::TooLong(MAX_MESSAGE_BYTES))));
    assert!(game_frame(LevelHash::default(), &vec![0; MAX_MESSAGE_BYTES - 16]).is_err());
    assert!(level_frame(&vec![0; MAX_MESSAGE_BYTES]).is_err());
}

/// An attempt to allocate the larger of these would abort the test.
#[test]
fn a_claimed_length_is_not_allocated() {
    for claim in [1_u64 << 20, 1 << 50, u64::MAX] {
        let (short, fixed) = (wire::encode(&claim), claim.to_le_bytes());
        let errors = [wire::decode::<String>(&short), wire::decode_fixed::<String>(&fixed)];
        for error in errors.map(|result| result.unwrap_err().to_string()) {
            assert!(error.contains("LimitExceeded"), "{error}");
        }
        assert!(wire::decode::<Vec<Event>>(&short).is_err());
        assert!(read_hello(&[&[short.len() as u8], &short[..]].concat()).is_err());
    }
}

#[test]
fn the_densest_honest_message_is_within_the_limit() {
    let zeros = vec![0_u128; 10_000];
    assert_eq!(wire::decode::<Vec<u128>>(&wire::encode(&zeros)).unwrap(), zeros);
    assert!(matches!(wire::decode::<u8>(&[1, 2]), Err(wire::WireError::TrailingBytes(1))));
}

#[test]
fn a_close_keeps_its_reason_and_loses_its_escapes() {
    for &reason in CloseReason::ALL {
        assert_eq!(Close::from_wire(reason.code().into(), b"").reason, reason);
    }
    let close = Close::from_wire(u64::MAX, b"bye\x1b[0m\n");
    assert_eq!(close.to_string(), "the connection was closed: bye[0m");
}
