//! Stream bytes that the transport has yet to take.

use std::sync::Arc;

use super::{ConnectionId, Transport};

#[derive(Debug)]
pub(super) struct Outbox {
    /// Goes first. All clients share it, so it costs a slow reader no memory.
    game: Arc<[u8]>,
    game_sent: usize,
    pub frames: Vec<u8>,
}

impl Outbox {
    pub fn new(game: Arc<[u8]>) -> Self {
        Self { game, game_sent: 0, frames: Vec::new() }
    }

    /// Writes as much as the stream takes, and returns how much that was.
    pub fn flush(&mut self, connection: ConnectionId, transport: &mut impl Transport) -> usize {
        let mut write = |bytes: &[u8]| match bytes {
            [] => 0,
            bytes => transport.write_stream(connection, bytes).min(bytes.len()),
        };
        let of_game = write(&self.game[self.game_sent..]);
        self.game_sent += of_game;
        let of_frames = if self.game_sent == self.game.len() { write(&self.frames) } else { 0 };
        self.frames.drain(..of_frames);
        of_game + of_frames
    }
}
