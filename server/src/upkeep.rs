//! A thread that looks after the data folder: it makes the folder again if that is deleted, and
//! prunes the ledger of results. Journals and results make their own files again.

use std::{
    collections::BTreeMap,
    fs,
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use metrics::Counter;

use crate::{
    StartError,
    access::Bans,
    data_folder::{DataFolder, write_privately},
    journal::Shelf,
    results::Results,
};

const PERIOD: Duration = Duration::from_millis(500);
/// The generated secrets, which it keeps copies of.
const SECRETS: [&str; 3] = ["admin-token", "reset-key-v1", "self-signed-v1.pem"];
/// A deletion may still be under way when it is noticed, so files are put back for so many rounds.
const MENDING_ROUNDS: u32 = 4;

/// Dropping it ends the thread, and lets go of the folder.
pub(crate) struct Upkeep(Option<(Sender<()>, JoinHandle<()>)>);

struct Mender {
    folder: DataFolder,
    bans: Arc<Bans>,
    losses: Counter,
    secrets: BTreeMap<&'static str, Vec<u8>>,
    rounds_left: u32,
    is_failing: bool,
}

impl Upkeep {
    pub fn start(
        folder: DataFolder,
        bans: Arc<Bans>,
        results: Results,
        losses: Counter,
    ) -> Result<Self, StartError> {
        let (stop, stopped) = mpsc::channel();
        let journals = folder.join(Shelf::FOLDER);
        let secrets = BTreeMap::new();
        let mut mender =
            Mender { folder, bans, losses, secrets, rounds_left: 0, is_failing: false };
        mender.check();
        let run = move || {
            while stopped.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
                mender.check();
                results.prune(|| Shelf::match_ids(&journals));
            }
            mender.check();
        };
        let thread = thread::Builder::new().name("gavel-upkeep".to_owned()).spawn(run);
        thread.map(|it| Self(Some((stop, it)))).map_err(StartError::system("start a thread"))
    }
}

impl Drop for Upkeep {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

impl Mender {
    fn check(&mut self) {
        let (is_lost, path) = (self.folder.is_lost(), self.folder.path().display().to_string());
        if is_lost && self.rounds_left == 0 {
            self.losses.increment(1);
            tracing::error!(
                path,
                "the data folder was deleted; what is still in memory will be written again"
            );
        }
        if is_lost {
            self.rounds_left = MENDING_ROUNDS;
        }
        if self.rounds_left == 0 {
            let read = |name| Some((name, fs::read(self.folder.join(name)).ok()?));
            return self.secrets.extend(SECRETS.into_iter().filter_map(read));
        }
        let error = self.mend(is_lost).err();
        if let Some(error) = error.as_ref().filter(|_| !self.is_failing) {
            tracing::error!(path, %error, "cannot make the data folder again; it will be tried again");
        }
        self.is_failing = error.is_some();
        self.rounds_left -= u32::from(!self.is_failing);
    }

    fn mend(&mut self, is_lost: bool) -> Result<(), Box<dyn std::error::Error>> {
        if is_lost {
            self.folder.reclaim()?;
        }
        for (name, bytes) in self.secrets.iter().filter(|it| !self.folder.join(it.0).exists()) {
            write_privately(&self.folder.join(name), bytes)?;
        }
        if is_lost || !self.folder.join("bans.json").exists() {
            self.bans.save()?;
        }
        Ok(())
    }
}
