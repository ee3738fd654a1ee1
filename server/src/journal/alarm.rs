//! Logs once when a journal stops keeping up with its room, and once when it recovers.

use std::{
    fmt::Display,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use crate::metrics::JournalMetrics;

pub(super) struct Alarm {
    room: String,
    is_raised: AtomicBool,
    metrics: JournalMetrics,
}

impl Alarm {
    pub fn new(room: &str, metrics: JournalMetrics) -> Self {
        Self { room: room.to_owned(), is_raised: false.into(), metrics }
    }

    pub fn raise(&self, cause: &dyn Display) {
        if !self.is_raised.swap(true, Relaxed) {
            self.metrics.alarms.increment(1);
            let room = &self.room;
            tracing::error!(room, %cause, "the journal is failing; the match goes on, unprotected");
        }
    }

    pub fn clear(&self) {
        if self.is_raised.swap(false, Relaxed) {
            self.metrics.alarms.decrement(1);
            tracing::info!(room = self.room, "the journal is being written again");
        }
    }

    pub fn is_raised(&self) -> bool {
        self.is_raised.load(Relaxed)
    }

    pub fn count_loss(&self) {
        self.metrics.lost.increment(1);
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.metrics.alarms.decrement(u8::from(*self.is_raised.get_mut()));
    }
}
