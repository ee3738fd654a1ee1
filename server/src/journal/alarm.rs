//! Logs once when a journal stops keeping up with its room, and once when it recovers.

use std::{
    fmt::Display,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use crate::metrics::Metrics;

pub(super) struct Alarm {
    room: String,
    is_raised: AtomicBool,
    metrics: Arc<Metrics>,
}

impl Alarm {
    pub fn new(room: &str, metrics: Arc<Metrics>) -> Self {
        Self { room: room.to_owned(), is_raised: false.into(), metrics }
    }

    pub fn raise(&self, cause: &dyn Display) {
        if !self.is_raised.swap(true, Relaxed) {
            self.metrics.journal_alarms.increment(1);
            let room = &self.room;
            tracing::error!(room, %cause, "the journal is failing; the match goes on, unprotected");
        }
    }

    pub fn clear(&self) {
        if self.is_raised.swap(false, Relaxed) {
            self.metrics.journal_alarms.decrement(1);
            tracing::info!(room = self.room, "the journal is being written again");
        }
    }

    pub fn is_raised(&self) -> bool {
        self.is_raised.load(Relaxed)
    }

    pub fn count_loss(&self) {
        self.metrics.journal_losses.increment(1);
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.metrics.journal_alarms.decrement(u8::from(*self.is_raised.get_mut()));
    }
}
