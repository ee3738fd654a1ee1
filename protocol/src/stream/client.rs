//! The client's side of the stream: its version in four little-endian bytes, then a hello. The
//! version stands outside the framing, so any server can read it whatever follows.

use serde::{Deserialize, Serialize};

use super::{
    JoinToken, LevelHash, MAX_ROOM_BYTES, ResumeSecret, StreamError,
    frame::{FrameReader, write_frame},
};
use crate::{PROTOCOL_VERSION, text::clean_text, wire};

/// The longest frame that a server takes from a client.
const MAX_HELLO_BYTES: usize = 4096;
/// A longer name is cut. It is more than a room shows, so that the room can mark the cut.
pub const MAX_NAME_BYTES: usize = 160;
/// The most levels that a hello names.
pub const MAX_KNOWN_LEVELS: usize = 8;
/// No class has a longer name, so a longer one is cut.
const MAX_CLASS_BYTES: usize = 64;

const UNNAMED: &str = "player";

/// A client's request to join.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    pub name: String,
    /// The name of the class to play. By default the game chooses.
    pub class: Option<String>,
    /// Joins to watch, with no pawn.
    pub spectator: bool,
    /// The levels that it has, and so need not be sent.
    pub levels: Vec<LevelHash>,
    /// By default the token's room, or else any that has a place.
    pub room: Option<String>,
    pub token: Option<JoinToken>,
    /// Without one, the player leaves when its connection ends.
    pub secret: Option<ResumeSecret>,
    /// The client connects again by itself, and not because its player asked to join.
    pub resuming: bool,
}

impl Hello {
    /// With this name, [`Self::cleaned`].
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }.cleaned()
    }

    /// Cuts its names and its list of levels to their limits, and removes control characters.
    #[must_use]
    pub fn cleaned(mut self) -> Self {
        let name = clean_text(&self.name, MAX_NAME_BYTES);
        self.name = if name.is_empty() { UNNAMED.to_owned() } else { name };
        self.class = self.class.map(|class| clean_text(&class, MAX_CLASS_BYTES));
        self.room = self.room.map(|room| clean_text(&room, MAX_ROOM_BYTES));
        self.levels.truncate(MAX_KNOWN_LEVELS);
        self
    }

    /// The bytes that open the stream.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = PROTOCOL_VERSION.to_le_bytes().to_vec();
        write_frame([&wire::encode(self)[..]].into_iter(), &mut out);
        out
    }
}

/// Reads a client's stream.
#[derive(Debug, Default)]
pub struct HelloReader {
    version: Vec<u8>,
    frames: FrameReader,
    done: bool,
}

impl HelloReader {
    /// Returns the hello, with its text cleaned, when `bytes` complete it.
    pub fn read(&mut self, mut bytes: &[u8]) -> Result<Option<Hello>, StreamError> {
        while self.version.len() < size_of::<u32>() {
            let Some(&byte) = bytes.split_off_first() else { return Ok(None) };
            self.version.push(byte);
        }
        if let Some(version) = self.version.first_chunk().copied().map(u32::from_le_bytes)
            && version != PROTOCOL_VERSION
        {
            return Err(StreamError::Version(version));
        }
        let frame = if self.done { None } else { self.frames.read(&mut bytes, MAX_HELLO_BYTES)? };
        if !bytes.is_empty() {
            return Err(StreamError::AfterHello);
        }
        let Some(frame) = frame else { return Ok(None) };
        self.done = true;
        Ok(Some(wire::decode::<Hello>(&frame)?.cleaned()))
    }
}
