//! The client's side of the stream: its version in four little-endian bytes, then a hello. The
//! version stands outside the framing, so any server can read it whatever follows.

use serde::{Deserialize, Serialize};

use super::{
    StreamError,
    frame::{FrameReader, write_frame},
};
use crate::{PROTOCOL_VERSION, text::clean_text, wire};

/// The longest frame that a server takes from a client.
pub const MAX_HELLO_BYTES: usize = 256;
/// A longer name is cut.
pub const MAX_NAME_BYTES: usize = 32;

const UNNAMED: &str = "player";

/// A client's request to join.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hello {
    pub name: String,
}

impl Hello {
    /// Cuts the name to [`MAX_NAME_BYTES`], and removes its control characters.
    pub fn new(name: &str) -> Self {
        let name = clean_text(name, MAX_NAME_BYTES);
        Self { name: if name.is_empty() { UNNAMED.to_owned() } else { name } }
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
    /// Returns the hello, with its name cleaned, when `bytes` complete it.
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
        Ok(Some(Hello::new(&wire::decode::<Hello>(&frame)?.name)))
    }
}
