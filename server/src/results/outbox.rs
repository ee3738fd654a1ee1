//! Results that the webhook has yet to accept. Each is a file, so a restart loses none.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender},
    thread,
    time::{Duration, SystemTime},
};

use ureq::Agent;

use super::Webhook;
use crate::{StartError, data_folder::write_privately, meters::ResultMeters};

const MAX_FILES: usize = 10_000;
/// So many refusals in one round are taken for an outage.
const MAX_REFUSALS: usize = 8;
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

/// Asks for a round now, and may want to hear that it is over.
type Nudge = Option<Sender<()>>;

/// Its thread ends when it is dropped.
pub(super) struct Outbox {
    folder: PathBuf,
    nudges: SyncSender<Nudge>,
}

struct Courier {
    folder: PathBuf,
    webhook: Webhook,
    meters: ResultMeters,
}

impl Outbox {
    pub fn start(
        folder: PathBuf,
        webhook: Webhook,
        meters: ResultMeters,
    ) -> Result<Self, StartError> {
        let (nudges, nudged) = mpsc::sync_channel(2);
        let courier = Courier { folder: folder.clone(), webhook, meters };
        let thread = thread::Builder::new().name("gavel-webhook".to_owned());
        thread.spawn(move || courier.run(&nudged)).map_err(StartError::system("start a thread"))?;
        Ok(Self { folder, nudges })
    }

    pub fn add(&self, id: &str, json: &str) -> io::Result<()> {
        if self.waiting().len() >= MAX_FILES {
            return Err(io::Error::other(format!("{MAX_FILES} are waiting for the webhook")));
        }
        write_privately(&self.folder.join(format!("{id}.json")), json)?;
        let _ = self.nudges.try_send(None);
        Ok(())
    }

    pub fn waiting(&self) -> Vec<PathBuf> {
        waiting(&self.folder)
    }

    /// Blocks until each has been tried once more.
    pub fn try_now(&self, patience: Duration) {
        let (done, wait) = mpsc::channel();
        let _ = self.nudges.try_send(Some(done));
        let _ = wait.recv_timeout(patience);
    }
}

impl Courier {
    fn run(self, nudged: &Receiver<Nudge>) {
        let (agent, mut pause) = (self.webhook.agent(), FIRST_PAUSE / 2);
        let mut asker: Nudge = None;
        loop {
            let is_clear = self.round(&agent);
            drop(asker);
            pause = if is_clear { FIRST_PAUSE / 2 } else { (pause * 2).min(LONGEST_PAUSE) };
            asker = match nudged.recv_timeout(if is_clear { LONGEST_PAUSE } else { pause }) {
                Ok(asker) => asker,
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return,
            };
        }
    }

    /// Whether all were accepted. One that is not goes to the back, so it holds up no other.
    fn round(&self, agent: &Agent) -> bool {
        let files = waiting(&self.folder);
        let (mut left, mut refusals) = (files.len(), 0);
        self.meters.waiting.set(left as f64);
        for file in files {
            let id = file.file_stem().unwrap_or_default().to_string_lossy();
            let body = fs::read_to_string(&file).map_err(|error| error.to_string());
            let answer = body.and_then(|body| self.webhook.post(agent, &id, &body));
            if matches!(answer, Ok(200..300)) && fs::remove_file(&file).is_ok() {
                left -= 1;
                self.meters.delivered.increment(1);
                self.meters.waiting.set(left as f64);
                continue;
            }
            self.meters.failed.increment(1);
            let cause = answer.as_ref().map_or_else(String::clone, |it| format!("status {it}"));
            tracing::warn!(%id, cause, "the webhook did not take a result; it will be sent again");
            let _ = File::open(&file).and_then(|it| it.set_modified(SystemTime::now()));
            refusals += 1;
            if answer.is_err() || refusals == MAX_REFUSALS {
                break;
            }
        }
        left == 0
    }
}

/// The oldest comes first.
fn waiting(folder: &Path) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let mut files: Vec<_> =
        all.filter(|it| it.extension().is_some_and(|it| it == "json")).collect();
    files.sort_by_cached_key(|it| it.metadata().and_then(|it| it.modified()).ok());
    files
}
