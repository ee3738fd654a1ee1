//! All that a client sends: datagrams, its hello and its messages.

use gavel_protocol::{
    ActionId, Command, EntityId, Input, InputPacket, Intent, Life, Moment, Tick,
    stream::{Hello, HelloReader, JoinToken, Message, MessageReader, ResumeSecret},
};

use crate::{joined, pieces};

const DATAGRAM: u8 = 0;
const HELLO: u8 = 1;
const MESSAGES: u8 = 2;

/// What is read must be written the same, and a stream reads the same however it is cut.
pub(crate) fn run(bytes: &[u8]) -> bool {
    pieces(bytes).all(|(kind, bytes)| {
        let cut = usize::from(kind / 3) + 1;
        match kind % 3 {
            DATAGRAM => read_packet(bytes),
            HELLO => {
                let hello = read_hello(bytes, bytes.len().max(1));
                assert_eq!(hello, read_hello(bytes, cut));
                hello
                    .inspect(|it| assert_eq!(read_hello(&it.encode(), 9).as_ref(), Some(it)))
                    .is_some()
            }
            _ => {
                let messages = read_messages(bytes, bytes.len().max(1));
                assert_eq!(messages, read_messages(bytes, cut));
                messages
                    .iter()
                    .filter_map(Message::text)
                    .for_each(|it| assert!(!it.contains('\x1b')));
                !messages.is_empty()
            }
        }
    })
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let mut packet = InputPacket::default();
    packet.snapshot_ack = Some(Tick(90));
    for tick in 100..104 {
        let mut command =
            Command::new(Tick(tick), Life(1), Input::default().moving(127, tick as i8));
        command.view = Some(Moment::at(Tick(tick - 9)));
        packet.commands.push(command);
    }
    packet.intents.push((Tick(101), Intent::new(ActionId(3)).with_target(EntityId(7))));
    let hello = Hello {
        class: Some("cleric".to_owned()),
        spectator: true,
        room: Some("main".to_owned()),
        token: Some(JoinToken::new("a.b.c")),
        secret: Some(ResumeSecret::new([7; 32])),
        ..Hello::new("Ann")
    };
    let mut messages = Vec::new();
    (0..2).for_each(|_| Message::new("Action.Chat.All", "good game").write_frame(&mut messages));
    let all = [(DATAGRAM, packet.encode()), (HELLO, hello.encode()), (MESSAGES, messages)];
    all.map(|piece| joined([piece])).into()
}

fn read_packet(bytes: &[u8]) -> bool {
    let (mut packet, mut again) = (InputPacket::default(), InputPacket::default());
    let is_sound = packet.decode(bytes).is_ok();
    if is_sound {
        assert!(packet.commands.len() <= InputPacket::MAX_COMMANDS);
        assert!(packet.intents.len() <= InputPacket::MAX_INTENTS);
        again.decode(&packet.encode()).expect("its own encoding");
        assert_eq!(again, packet);
    }
    is_sound
}

fn read_hello(bytes: &[u8], cut: usize) -> Option<Hello> {
    let mut reader = HelloReader::default();
    let read: Result<Vec<_>, _> = bytes.chunks(cut).map(|it| reader.read(it)).collect();
    read.ok()?.into_iter().flatten().next()
}

/// Up to the first fault.
fn read_messages(bytes: &[u8], cut: usize) -> Vec<Message> {
    let (mut reader, mut messages) = (MessageReader::default(), Vec::new());
    for mut chunk in bytes.chunks(cut) {
        while !chunk.is_empty() {
            let Ok(message) = reader.read(&mut chunk) else { return messages };
            messages.extend(message);
        }
    }
    messages
}
