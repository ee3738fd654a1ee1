//! A room's settings.

use std::time::Duration;

use gavel_protocol::{Epoch, TickRate, stream::GameTooLarge};

/// How a room treats its clients.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CoreConfig {
    /// What clients ask for when they resume.
    pub name: String,
    pub max_players: usize,
    /// Bots fill the room up to this many players, and give way to people. At most `max_players`.
    pub fill: usize,
    /// No bot is added until a person is there, so that bots begin no match alone.
    pub bots_wait_for_people: bool,
    /// Seeds the brains of bots and enemies.
    pub brain_seed: u64,
    /// Each match's random seed is derived from this key, which no journal holds. With none, the
    /// world's generator carries on from match to match.
    pub seed_key: Option<[u8; 32]>,
    /// The prefix of each new match's id. Pick a new one for each opening or restore, because a
    /// room that is restored to an older state reuses match numbers.
    pub run: u64,
    /// Snapshots per second, from 1 up to the tick rate. `None` is the tick rate.
    pub send_rate: Option<u32>,
    /// Bytes of snapshots a second for each client. Events are not counted, as none may be left out.
    pub snapshot_budget: u32,
    /// Connections that have yet to say hello. One more closes the oldest.
    pub max_greeting: usize,
    /// From connecting to saying hello.
    pub hello_timeout: Duration,
    /// From the hello to the first datagram: the time to download and load the game.
    pub load_timeout: Duration,
    /// Bytes of events that may wait for a client to read them. More closes it.
    pub max_backlog: usize,
    /// The rays and sweeps that a tick may cast to find who sees what.
    pub sight_rays: usize,
    /// How long a player who has lost its connection is kept. Zero has it leave at once.
    pub resume_grace: Duration,
    pub epoch: Epoch,
}

impl Default for CoreConfig {
    fn default() -> Self {
        Self {
            name: "main".to_owned(),
            max_players: 32,
            fill: 0,
            bots_wait_for_people: false,
            brain_seed: 0,
            seed_key: None,
            run: 0,
            send_rate: None,
            snapshot_budget: Self::DEFAULT_SNAPSHOT_BUDGET,
            max_greeting: 1024,
            hello_timeout: Duration::from_secs(5),
            load_timeout: Duration::from_secs(60),
            sight_rays: Self::DEFAULT_SIGHT_RAYS,
            max_backlog: 256 << 10,
            resume_grace: Self::DEFAULT_RESUME_GRACE,
            epoch: Epoch::default(),
        }
    }
}

impl CoreConfig {
    pub const DEFAULT_SNAPSHOT_BUDGET: u32 = 64_000;
    pub const DEFAULT_SIGHT_RAYS: usize = 32_768;
    pub const DEFAULT_RESUME_GRACE: Duration = Duration::from_secs(30);
    /// The largest `max_players` that an operator can set.
    pub const MAX_PLAYERS: usize = 4096;

    /// Validates the settings, and returns the send rate.
    pub(crate) fn check(&self, tick_rate: TickRate) -> Result<u32, CoreError> {
        let Self { fill, max_players, .. } = *self;
        if fill > max_players {
            return Err(CoreError::Fill { fill, max_players });
        }
        let tick_rate = tick_rate.hz();
        match self.send_rate.unwrap_or(tick_rate) {
            send_rate if (1..=tick_rate).contains(&send_rate) => Ok(send_rate),
            send_rate => Err(CoreError::SendRate { send_rate, tick_rate }),
        }
    }
}

/// A room that cannot be opened.
#[derive(Debug, thiserror::Error)]
pub enum CoreError {
    #[error("the send rate must be from 1 to the tick rate of {tick_rate} Hz, not {send_rate}")]
    SendRate { send_rate: u32, tick_rate: u32 },
    #[error("a room of {max_players} places cannot be filled to {fill}")]
    Fill { fill: usize, max_players: usize },
    #[error(transparent)]
    GameTooLarge(#[from] GameTooLarge),
}
