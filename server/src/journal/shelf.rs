//! Where journals lie, and how much room they may take.

use std::{
    fs::{self, DirEntry},
    io,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use time::UtcDateTime;

use crate::{
    data_folder::{create_privately, read_if_there},
    random,
};

const EXTENSION: &str = "gavel";
/// Beside a journal: how many starts in a row have died while restoring it, or just after.
const ATTEMPTS: &str = "attempts";
/// A restore reads a whole file.
const MAX_FILE_BYTES: u64 = 32 << 20;
const PRUNE_PERIOD: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// What the next start restores.
    Running,
    Finished,
    /// Of a room that crashed, or that could not be restored.
    SetAside,
}

pub(crate) struct Shelf {
    root: PathBuf,
    max_bytes: u64,
    pruned: Mutex<Pruned>,
}

struct Pruned {
    at: Option<Instant>,
    running: u64,
}

impl Shelf {
    pub fn open(root: PathBuf, max_bytes: u64) -> io::Result<Self> {
        let shelf = Self { root, max_bytes, pruned: Mutex::new(Pruned { at: None, running: 0 }) };
        // On a full disk a journal can still be moved, but no folder made.
        let places = [Place::Running, Place::Finished, Place::SetAside];
        places.iter().try_for_each(|&it| create_privately(&shelf.folder(it))).map(|()| shelf)
    }

    /// The newest of a room's comes first.
    pub fn running(&self) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.entries(Place::Running).map(|it| it.path()).collect();
        paths.sort_by(|a, b| b.cmp(a));
        paths
    }

    /// Moves a running journal, and gives where it is now.
    pub fn put(&self, path: &Path, place: Place) -> PathBuf {
        let folder = self.folder(place);
        let to = folder.join(path.file_name().unwrap_or_default());
        self.forget_attempts(path);
        match create_privately(&folder).and_then(|()| fs::rename(path, &to)) {
            Ok(()) => to,
            Err(error) => {
                tracing::error!(%error, file = %path.display(), "cannot move a journal");
                path.to_owned()
            }
        }
    }

    pub fn attempts(&self, path: &Path) -> u32 {
        let note = read_if_there(&path.with_extension(ATTEMPTS)).ok().flatten();
        note.and_then(|it| it.trim().parse().ok()).unwrap_or(0)
    }

    /// A full disk must not keep a room from being restored, so this may do nothing.
    pub fn note_attempts(&self, path: &Path, count: u32) {
        let _ = fs::write(path.with_extension(ATTEMPTS), count.to_string());
    }

    pub(super) fn forget_attempts(&self, path: &Path) {
        let _ = fs::remove_file(path.with_extension(ATTEMPTS));
    }

    pub(super) fn new_path(&self, room: &str) -> io::Result<PathBuf> {
        let (now, folder) = (UtcDateTime::now(), self.folder(Place::Running));
        let (date, (hour, minute, second, milli)) = (now.date(), now.as_hms_milli());
        let chance = hex::encode(random::bytes::<2>().map_err(io::Error::other)?);
        let name = format!("{room}-{date}-{hour:02}{minute:02}{second:02}-{milli:03}{chance}");
        create_privately(&folder).map(|()| folder.join(format!("{name}.{EXTENSION}")))
    }

    /// The size past which a room begins a new file. Running ones keep to half of the limit.
    pub(super) fn file_limit(&self) -> u64 {
        let running = self.pruned.lock().unwrap_or_else(PoisonError::into_inner).running;
        (self.max_bytes / 2 / running.max(1)).min(MAX_FILE_BYTES)
    }

    pub(super) fn prune_now_and_then(&self) {
        let mut pruned = self.pruned.lock().unwrap_or_else(PoisonError::into_inner);
        if pruned.at.is_none_or(|at| at.elapsed() >= PRUNE_PERIOD) {
            *pruned = Pruned { at: Some(Instant::now()), running: self.prune() };
        }
    }

    /// Deletes the oldest that are not running until all fit. Gives how many are running.
    pub(super) fn prune(&self) -> u64 {
        let measure = |it: DirEntry| {
            let facts = it.metadata().ok()?;
            Some((facts.modified().ok()?, facts.len(), it.path()))
        };
        let running: Vec<_> = self.entries(Place::Running).filter_map(measure).collect();
        let others = self.entries(Place::Finished).chain(self.entries(Place::SetAside));
        let mut others: Vec<_> = others.filter_map(measure).collect();
        others.sort();
        let mut total: u64 = running.iter().chain(&others).map(|(_, bytes, _)| bytes).sum();
        for (_, bytes, path) in others {
            if total > self.max_bytes && fs::remove_file(&path).is_ok() {
                tracing::debug!(file = %path.display(), "deleted an old journal");
                total -= bytes;
            }
        }
        running.len() as u64
    }

    fn entries(&self, place: Place) -> impl Iterator<Item = DirEntry> + use<> {
        let all = fs::read_dir(self.folder(place)).into_iter().flatten().flatten();
        all.filter(|it| it.path().extension().is_some_and(|it| it == EXTENSION))
    }

    fn folder(&self, place: Place) -> PathBuf {
        self.root.join(match place {
            Place::Running => "running",
            Place::Finished => "finished",
            Place::SetAside => "set-aside",
        })
    }
}
