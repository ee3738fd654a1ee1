//! Tells the operator that a journal is not keeping up with its room, once, and again when it is.

use std::{
    fmt::Display,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use crate::meters::JournalMeters;

pub(super) struct Alarm {
    room: String,
    is_raised: AtomicBool,
    meters: JournalMeters,
}

impl Alarm {
    pub fn new(room: &str, meters: JournalMeters) -> Self {
        Self { room: room.to_owned(), is_raised: false.into(), meters }
    }

    pub fn raise(&self, cause: &dyn Display) {
        if !self.is_raised.swap(true, Relaxed) {
            self.meters.alarms.increment(1);
            let room = &self.room;
            tracing::error!(room, %cause, "the journal is failing; the match goes on, unprotected");
        }
    }

    pub fn clear(&self) {
        if self.is_raised.swap(false, Relaxed) {
            self.meters.alarms.decrement(1);
            tracing::info!(room = self.room, "the journal is being written again");
        }
    }

    pub fn is_raised(&self) -> bool {
        self.is_raised.load(Relaxed)
    }

    pub fn count_loss(&self) {
        self.meters.lost.increment(1);
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.meters.alarms.decrement(u8::from(*self.is_raised.get_mut()));
    }
}
