//! A thread that monitors the data folder: it restores the folder if that is deleted, and prunes
//! the commit log of results. Journals and results recreate their own files.

use std::{
    collections::BTreeMap,
    fs,
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError, Sender},
    },
    time::Duration,
};

use metrics::Counter;

use crate::{
    StartError,
    access::Bans,
    data_folder::{DataFolder, write_privately},
    journal::JournalStore,
    results::Results,
    worker::OwnedThread,
};

const PERIOD: Duration = Duration::from_millis(500);
/// The generated secrets, which it keeps copies of.
const SECRETS: [&str; 3] = ["admin-token", "reset-key-v1", "self-signed-v1.pem"];
/// A deletion may still be under way when it is noticed, so files are put back for this many
/// rounds.
const REPAIR_ROUNDS: u32 = 4;

/// Dropping it ends the thread, and lets go of the folder.
pub(crate) struct FolderMonitor {
    _stop: Sender<()>,
    _thread: OwnedThread,
}

struct FolderRepair {
    folder: DataFolder,
    bans: Arc<Bans>,
    losses: Counter,
    secrets: BTreeMap<&'static str, Vec<u8>>,
    rounds_left: u32,
    is_failing: bool,
}

impl FolderMonitor {
    pub fn start(
        folder: DataFolder,
        bans: Arc<Bans>,
        results: Results,
        losses: Counter,
    ) -> Result<Self, StartError> {
        let (stop, stopped) = mpsc::channel();
        let journals = folder.path.join(JournalStore::FOLDER);
        let secrets = BTreeMap::new();
        let mut repair =
            FolderRepair { folder, bans, losses, secrets, rounds_left: 0, is_failing: false };
        repair.check();
        let run = move || {
            while stopped.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
                repair.check();
                results.prune(|| JournalStore::match_ids(&journals));
            }
            repair.check();
        };
        Ok(Self { _stop: stop, _thread: OwnedThread::spawn("gavel-upkeep", run)? })
    }
}

impl FolderRepair {
    fn check(&mut self) {
        let (is_lost, path) = (self.folder.is_lost(), self.folder.path.display().to_string());
        if is_lost && self.rounds_left == 0 {
            self.losses.increment(1);
            tracing::error!(
                path,
                "the data folder was deleted; what is still in memory will be written again"
            );
        }
        if is_lost {
            self.rounds_left = REPAIR_ROUNDS;
        }
        if self.rounds_left == 0 {
            let read = |name| Some((name, fs::read(self.folder.path.join(name)).ok()?));
            return self.secrets.extend(SECRETS.into_iter().filter_map(read));
        }
        let error = self.restore(is_lost).err();
        if let Some(error) = error.as_ref().filter(|_| !self.is_failing) {
            tracing::error!(path, %error, "cannot make the data folder again; it will be tried again");
        }
        self.is_failing = error.is_some();
        self.rounds_left -= u32::from(!self.is_failing);
    }

    fn restore(&mut self, is_lost: bool) -> Result<(), Box<dyn std::error::Error>> {
        if is_lost {
            self.folder.relock()?;
        }
        for (name, bytes) in self.secrets.iter().filter(|it| !self.folder.path.join(it.0).exists())
        {
            write_privately(&self.folder.path.join(name), bytes)?;
        }
        if is_lost || !self.folder.path.join("bans.json").exists() {
            self.bans.save()?;
        }
        Ok(())
    }
}
