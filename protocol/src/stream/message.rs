//! What a client may put on its stream once it is welcomed: chat, and a game's own messages.

use serde::{Deserialize, Serialize};

use super::{
    StreamError,
    frame::{FrameReader, write_frame},
};
use crate::{text::clean_text, wire};

/// No game allows a longer body.
pub const MAX_BODY_BYTES: usize = 1024;
/// The most that a client may send in a second, of all kinds together, whatever the game allows.
pub const MAX_MESSAGES_PER_SECOND: u32 = 16;
const MAX_ACTION_BYTES: usize = 64;
const MAX_FRAME_BYTES: usize = MAX_BODY_BYTES + MAX_ACTION_BYTES + 8;

/// An action that carries bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// By name, so that one in flight means the same after the game is reloaded.
    pub action: String,
    pub body: Vec<u8>,
}

impl Message {
    /// `action` is a name from the gating table.
    pub fn new(action: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { action: clean_text(action, MAX_ACTION_BYTES), body: body.into() }
    }

    /// The body as one line that is safe to show and to log. None if it is not UTF-8.
    pub fn text(&self) -> Option<String> {
        Some(clean_text(str::from_utf8(&self.body).ok()?, MAX_BODY_BYTES))
    }

    /// Appends it as a client's stream carries it.
    pub fn write_frame(&self, out: &mut Vec<u8>) {
        write_frame([&wire::encode(self)[..]].into_iter(), out);
    }
}

/// Reads a client's stream from its welcome on.
#[derive(Debug, Default)]
pub struct MessageReader(FrameReader);

impl MessageReader {
    /// Takes from `bytes` up to the end of a message, and returns it if that was reached.
    pub fn read(&mut self, bytes: &mut &[u8]) -> Result<Option<Message>, StreamError> {
        let Some(frame) = self.0.read(bytes, MAX_FRAME_BYTES)? else { return Ok(None) };
        let Message { action, body } = wire::decode(&frame)?;
        Ok(Some(Message::new(&action, body)))
    }
}
