//! Delivers each match's result to the results file, and to the webhook if there is one.

mod commit_log;
mod disk;
mod file;
mod outbox;
mod report;
mod schedule;
mod shared;
mod store;
#[cfg(test)]
mod tests;
mod webhook;

use std::{
    collections::HashSet,
    fs::{self, File},
    io,
    path::Path,
    sync::{
        Arc, Condvar, Mutex,
        atomic::{AtomicBool, Ordering::Acquire},
    },
    time::Duration,
};

use serde::Deserialize;

pub(crate) use self::report::MatchReport;
pub use self::webhook::{BadWebhook, Webhook};
use self::{
    commit_log::Progress,
    disk::{Disk, SystemDisk, in_parallel},
    outbox::{Outbox, Post},
    shared::{KEPT_RESULTS, Shared, State},
    store::Store,
    webhook::PostResult,
};
use crate::{ServerConfig, StartError, metrics::Metrics, worker::spawn_thread};

/// At the end: how long a slow disk is waited for before results are logged, and in all.
const LOG_TIMEOUT: Duration = Duration::from_secs(2);
const DISK_TIMEOUT: Duration = Duration::from_secs(120);
/// At the end: how long posts are waited for, if the next start can make them again.
const POST_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(crate) struct Results(Arc<Shared>);

/// Tells when a result is safe. Dropping it cancels nothing.
#[derive(Clone)]
pub(crate) struct Receipt(Arc<AtomicBool>);

struct Submitted {
    id: String,
    json: String,
    receipt: Receipt,
    /// It has been put in the outbox.
    is_queued: AtomicBool,
    is_logged: AtomicBool,
}

impl Receipt {
    /// Whether the result is synced to disk. It is cheap, and never turns false again.
    pub fn is_durable(&self) -> bool {
        self.0.load(Acquire)
    }

    fn new(is_durable: bool) -> Self {
        Self(Arc::new(is_durable.into()))
    }
}

impl Submitted {
    fn new(id: String, json: String) -> Arc<Self> {
        let (is_queued, is_logged) = Default::default();
        Arc::new(Self { id, json, receipt: Receipt::new(false), is_queued, is_logged })
    }
}

impl Results {
    pub fn open(
        data: &Path,
        config: &ServerConfig,
        metrics: Arc<Metrics>,
    ) -> Result<Self, StartError> {
        let post = config.webhook.clone().map(Webhook::into_post);
        Self::open_on(Arc::new(SystemDisk), data, post, config.results_max_bytes, metrics)
    }

    /// `max_bytes` bounds the results file and its rotated ones together.
    fn open_on(
        disk: Arc<dyn Disk>,
        data: &Path,
        post: Option<Post>,
        max_bytes: u64,
        metrics: Arc<Metrics>,
    ) -> Result<Self, StartError> {
        let unusable = |cause| StartError::KeptFile { path: data.join(commit_log::FOLDER), cause };
        let (mut store, ids) = Store::open(disk, data, max_bytes).map_err(unusable)?;
        // A crash may have come before the sync. If this fails, the store's thread tries again.
        let _ = store.commit();
        let mut state = State { prune_at: 2 * KEPT_RESULTS, ..State::default() };
        ids.into_iter().for_each(|id| state.remember(id, Receipt::new(true)));
        state.unfinished = store.unfinished().cloned().collect();
        for result in state.unfinished.clone() {
            state.remember(result.id.clone(), result.receipt.clone());
        }
        let results = Self(Arc::new(Shared {
            state: Mutex::new(state),
            changed: Condvar::new(),
            found: found_ids(data),
            commit_log: store.commit_log.clone(),
            outbox: post.map(|it| Outbox::start(data, it, metrics.clone())).transpose()?,
            metrics,
        }));
        let shared = results.0.clone();
        spawn_thread("gavel-results", move || shared.run(store)).map(|_| results)
    }

    /// Never blocks, and never drops a result. If its id has one already, the first stands.
    pub fn submit(&self, report: MatchReport) -> Receipt {
        let json = serde_json::to_string(&report).expect("a report's keys are all text");
        self.submit_json(report.id, json)
    }

    fn submit_json(&self, id: String, json: String) -> Receipt {
        let mut state = self.0.state();
        let first = state.known.get(&id).map(|(_, receipt)| receipt.clone());
        if let Some(first) = first.or_else(|| self.0.found.get(&id).map(|_| Receipt::new(true))) {
            tracing::info!(id, "a restored match has ended again; its first result stands");
            return first;
        }
        let result = Submitted::new(id, json);
        state.remember(result.id.clone(), result.receipt.clone());
        state.new.push(result.clone());
        self.0.metrics.matches.increment(1);
        self.0.announce(&state);
        result.receipt.clone()
    }

