//! Where match results go: a file, and a webhook if there is one.

mod outbox;
mod report;
mod webhook;

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use serde::Deserialize;

use self::outbox::Outbox;
pub(crate) use self::report::MatchReport;
pub use self::webhook::{BadWebhook, Webhook};
use crate::{
    StartError,
    clerk::Clerk,
    data_folder::{DataFolder, append_privately},
    meters::ResultMeters,
};

/// Results that may wait for the disk.
const MAX_WAITING: usize = 1024;
/// A restored room may end a match again. So much of the file's end is searched for it.
const REMEMBERED_BYTES: u64 = 4 << 20;
const REMEMBERED_IDS: usize = 4096;

#[derive(Clone)]
pub(crate) struct Results {
    clerk: Clerk,
    shared: Arc<Shared>,
}

struct Shared {
    file: PathBuf,
    /// Only the clerk locks it.
    known: Mutex<VecDeque<String>>,
    waiting: AtomicUsize,
    outbox: Option<Outbox>,
    meters: ResultMeters,
}

impl Results {
    pub fn open(
        folder: &DataFolder,
        webhook: Option<Webhook>,
        meters: ResultMeters,
    ) -> Result<Self, StartError> {
        let file = folder.join("results.jsonl");
        let known = Mutex::new(latest_ids(&file).unwrap_or_default());
        let outbox = webhook.map(|it| Outbox::start(folder.join("outbox"), it, meters.clone()));
        let shared = Shared { file, known, waiting: 0.into(), outbox: outbox.transpose()?, meters };
        Ok(Self { clerk: Clerk::start("gavel-results")?, shared: Arc::new(shared) })
    }

    pub fn publish(&self, report: MatchReport) {
        let shared = self.shared.clone();
        if shared.waiting.load(Relaxed) >= MAX_WAITING {
            return shared.lose(&report, &io::Error::other("the disk is too slow"));
        }
        shared.waiting.fetch_add(1, Relaxed);
        self.clerk.give(move || {
            shared.keep(&report).unwrap_or_else(|error| shared.lose(&report, &error));
            shared.waiting.fetch_sub(1, Relaxed);
        });
    }

    /// Whether all is written, and the webhook has taken it.
    pub fn is_settled(&self) -> bool {
        let Shared { waiting, outbox, .. } = &*self.shared;
        waiting.load(Relaxed) == 0 && outbox.as_ref().is_none_or(|it| it.waiting().is_empty())
    }

    /// For a server whose disk ends with it.
    pub fn log_undelivered(&self) {
        let files = self.shared.outbox.iter().flat_map(Outbox::waiting);
        for result in files.filter_map(|it| std::fs::read_to_string(it).ok()) {
            tracing::error!(result, "the webhook never took this result");
        }
    }

    /// Blocks until all is written, and the webhook has been tried once more.
    pub fn catch_up(&self, patience: Duration) {
        let start = Instant::now();
        self.clerk.catch_up(patience);
        let left = patience.saturating_sub(start.elapsed());
        self.shared.outbox.iter().for_each(|outbox| outbox.try_now(left));
    }
}

impl Shared {
    /// The outbox comes first: a crash between the two then sends a result twice, and not never.
    fn keep(&self, report: &MatchReport) -> io::Result<()> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if known.contains(&report.id) {
            tracing::info!(
                id = report.id,
                "a restored match has ended again; its first result stands"
            );
            return Ok(());
        }
        if known.len() >= REMEMBERED_IDS {
            known.pop_front();
        }
        known.push_back(report.id.clone());
        self.meters.matches.increment(1);
        let json = serde_json::to_string(report)?;
        let queued = self.outbox.as_ref().map_or(Ok(()), |it| it.add(&report.id, &json));
        let mut file = append_privately(&self.file)?;
        let length = file.metadata()?.len();
        file.write_all((json + "\n").as_bytes()).inspect_err(|_| _ = file.set_len(length))?;
        file.sync_data().and(queued)
    }

    /// The log is then the only place that has it.
    fn lose(&self, report: &MatchReport, error: &io::Error) {
        self.meters.unsaved.increment(1);
        let result = serde_json::to_string(report).unwrap_or_default();
        tracing::error!(%error, result, "cannot keep a match's result");
    }
}

fn latest_ids(path: &Path) -> io::Result<VecDeque<String>> {
    #[derive(Deserialize)]
    struct Line {
        id: String,
    }
    let (mut file, mut end) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(REMEMBERED_BYTES)))?;
    file.read_to_end(&mut end)?;
    let lines = end.split(|&byte| byte == b'\n').filter_map(|it| serde_json::from_slice(it).ok());
    Ok(lines.map(|Line { id }| id).collect())
}
