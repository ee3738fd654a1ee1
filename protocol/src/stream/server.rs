//! The server's side of the stream: the level, the game, a welcome, then events for as long as it
//! lasts. The first byte of each frame says which.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{
    LevelHash, StreamError,
    frame::{FrameReader, write_frame},
};
use crate::{Epoch, Event, IntentSeq, MatchStatus, PlayerId, PlayerInfo, Tick, wire};

/// The longest frame that a client takes from a server, and so the limit of a game's public data.
pub const MAX_MESSAGE_BYTES: usize = 16 << 20;

const GAME: u8 = 0;
const WELCOME: u8 = 1;
const EVENTS: u8 = 2;
const LEVEL: u8 = 3;

/// One frame from the server.
#[derive(Clone, Debug, PartialEq)]
pub enum ServerMessage {
    /// The level of the game that follows, for a client that lacks it.
    Level(Vec<u8>),
    /// The public part of the game, and which level it is played on.
    Game(LevelHash, Vec<u8>),
    Welcome(Welcome),
    /// What happened in one tick.
    Events(Tick, Vec<Event>),
}

/// Admits a client. `roster` and `status` are those of `tick`; events tell of all changes since.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub player: PlayerId,
    pub epoch: Epoch,
    pub tick: Tick,
    /// Snapshots per second.
    pub send_rate: u32,
    /// The number that the client's next intent must have.
    pub next_intent: IntentSeq,
    pub roster: Vec<PlayerInfo>,
    pub status: MatchStatus,
    /// The name to ask for when resuming.
    pub room: String,
    /// The player was in the room already, and has all that it had.
    pub resumed: bool,
    /// Whether the room would keep the player's place if the connection were lost.
    pub can_resume: bool,
}

impl Welcome {
    /// Appends it as a server's stream carries it.
    pub fn write_frame(&self, out: &mut Vec<u8>) {
        write_frame([&[WELCOME][..], &wire::encode(self)].into_iter(), out);
    }
}

/// A game whose public data no client would accept.
#[derive(Debug, thiserror::Error)]
#[error("the game or its level takes {0} bytes, and clients accept less than {MAX_MESSAGE_BYTES}")]
pub struct GameTooLarge(usize);

/// The frame that carries a game's public data. It is the same for every client.
pub fn game_frame(level: LevelHash, game: &[u8]) -> Result<Vec<u8>, GameTooLarge> {
    large_frame(GAME, &[&level.0, game].concat())
}

/// The frame that carries a level.
pub fn level_frame(level: &[u8]) -> Result<Vec<u8>, GameTooLarge> {
    large_frame(LEVEL, level)
}

fn large_frame(kind: u8, body: &[u8]) -> Result<Vec<u8>, GameTooLarge> {
    if body.len() >= MAX_MESSAGE_BYTES {
        return Err(GameTooLarge(body.len()));
    }
    let mut out = Vec::new();
    write_frame([&[kind][..], body].into_iter(), &mut out);
    Ok(out)
}

/// A tick's events, each encoded once, from which every client's frame is put together.
#[derive(Debug, Default)]
pub struct EventBatch {
    tick: Tick,
    bytes: Vec<u8>,
    events: Vec<Range<usize>>,
    head: Vec<u8>,
}

impl EventBatch {
    /// Replaces its events with those of `tick`.
    pub fn fill<'a>(&mut self, tick: Tick, events: impl IntoIterator<Item = &'a Event>) {
        self.tick = tick;
        self.bytes.clear();
        self.events.clear();
        events.into_iter().for_each(|event| _ = self.push(event));
    }

    /// Adds one more, and gives its index.
    pub fn push(&mut self, event: &Event) -> usize {
        let start = self.bytes.len();
        wire::encode_into(event, &mut self.bytes);
        self.events.push(start..self.bytes.len());
        self.events.len() - 1
    }

    /// Appends a frame of all the events, or nothing if there is none.
    pub fn write_all(&mut self, out: &mut Vec<u8>) {
        self.write_frame(0..self.events.len(), out);
    }

    /// The same, of the events with these indices.
    pub fn write_frame(&mut self, chosen: impl Iterator<Item = usize> + Clone, out: &mut Vec<u8>) {
        let count = chosen.clone().count();
        if count == 0 {
            return;
        }
        // A sequence is its length and then its items, so this reads as `(Tick, Vec<Event>)`.
        self.head.clear();
        self.head.push(EVENTS);
        wire::encode_into(&(self.tick, count), &mut self.head);
        let events = chosen.map(|index| &self.bytes[self.events[index].clone()]);
        write_frame([&self.head[..]].into_iter().chain(events), out);
    }
}

/// Reads the server's stream.
#[derive(Debug, Default)]
pub struct ServerReader(FrameReader);

impl ServerReader {
    /// Takes from `bytes` up to the end of a message, and returns it if that was reached.
    pub fn read(&mut self, bytes: &mut &[u8]) -> Result<Option<ServerMessage>, StreamError> {
        let Some(frame) = self.0.read(bytes, MAX_MESSAGE_BYTES)? else { return Ok(None) };
        Ok(Some(match frame.split_first() {
            Some((&LEVEL, level)) => ServerMessage::Level(level.to_vec()),
            Some((&GAME, body)) => {
                let (level, game) = body.split_at(body.len().min(size_of::<LevelHash>()));
                ServerMessage::Game(wire::decode(level)?, game.to_vec())
            }
            Some((&WELCOME, body)) => ServerMessage::Welcome(wire::decode(body)?),
            Some((&EVENTS, body)) => {
                let (tick, events) = wire::decode(body)?;
                ServerMessage::Events(tick, events)
            }
            _ => return Err(StreamError::UnknownKind),
        }))
    }
}
