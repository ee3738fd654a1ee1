//! The journal folders, and their limits on size.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufReader},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use gavel_journal::{JournalError, Reader};
use time::UtcDateTime;

use crate::{
    data_folder::{create_privately, list_if_there, read_if_there},
    random,
};

const EXTENSION: &str = "gavel";
/// Beside a journal: how many starts in a row have died while restoring it, or just after.
const ATTEMPTS: &str = "attempts";
/// A restore reads a whole file.
const MAX_FILE_BYTES: u64 = 32 << 20;
/// What is set aside has a limit of its own: that of the rest, but at least this.
const MIN_SET_ASIDE_BYTES: u64 = 256 << 20;
const PRUNE_PERIOD: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JournalFolder {
    /// What the next start restores.
    Running,
    Finished,
    /// Of a room that crashed, or that could not be restored.
    SetAside,
}

pub(crate) struct JournalStore {
    root: PathBuf,
    max_bytes: u64,
    pruned: Mutex<Pruned>,
}

struct Pruned {
    at: Option<Instant>,
    running: u64,
}

impl JournalFolder {
    fn folder(self, root: &Path) -> PathBuf {
        root.join(match self {
            Self::Running => "running",
            Self::Finished => "finished",
            Self::SetAside => "set-aside",
        })
    }

    fn journals(self, root: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths = list_if_there(&self.folder(root))?;
        paths.retain(|it| it.extension().is_some_and(|it| it == EXTENSION) && !it.is_dir());
        Ok(paths)
    }
}

impl JournalStore {
    /// In the data folder.
    pub const FOLDER: &str = "journals";

    pub fn open(root: PathBuf, max_bytes: u64) -> io::Result<Self> {
        let store = Self { root, max_bytes, pruned: Mutex::new(Pruned { at: None, running: 0 }) };
        // On a full disk a journal can still be moved, but no folder made.
        let places = [JournalFolder::Running, JournalFolder::Finished, JournalFolder::SetAside];
        places.iter().try_for_each(|&it| create_privately(&store.folder(it))).map(|()| store)
    }

    /// Whether the store at `root` may have a room to restore.
    pub fn has_running(root: &Path) -> bool {
        !JournalFolder::Running.journals(root).is_ok_and(|it| it.is_empty())
    }

    /// The matches that a journal under `root` could be restored to. An operator may put one that
    /// was set aside back.
    pub fn match_ids(root: &Path) -> io::Result<HashSet<String>> {
        let mut ids = HashSet::new();
        let mut read = |path: &Path| -> Result<(), JournalError> {
            let mut reader = Reader::new(BufReader::new(File::open(path)?))?;
            while let Some(checkpoint) = reader.next_checkpoint()? {
                ids.insert(checkpoint.recovery.match_id);
            }
            Ok(())
        };
        for place in [JournalFolder::Running, JournalFolder::SetAside] {
            for path in place.journals(root)? {
                if let Err(JournalError::Io(error)) = read(&path) {
                    return Err(error);
                }
            }
        }
        Ok(ids)
    }

    /// The room whose name a journal's begins with.
    pub fn room_of(path: &Path) -> Option<&str> {
        path.file_name()?.to_str()?.rsplitn(6, '-').last()
    }

    /// The newest of a room's comes first.
    pub fn running(&self) -> io::Result<Vec<PathBuf>> {
        let mut paths = JournalFolder::Running.journals(&self.root)?;
        paths.sort_by(|a, b| b.cmp(a));
        Ok(paths)
    }

    /// Moves a running journal, and gives where it is now. It keeps its file name.
    pub fn move_to(&self, path: &Path, place: JournalFolder) -> PathBuf {
        let folder = self.folder(place);
        let to = folder.join(path.file_name().unwrap_or_default());
        self.clear_attempts(path);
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
    pub fn set_attempts(&self, path: &Path, count: u32) {
        let _ = fs::write(path.with_extension(ATTEMPTS), count.to_string());
    }

    pub(super) fn clear_attempts(&self, path: &Path) {
        let _ = fs::remove_file(path.with_extension(ATTEMPTS));
    }

    pub(super) fn new_path(&self, room: &str) -> io::Result<PathBuf> {
        let (now, folder) = (UtcDateTime::now(), self.folder(JournalFolder::Running));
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

    pub(super) fn prune_if_due(&self) {
        let mut pruned = self.pruned.lock().unwrap_or_else(PoisonError::into_inner);
        if pruned.at.is_none_or(|at| at.elapsed() >= PRUNE_PERIOD) {
            *pruned = Pruned { at: Some(Instant::now()), running: self.prune() };
        }
    }

    /// Deletes the oldest that are not running until all fit. Gives how many are running.
    pub(super) fn prune(&self) -> u64 {
        let running = self.measure(JournalFolder::Running);
        let running_bytes: u64 = running.iter().map(|(_, bytes)| bytes).sum();
        for path in self.trim(JournalFolder::Finished, self.max_bytes.saturating_sub(running_bytes))
        {
            tracing::debug!(file = %path.display(), "deleted an old journal");
        }
        for path in self.trim(JournalFolder::SetAside, self.max_bytes.max(MIN_SET_ASIDE_BYTES)) {
            tracing::warn!(file = %path.display(), "deleted the oldest journal that was set aside");
        }
        running.len() as u64
    }

    /// Gives those that it deleted.
    fn trim(&self, place: JournalFolder, max_bytes: u64) -> Vec<PathBuf> {
        let (files, mut deleted) = (self.measure(place), Vec::new());
        let mut total: u64 = files.iter().map(|(_, bytes)| bytes).sum();
        for (path, bytes) in files {
            if total > max_bytes && fs::remove_file(&path).is_ok() {
                total -= bytes;
                deleted.push(path);
            }
        }
        deleted
    }

    /// Each journal with its size, the oldest first.
    fn measure(&self, place: JournalFolder) -> Vec<(PathBuf, u64)> {
        let measure = |path: PathBuf| {
            let facts = path.metadata().ok()?;
            Some((facts.modified().ok()?, path, facts.len()))
        };
        let paths = place.journals(&self.root).unwrap_or_default();
        let mut files: Vec<_> = paths.into_iter().filter_map(measure).collect();
        files.sort();
        files.into_iter().map(|(_, path, bytes)| (path, bytes)).collect()
    }

    pub fn folder(&self, place: JournalFolder) -> PathBuf {
        place.folder(&self.root)
    }
}
