//! Queues a client's reliable stream bytes until the transport accepts them.

use std::sync::Arc;

use super::{ConnectionId, Transport};

/// One tick's frames are a burst from this many bytes up.
const BURST_BYTES: usize = 16 << 10;

#[derive(Debug, Default)]
pub(super) struct SendQueue {
    /// Frames from before a reload, which its game must not overtake.
    earlier: Vec<u8>,
    /// All clients share it, so it costs a slow reader no memory. Dropped once it is sent.
    game: Arc<[u8]>,
    game_sent: usize,
    pub frames: Vec<u8>,
    /// How many bytes the last flush left waiting.
    left: usize,
    /// How many of those may be of the largest burst, such as a long journal told to one who resumes.
    burst: usize,
}

impl SendQueue {
    pub fn new(game: Arc<[u8]>) -> Self {
        Self { game, ..Self::default() }
    }

    pub fn is_sending_game(&self) -> bool {
        !self.game.is_empty()
    }

    /// Queues another game behind all that is waiting. The last one must have been sent.
    pub fn push_game(&mut self, game: Arc<[u8]>) {
        debug_assert!(!self.is_sending_game());
        (self.earlier, self.game) = (std::mem::take(&mut self.frames), game);
    }

    /// How far the client is behind. One burst does not count, since no client could have taken it
    /// at once.
    pub fn backlog(&self) -> usize {
        self.left - self.burst
    }

    /// The bytes that are held for this client alone.
    fn held(&self) -> usize {
        self.earlier.len() + self.frames.len()
    }

    /// Writes as much as the stream takes, and returns how much that was.
    pub fn flush(&mut self, connection: ConnectionId, transport: &mut impl Transport) -> usize {
        let added = self.held().saturating_sub(self.left);
        let burst = if added >= BURST_BYTES { self.burst.max(added) } else { self.burst };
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
        (self.left, self.burst) = (self.held(), burst.min(self.held()));
        of_earlier + of_game + of_frames
    }
}