    /// Whether the match has a result: a durable one, or one that this run has submitted. It holds
    /// for every match that a journal can be restored to, whatever became of the results file.
    pub fn contains(&self, id: &str) -> bool {
        self.0.found.contains(id) || self.0.state().known.contains_key(id)
    }

    /// Whether all is written, and the webhook has taken or refused it.
    pub fn is_settled(&self) -> bool {
        let is_written = self.0.state().all_unfinished().next().is_none();
        is_written && self.0.outbox.as_ref().is_none_or(Outbox::is_empty)
    }

    pub fn log_waiting(&self) {
        for result in self.0.outbox.iter().flat_map(Outbox::bodies) {
            tracing::error!(result, "the webhook has yet to take this result");
        }
    }

    /// Shortens the pauses between posts, for a server that is stopping.
    pub fn expedite(&self) {
        self.0.outbox.iter().for_each(Outbox::expedite);
    }

    /// Bounds the commit log. If that is due, `restorable` is asked for the ids that must stay.
    pub fn prune(&self, restorable: impl FnOnce() -> io::Result<HashSet<String>>) {
        let mut old = self.0.state().take_prunable();
        if old.is_empty() {
            return;
        }
        match restorable() {
            Ok(restorable) => old.retain(|id| !restorable.contains(id)),
            Err(error) => return tracing::warn!(%error, "cannot tell which old results to forget"),
        }
        old.retain(|id| {
            let path = self.0.commit_log.path(id, Progress::DONE);
            fs::remove_file(&path).is_ok() || !path.exists()
        });
        let mut state = self.0.state();
        old.iter().for_each(|id| _ = state.known.remove(id));
        state.prune_at = state.known.len() + KEPT_RESULTS;
    }

    /// Blocks for a last attempt at the disk and the webhook. `is_ephemeral` says that no later
    /// start will find the data folder. Gives the number of results that only the log has.
    pub fn finish(&self, is_ephemeral: bool) -> usize {
        let shared = &*self.0;
        shared.state().is_stopping = true;
        shared.changed.notify_all();
        for limit in [LOG_TIMEOUT, DISK_TIMEOUT] {
            let is_working = |it: &mut State| !it.has_stopped;
            drop(shared.changed.wait_timeout_while(shared.state(), limit, is_working));
            // A supervisor may kill the process at any moment now.
            shared.log_unsaved();
        }
        let mut stranded: Vec<_> = shared.state().all_unfinished().cloned().collect();
        let Some(outbox) = &shared.outbox else {
            return stranded.iter().filter(|it| !it.receipt.is_durable()).count();
        };
        stranded
            .retain(|it| !it.is_queued.load(Acquire) && (is_ephemeral || !it.receipt.is_durable()));
        let answers = in_parallel(&stranded, |it| (outbox.post)(&it.id, &it.json));
        for (result, _) in
            stranded.iter().zip(&answers).filter(|(_, it)| **it == PostResult::Delivered)
        {
            // An empty file needs no space, and keeps a restored room from giving another result.
            let _ = shared.commit_log.create(std::slice::from_ref(&result.id));
        }
        outbox.finish(is_ephemeral, if is_ephemeral { webhook::TIMEOUT } else { POST_TIMEOUT });
        let untaken =
            stranded.iter().zip(answers).filter(|(_, it)| !matches!(it, PostResult::Delivered));
        let waiting = is_ephemeral.then(|| outbox.bodies()).into_iter().flatten();
        let lost: Vec<_> = untaken.map(|(it, _)| it.json.clone()).chain(waiting).collect();
        lost.iter()
            .for_each(|result| tracing::error!(result, "the webhook never took this result"));
        lost.len()
    }
}

/// None if `json` is not a result.
fn id_of(json: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Identified {
        id: String,
    }
    serde_json::from_slice(json).ok().map(|Identified { id }| id)
}

fn found_ids(data: &Path) -> HashSet<String> {
    let path = Some(data.join(file::NAME)).filter(|it| it.is_file());
    let end = path.and_then(|it| file::end_of(&File::open(it).ok()?).ok()).unwrap_or_default();
    let waiting = outbox::ids_in(&data.join(outbox::FOLDER)).unwrap_or_default();
    file::lines(&end).filter_map(id_of).chain(waiting).collect()
}
