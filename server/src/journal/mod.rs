//! Each room's journal on disk. The room only hands entries to a clerk.

mod alarm;
mod file;
mod shelf;
#[cfg(test)]
mod tests;

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use gavel_journal::{End, Header, Recorder};

pub(crate) use self::shelf::{Place, Shelf};
use self::{alarm::Alarm, file::JournalFile};
use crate::{clerk::Clerk, core::ServerCore, meters::JournalMeters};

/// A room hands over four entries a second. With this many waiting, the disk counts as slow.
const SLOW_BACKLOG: usize = 6;
/// With this many, more are dropped.
const MAX_BACKLOG: usize = 40;

/// How a server keeps its journals.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct JournalConfig {
    /// Of all journals together.
    pub max_bytes: u64,
    /// Whether a start restores the rooms that were running.
    pub restore: bool,
}

impl JournalConfig {
    pub const DEFAULT: Self = Self { max_bytes: 1 << 30, restore: true };
}

pub(crate) struct Journals {
    pub shelf: Arc<Shelf>,
    pub clerk: Clerk,
    pub meters: JournalMeters,
    pub restores: bool,
}

/// One room's. If it is dropped unfinished, the room has crashed, and its file is set aside.
pub(crate) struct Journal {
    recorder: Recorder,
    clerk: Clerk,
    shared: Arc<Shared>,
}

struct Shared {
    /// Only the clerk locks it.
    file: Mutex<JournalFile>,
    backlog: AtomicUsize,
    alarm: Alarm,
}

impl Journals {
    /// `kept` is a file to go on with, and the length of its whole records.
    pub fn begin(
        &self,
        header: Header,
        recorder: Recorder,
        kept: Option<(PathBuf, u64)>,
    ) -> Journal {
        let alarm = Alarm::new(&header.room.name, self.meters.clone());
        let file = JournalFile::new(header, self.shelf.clone(), kept, self.meters.bytes.clone());
        let shared = Arc::new(Shared { file: Mutex::new(file), backlog: 0.into(), alarm });
        let mut journal = Journal { recorder, clerk: self.clerk.clone(), shared };
        journal.hand_over();
        journal
    }
}

impl Journal {
    /// Call it after every tick.
    pub fn record(&mut self, core: &ServerCore) {
        let seats = || core.seats().cloned().collect();
        self.recorder.record(core.world(), core.last_input(), core.last_seated(), seats);
        // Only a write that succeeds ends an alarm.
        if self.shared.alarm.is_raised() {
            self.recorder.wake();
        }
        self.hand_over();
    }

    pub fn name_match(&mut self, id: &str) {
        self.recorder.name_match(id);
    }

    /// Notes that a restored room has run for a while without a crash.
    pub fn settle(&self) {
        self.with_file(|file, _| file.settle());
    }

    pub fn finish(mut self, core: &ServerCore, end: End) {
        self.recorder.finish(core.world(), core.seats().cloned().collect());
        self.hand_over();
        let place = if end == End::Suspended { Place::Running } else { Place::Finished };
        self.with_file(move |file, _| file.close(Some(end), place));
    }

    fn hand_over(&mut self) {
        for entry in self.recorder.entries().collect::<Vec<_>>() {
            let (backlog, alarm) = (self.shared.backlog.load(Relaxed), &self.shared.alarm);
            if backlog >= SLOW_BACKLOG {
                alarm.raise(&"the disk is too slow");
            }
            if backlog >= MAX_BACKLOG {
                alarm.count_loss();
                continue;
            }
            self.shared.backlog.fetch_add(1, Relaxed);
            self.with_file(|file, Shared { backlog, alarm, .. }| {
                let written = file.write(entry);
                let is_last = backlog.fetch_sub(1, Relaxed) == 1;
                match written {
                    Ok(true) if is_last => alarm.clear(),
                    Ok(true) => {}
                    Ok(false) => alarm.count_loss(),
                    Err(error) => {
                        alarm.raise(&error);
                        alarm.count_loss();
                    }
                }
            });
        }
    }

    fn with_file(&self, job: impl FnOnce(&mut JournalFile, &Shared) + Send + 'static) {
        let shared = self.shared.clone();
        self.clerk.give(move || {
            job(&mut shared.file.lock().unwrap_or_else(PoisonError::into_inner), &shared);
        });
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.with_file(|file, _| file.close(None, Place::SetAside));
    }
}
