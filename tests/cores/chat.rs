//! Chat and a game's own messages, from one client to the others.

use gavel_protocol::{
    BlockerKind, CloseReason, Event,
    stream::{MAX_BODY_BYTES, MAX_MESSAGES_PER_SECOND, Message},
};
use gavel_testkit::{Harness, ms};

use crate::skirmish::{choose, long_skirmish, skirmish};

const ALL: &str = "Action.Chat.All";
const TEAM: &str = "Action.Chat.Team";

fn room(more: &str) -> Harness {
    seated(skirmish(more))
}

/// Red, blue, red, and a spectator.
fn seated(mut room: Harness) -> Harness {
    for spectator in [false, false, false, true] {
        choose(&mut room, None, spectator);
    }
    room
}

fn send(room: &mut Harness, from: usize, action: &str, body: &[u8]) -> Result<(), BlockerKind> {
    let now = room.now();
    let sent = room.peers[from].core.send_message(action, body, now);
    sent.map_err(|refusal| refusal.blockers[0].kind)
}

fn heard(room: &Harness, index: usize) -> Vec<&[u8]> {
    let bodies = room.peers[index].events.iter().filter_map(|event| match event {
        Event::Message { body, .. } => Some(&body[..]),
        _ => None,
    });
    bodies.collect()
}

fn refusals(room: &Harness, index: usize) -> Vec<BlockerKind> {
    let kinds = room.peers[index].events.iter().filter_map(|event| match event {
        Event::Refused { refusal, .. } => Some(refusal.blockers[0].kind),
        _ => None,
    });
    kinds.collect()
}

#[test]
fn all_hear_chat_and_only_the_team_hears_team_chat() {
    let mut room = room("");
    send(&mut room, 0, ALL, b"hello").unwrap();
    send(&mut room, 0, TEAM, b"go left").unwrap();
    send(&mut room, 3, TEAM, b"to nobody").unwrap();
    room.run(ms(200));
    let (both, public): (&[&[u8]], &[&[u8]]) = (&[b"hello", b"go left"], &[b"hello"]);
    assert_eq!([0, 1, 2, 3].map(|it| heard(&room, it)), [both, public, both, public]);
    assert_eq!(refusals(&room, 3), [BlockerKind::NotOwned]);
}

#[test]
fn chat_arrives_as_one_line_with_no_control_characters() {
    let mut room = room("");
    send(&mut room, 0, ALL, b"a\x1b[2J\nb").unwrap();
    room.run(ms(200));
    assert_eq!(heard(&room, 1), [b"a[2Jb"]);
}

#[test]
fn a_games_message_keeps_its_bytes_and_chat_must_be_text() {
    let mut room = room(
        "[[rule]]\naction = 'Action.Mark'\nreason = 'No.'\n\
         [[action]]\nname = 'Action.Mark'\nmessage = { to = 'all', max_bytes = 4 }",
    );
    send(&mut room, 0, "Action.Mark", &[0, 255, 10]).unwrap();
    send(&mut room, 0, ALL, &[255]).unwrap();
    assert_eq!(send(&mut room, 0, "Action.Mark", &[0; 5]), Err(BlockerKind::Body));
    assert_eq!(send(&mut room, 0, "Action.Murk", &[]), Err(BlockerKind::Unknown));
    room.run(ms(200));
    assert_eq!(heard(&room, 1), [[0, 255, 10]]);
    assert_eq!(refusals(&room, 0), [BlockerKind::Body]);
}

#[test]
fn a_client_that_talks_as_fast_as_its_core_lets_it_is_refused_but_never_closed() {
    // A new match would give the charges back.
    let mut room = seated(long_skirmish());
    let mut sent = 0;
    for _ in 0..300 {
        sent += (0..20).filter(|_| send(&mut room, 0, ALL, b"spam").is_ok()).count();
        room.run(ms(100));
    }
    room.run(ms(200));
    assert_eq!(room.peers[0].close(), None);
    assert!(sent <= 31 * MAX_MESSAGES_PER_SECOND as usize, "{sent}");
    // Five charges, and one more each second.
    assert_eq!(heard(&room, 1).len(), 5 + 29);
    assert_eq!(heard(&room, 0).len() + refusals(&room, 0).len(), sent);
}

#[test]
fn a_flood_or_an_oversize_message_closes_its_sender_alone() {
    let mut room = room("");
    let (mut flood, mut oversize, now) = (Vec::new(), Vec::new(), room.now());
    (0..1000).for_each(|_| Message::new(ALL, "spam").write_frame(&mut flood));
    Message::new(ALL, [b'x'; 2 * MAX_BODY_BYTES]).write_frame(&mut oversize);
    room.link(0).up.write(&flood, now);
    room.link(1).up.write(&oversize, now);
    room.run(ms(300));
    let reason = |index: usize| room.peers[index].close().map(|close| close.reason);
    assert_eq!([0, 1].map(reason), [Some(CloseReason::Flooding), Some(CloseReason::Malformed)]);
    assert!(heard(&room, 2).len() <= 5);
    room.assert_in_step(2);
}
