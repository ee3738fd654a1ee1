//! Writes each room's journal to disk. The room only hands batches to an I/O worker.

mod alarm;
mod file;
mod store;
#[cfg(test)]
mod tests;

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{
            AtomicUsize,
            Ordering::{Acquire, Relaxed, Release},
        },
    },
    thread,
    time::Duration,
};

use gavel_journal::{End, Header, Recorder};
use tokio::sync::watch;

pub(crate) use self::store::{JournalFolder, JournalStore};
use self::{alarm::Alarm, file::JournalFile};
use crate::{core::ServerCore, io_worker::IoWorker, metrics::Metrics, results::Receipt};

/// A room hands over four batches a second. With this many waiting, the disk counts as slow.
const SLOW_BACKLOG: usize = 6;
/// With this many, more are dropped.
const MAX_BACKLOG: usize = 40;
const RESULT_POLL: Duration = Duration::from_millis(2);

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

#[derive(Clone)]
pub(crate) struct Journals {
    pub store: Arc<JournalStore>,
    pub io_worker: IoWorker,
    pub metrics: Arc<Metrics>,
}

/// One room's journal.
pub(crate) struct Journal {
    recorder: Recorder,
    io_worker: IoWorker,
    shared: Arc<Shared>,
}

struct Shared {
    /// Only the I/O worker locks it.
    file: Mutex<JournalFile>,
    backlog: AtomicUsize,
    /// The id of a match, and the name of the file that its ticks last went to.
    latest: watch::Sender<Option<(String, String)>>,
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
        let alarm = Alarm::new(&header.room.name, self.metrics.clone());
        let written = self.metrics.journal_bytes.clone();
        let file = JournalFile::new(header, self.store.clone(), kept, written);
        let (file, latest) = (Mutex::new(file), watch::Sender::default());
        let shared = Arc::new(Shared { file, backlog: 0.into(), latest, alarm });
        let mut journal = Journal { recorder, io_worker: self.io_worker.clone(), shared };
        journal.submit_batches();
        journal
    }
}

impl Journal {
    /// Call it after every tick.
    pub fn record(&mut self, core: &ServerCore) {
        let seats = || core.seats().cloned().collect();
        self.recorder.set_recovery_state(core.recovery());
        self.recorder.record(core.world(), core.last_input(), core.last_seated(), seats);
        // Only a write that succeeds ends an alarm.
        if self.shared.alarm.is_raised() {
            self.recorder.wake();
        }
        self.submit_batches();
    }

    /// Notes that a restored room has run for a while without a crash.
    pub fn mark_stable(&self) {
        self.with_file(|file, _| file.mark_stable());
    }

    /// For a room that steps no more.
    pub fn checkpoint(&mut self, core: &ServerCore) {
        self.recorder.set_recovery_state(core.recovery());
        self.recorder.finish(core.world(), core.seats().cloned().collect());
        self.submit_batches();
    }

    /// Whether the disk has had all that was handed over.
    pub fn is_written(&self) -> bool {
        self.shared.backlog.load(Acquire) == 0
    }

    /// The name of the file that has the latest ticks of that match.
    pub fn file_of(&self, match_id: &str) -> Option<String> {
        let latest = self.shared.latest.borrow();
        latest.as_ref().filter(|(id, _)| id == match_id).map(|(_, name)| name.clone())
    }

    /// With no `end`, the room has crashed. The file stays where the next start looks until
    /// `result` is durable.
    pub fn close(self, end: Option<End>, result: Option<Receipt>) {
        let place = match end {
            Some(End::Suspended) => JournalFolder::Running,
            Some(_) => JournalFolder::Finished,
            None => JournalFolder::SetAside,
        };
        self.with_file(move |file, _| end.into_iter().for_each(|end| file.end(end)));
        let (io_worker, result) =
            (self.io_worker.clone(), result.filter(|_| place != JournalFolder::Running));
        after_result_saved(io_worker, result, move || self.shared.file().close(place));
    }

    fn submit_batches(&mut self) {
        for batch in self.recorder.batches().collect::<Vec<_>>() {
            let (backlog, alarm) = (self.shared.backlog.load(Relaxed), &self.shared.alarm);
            if backlog >= SLOW_BACKLOG {
                alarm.raise(&"the disk is too slow");
            }
            if backlog >= MAX_BACKLOG {
                alarm.count_loss();
                continue;
            }
            self.shared.backlog.fetch_add(1, Relaxed);
            self.with_file(|file, Shared { backlog, latest, alarm, .. }| {
                let written = file.write(batch);
                latest.send_replace(file.latest.clone());
                let is_last = backlog.fetch_sub(1, Release) == 1;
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
        self.io_worker.submit(move || job(&mut shared.file(), &shared));
    }
}

impl Shared {
    fn file(&self) -> MutexGuard<'_, JournalFile> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Has the I/O worker run `job` once `result` is durable, and other jobs meanwhile.
pub(crate) fn after_result_saved(
    io_worker: IoWorker,
    result: Option<Receipt>,
    job: impl FnOnce() + Send + 'static,
) {
    io_worker.clone().submit(move || {
        if result.as_ref().is_none_or(Receipt::is_durable) {
            return job();
        }
        thread::sleep(RESULT_POLL);
        after_result_saved(io_worker, result, job);
    });
}
