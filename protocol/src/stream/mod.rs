//! Reliable messages, on a connection's one stream.

mod client;
mod credentials;
mod frame;
mod level;
mod message;
mod server;

pub use client::{Hello, HelloReader, MAX_KNOWN_LEVELS, MAX_NAME_BYTES};
pub use credentials::{JoinToken, MAX_ROOM_BYTES, MAX_TOKEN_BYTES, ResumeSecret};
pub use level::LevelHash;
pub use message::{MAX_BODY_BYTES, MAX_MESSAGES_PER_SECOND, Message, MessageReader};
pub use server::{
    EventBatch, GameTooLarge, MAX_MESSAGE_BYTES, ServerMessage, ServerReader, Welcome, game_frame,
    level_frame,
};

use crate::{Close, CloseReason, PROTOCOL_VERSION, wire::WireError};

/// A stream that cannot be read any further.
#[derive(Debug, thiserror::Error)]
pub enum StreamError {
    #[error("the client speaks version {0} and the server version {PROTOCOL_VERSION}")]
    Version(u32),
    #[error("a message is longer than the limit of {0} bytes")]
    TooLong(usize),
    #[error("a message is of an unknown kind")]
    UnknownKind,
    #[error("more follows the hello before any welcome")]
    AfterHello,
    #[error(transparent)]
    Wire(#[from] WireError),
}

impl From<StreamError> for Close {
    fn from(error: StreamError) -> Self {
        let reason = match error {
            StreamError::Version(_) => CloseReason::VersionMismatch,
            _ => CloseReason::Malformed,
        };
        Self::new(reason, error.to_string())
    }
}
