//! What rooms share with the thread that writes results, and that thread's loop.

use std::{
    collections::{HashMap, HashSet},
    io,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, atomic::Ordering::Relaxed},
    time::Duration,
};

use super::{Receipt, Submitted, commit_log::CommitLog, outbox::Outbox, store::Store};
use crate::metrics::Metrics;

/// How soon a step that failed is tried again.
const RETRY_PERIOD: Duration = Duration::from_millis(500);
/// The commit log keeps at least this many of the latest results, and about twice as many at most.
pub(super) const KEPT_RESULTS: usize = 1024;

pub(super) struct Shared {
    /// Never held while the disk is waited for.
    pub state: Mutex<State>,
    pub changed: Condvar,
    /// The ids that the start found in the results file and the outbox. An earlier release kept no
    /// commit log.
    pub found: HashSet<String>,
    pub commit_log: CommitLog,
    pub outbox: Option<Outbox>,
    pub metrics: Arc<Metrics>,
}

#[derive(Default)]
pub(super) struct State {
    /// The results in the commit log or on their way there, each with its place in their order.
    pub known: HashMap<String, (u64, Receipt)>,
    pub count: u64,
    /// The size of `known` at which the commit log is next pruned.
    pub prune_at: usize,
    /// Not yet handed to the store.
    pub new: Vec<Arc<Submitted>>,
    /// Those that the store has a step left for.
    pub unfinished: Vec<Arc<Submitted>>,
    /// The store makes one last attempt, and ends.
    pub is_stopping: bool,
    pub has_stopped: bool,
}

impl Shared {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn announce(&self, state: &State) {
        self.metrics.results_unwritten.set(state.all_unfinished().count() as f64);
        self.changed.notify_all();
    }

    /// The store's thread.
    pub fn run(&self, mut store: Store) {
        let mut was_failing = false;
        loop {
            let mut state = self.state();
            std::mem::take(&mut state.new).into_iter().for_each(|result| {
                state.unfinished.push(result.clone());
                store.add(result, self.outbox.is_some());
            });
            let is_stopping = state.is_stopping;
            drop(state);

            let mended = self.ensure_commit_log();
            let worked = store.work(&mut |id| self.outbox.iter().for_each(|it| it.added(id)));
            let error = mended.and(worked).err();
            match &error {
                Some(error) if !was_failing => {
                    tracing::error!(%error, "cannot write results; they wait, and will be tried again");
                }
                None if was_failing => tracing::info!("results are being written again"),
                _ => {}
            }
            was_failing = error.is_some();
            if was_failing {
                self.log_unsaved();
            }

            let mut state = self.state();
            state.unfinished = store.unfinished().cloned().collect();
            let can_go_on = !was_failing && !state.unfinished.is_empty() || !state.new.is_empty();
            state.has_stopped = is_stopping && !can_go_on;
            self.announce(&state);
            if state.has_stopped {
                return;
            }
            let is_idle = |it: &mut State| !can_go_on && it.new.is_empty() && !it.is_stopping;
            drop(self.changed.wait_timeout_while(state, RETRY_PERIOD, is_idle));
        }
    }

    /// Makes the commit log's folder at the first start, and again if it is deleted.
    fn ensure_commit_log(&self) -> io::Result<()> {
        if self.commit_log.folder.is_dir() {
            return Ok(());
        }
        let finished = self.state().finished();
        self.commit_log.create(&finished)
    }

    /// Logs each result that is not durable in full, once.
    pub fn log_unsaved(&self) {
        let state = self.state();
        for result in state.unfinished.iter().chain(&state.new) {
            let is_unsaved = !result.receipt.is_durable();
            if is_unsaved && !result.is_logged.swap(true, Relaxed) {
                self.metrics.results_unsaved.increment(1);
                tracing::error!(result = result.json, "a match's result is not on disk yet");
            }
        }
    }
}

impl State {
    pub fn remember(&mut self, id: String, receipt: Receipt) {
        self.known.insert(id, (self.count, receipt));
        self.count += 1;
    }

    pub fn all_unfinished(&self) -> impl Iterator<Item = &Arc<Submitted>> {
        self.unfinished.iter().chain(&self.new)
    }

    /// The oldest comes first.
    fn finished(&self) -> Vec<String> {
        let unfinished: HashSet<_> = self.all_unfinished().map(|it| &it.id).collect();
        let mut all: Vec<_> = self.known.iter().filter(|it| !unfinished.contains(it.0)).collect();
        all.sort_by_key(|(_, (place, _))| place);
        all.into_iter().map(|(id, _)| id.clone()).collect()
    }

    /// All but the latest finished results, if a prune is due.
    pub fn take_prunable(&mut self) -> Vec<String> {
        if self.known.len() < self.prune_at {
            return Vec::new();
        }
        self.prune_at = self.known.len() + KEPT_RESULTS / 8;
        let mut old = self.finished();
        old.truncate(old.len().saturating_sub(KEPT_RESULTS));
        old
    }
}
