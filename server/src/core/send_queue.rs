//! Queues a client's reliable stream bytes until the transport accepts them.

use std::sync::Arc;

use super::{ConnectionId, Transport};

#[derive(Debug, Default)]
pub(super) struct SendQueue {
    /// Frames from before a reload, which its game must not overtake.
    earlier: Vec<u8>,
    /// All clients share it, so it costs a slow reader no memory. Dropped once it is sent.
    game: Arc<[u8]>,
    game_sent: usize,
    pub frames: Vec<u8>,
}

impl SendQueue {
    pub fn new(game: Arc<[u8]>) -> Self {
        Self { earlier: Vec::new(), game, game_sent: 0, frames: Vec::new() }
    }

    pub fn is_sending_game(&self) -> bool {
        !self.game.is_empty()
    }

    /// Queues another game behind all that is waiting. The last one must have been sent.
    pub fn push_game(&mut self, game: Arc<[u8]>) {
        debug_assert!(!self.is_sending_game());
        *self = Self { earlier: std::mem::take(&mut self.frames), ..Self::new(game) };
    }

    /// The bytes that are held for this client alone.
    pub fn backlog(&self) -> usize {
        self.earlier.len() + self.frames.len()
    }

    /// Writes as much as the stream takes, and returns how much that was.
    pub fn flush(&mut self, connection: ConnectionId, transport: &mut impl Transport) -> usize {
        let mut write = |bytes: &[u8]| match bytes {
            [] => 0,
            bytes => transport.write_stream(connection, bytes).min(bytes.len()),
        };
        let of_earlier = write(&self.earlier);
        self.earlier.drain(..of_earlier);
        let of_game = if self.earlier.is_empty() { write(&self.game[self.game_sent..]) } else { 0 };
        self.game_sent += of_game;
        if of_game > 0 && self.game_sent == self.game.len() {
            (self.game, self.game_sent) = (Arc::default(), 0);
        }
        let of_frames = if self.game.is_empty() { write(&self.frames) } else { 0 };
        self.frames.drain(..of_frames);
        of_earlier + of_game + of_frames
    }
}
