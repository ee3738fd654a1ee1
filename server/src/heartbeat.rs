//! Lets other threads check that a loop has not stalled.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

pub(crate) struct Heartbeat {
    origin: Instant,
    alive_until_ms: AtomicU64,
}

impl Heartbeat {
    /// A loop with no beat for this long has stalled.
    pub const STALL: Duration = Duration::from_secs(2);

    /// Its first beat is `now`.
    pub fn new(now: Instant) -> Self {
        Self { origin: now, alive_until_ms: (Self::STALL.as_millis() as u64).into() }
    }

    pub fn beat(&self, now: Instant) {
        self.alive_until_ms.store(self.millis(now + Self::STALL), Relaxed);
    }

    pub fn is_alive(&self, now: Instant) -> bool {
        self.millis(now) < self.alive_until_ms.load(Relaxed)
    }

    fn millis(&self, time: Instant) -> u64 {
        time.duration_since(self.origin).as_millis() as u64
    }
}
