//! The commit log: the folder `ended/`, with a file for each recent result. Creating that file
//! commits the result. Its name says how far the result has got, so progress takes only a rename.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::disk::Disk;
use crate::data_folder::{create_privately, list_if_there, private_file};

pub(super) const FOLDER: &str = "ended";
/// Files that are filled in advance, so that a result can be committed on a full disk.
pub(super) const SPARES: usize = 16;
pub(super) const SPARE_BYTES: usize = 16 << 10;
/// It is never valid UTF-8, so a file that a power cut left half overwritten is not a result.
const FILLER: u8 = 0xff;

/// How far a result's line in `results.jsonl` has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Line {
    Unwritten,
    /// Only a search can tell whether it is written.
    InDoubt,
    /// The system has it, so only a restart of the machine could lose it.
    Written,
    Synced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Progress {
    pub line: Line,
    /// It has yet to be put in the outbox.
    pub is_unqueued: bool,
}

#[derive(Clone)]
pub(super) struct CommitLog {
    disk: Arc<dyn Disk>,
    pub folder: PathBuf,
    boot_id: Option<String>,
}

impl Progress {
    pub const DONE: Self = Self { line: Line::Synced, is_unqueued: false };
}

impl CommitLog {
    pub fn new(disk: Arc<dyn Disk>, data: &Path) -> Self {
        Self { boot_id: disk.boot_id(), disk, folder: data.join(FOLDER) }
    }

    pub fn path(&self, id: &str, progress: Progress) -> PathBuf {
        let line = match progress.line {
            Line::Unwritten | Line::InDoubt => "unwritten".to_owned(),
            Line::Written => format!("written-{}", self.boot_id.as_deref().unwrap_or("unknown")),
            Line::Synced => "json".to_owned(),
        };
        let unqueued = if progress.is_unqueued { ".unqueued" } else { "" };
        self.folder.join(format!("{id}.{line}{unqueued}"))
    }

    /// Each file, with its result's id and progress. The oldest comes first.
    pub fn list(&self) -> io::Result<Vec<(PathBuf, String, Progress)>> {
        let parse = |path: PathBuf| {
            let (id, state) = path.file_name()?.to_str()?.split_once('.')?;
            let line = match state.trim_end_matches(".unqueued") {
                "json" => Line::Synced,
                "unwritten" => Line::InDoubt,
                other if Some(other.strip_prefix("written-")?) == self.boot_id.as_deref() => {
                    Line::Written
                }
                _ => Line::InDoubt,
            };
            let progress = Progress { line, is_unqueued: state.ends_with(".unqueued") };
            Some((path.clone(), id.to_owned(), progress))
        };
        let mut files: Vec<_> =
            list_if_there(&self.folder)?.into_iter().filter_map(parse).collect();
        files.sort_by_cached_key(|(path, ..)| path.metadata().and_then(|it| it.modified()).ok());
        Ok(files)
    }

    /// Makes the file `to` out of a spare. It takes its name only when whole, and is not synced.
    pub fn put(&self, to: &Path, text: &str) -> io::Result<()> {
        let mut spares: Vec<_> = self.spares().collect();
        spares.sort_by_key(|(_, length)| std::cmp::Reverse(*length));
        let spare = &spares[0].0;
        self.overwrite(spare, text.as_bytes()).or_else(|error| {
            if !matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded) {
                return Err(error);
            }
            // The result is larger than a spare, or the file system never writes in place.
            let others = spares[1..].iter().take(text.len().div_ceil(SPARE_BYTES));
            others.for_each(|(path, _)| _ = self.disk.remove(path));
            self.overwrite(spare, text.as_bytes())
        })?;
        self.disk.rename(spare, to)
    }

    /// Writes in the space that the file already has.
    pub fn overwrite(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let file = self.disk.open(path, private_file().write(true))?;
        self.disk.write(&file, bytes)?;
        self.disk.truncate(&file, bytes.len() as u64)
    }

    /// Makes as many spares as there is room for.
    pub fn refill(&self) {
        for (path, _) in self.spares().filter(|(_, length)| *length < SPARE_BYTES as u64) {
            let _ = self.overwrite(&path, &[FILLER; SPARE_BYTES]);
        }
    }

    /// Makes the folder, with an empty file for each of these finished results.
    pub fn create(&self, ids: &[String]) -> io::Result<()> {
        create_privately(&self.folder)?;
        ids.iter().try_for_each(|id| self.overwrite(&self.path(id, Progress::DONE), &[]))
    }

    /// Each with its length, which is 0 if it is missing.
    fn spares(&self) -> impl Iterator<Item = (PathBuf, u64)> {
        (0..SPARES).map(|index| {
            let path = self.folder.join(format!("spare-{index}"));
            let length = path.metadata().map_or(0, |it| it.len());
            (path, length)
        })
    }
}
