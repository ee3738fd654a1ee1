//! `results.jsonl`, and the older files that it is rotated into.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::{commit_log, disk::Disk};
use crate::data_folder::{growing_file, list_if_there};

pub(super) const NAME: &str = "results.jsonl";
/// In the commit log's folder: a second name of the file, while a line is being appended.
const LINK: &str = "appending";
/// A rotated file is named by this, the time in milliseconds, and `.jsonl`.
const ROTATED: &str = "results-rotated-";
/// A file is rotated when it has this share of the limit.
const FILES: u64 = 8;
/// This much of a file's end is searched for a line.
pub(super) const SEARCHED_BYTES: u64 = 4 << 20;
/// This many of the newest files named `results*` are searched.
const SEARCHED_FILES: usize = 4;

pub(super) struct ResultsFile {
    data: PathBuf,
    pub path: PathBuf,
    /// Of this and the rotated files together.
    max_bytes: u64,
}

/// What follows a file's last newline.
pub(super) struct Torn {
    pub offset: u64,
    pub bytes: Vec<u8>,
}

impl ResultsFile {
    pub fn new(data: &Path, max_bytes: u64) -> Self {
        Self { data: data.to_owned(), path: data.join(NAME), max_bytes }
    }

    /// It is opened anew for each batch of lines, so an operator may move it at any time.
    pub fn open(&self, disk: &dyn Disk) -> io::Result<File> {
        disk.open(&self.path, &growing_file())
    }

    /// Whether a file of `length` bytes may grow by `more`.
    pub fn has_room(&self, length: u64, more: usize) -> bool {
        length == 0 || length + more as u64 <= self.max_bytes / FILES
    }

    /// Until [`Self::unlink`], a search finds this file even if it is moved or deleted.
    pub fn link(&self, disk: &dyn Disk) {
        self.unlink(disk);
        let _ = disk.link(&self.path, &self.link_path());
    }

    pub fn unlink(&self, disk: &dyn Disk) {
        let _ = disk.remove(&self.link_path());
    }

    fn link_path(&self) -> PathBuf {
        self.data.join(commit_log::FOLDER).join(LINK)
    }

    /// The ends of the files that a line may be in: this one, the linked one, and the latest
    /// copies within the data folder.
    pub fn latest_ends(&self, disk: &dyn Disk) -> io::Result<Vec<Vec<u8>>> {
        let mut others = list_if_there(&self.data)?;
        others.retain(|it| name_of(it).starts_with("results") && *it != self.path && it.is_file());
        others.sort_by_cached_key(|it| it.metadata().and_then(|it| it.modified()).ok());
        let read = |path: &PathBuf| end_of(&disk.open(path, File::options().read(true))?);
        let others = others.iter().rev().take(SEARCHED_FILES).map(read);
        // An operator's copy need not be the server's to read.
        let others = others
            .filter(|it| !matches!(it, Err(it) if it.kind() == io::ErrorKind::PermissionDenied));
        let own = [self.path.clone(), self.link_path()];
        others.chain(own.iter().filter(|it| it.is_file()).map(read)).collect()
    }

    /// Renames the file, and deletes the oldest rotated ones until a full new one would fit.
    pub fn rotate(&self, disk: &dyn Disk) -> io::Result<()> {
        let number = |path: PathBuf| {
            let digits = name_of(&path).strip_prefix(ROTATED)?.strip_suffix(".jsonl")?;
            Some((digits.parse::<u128>().ok()?, path))
        };
        let mut rotated: Vec<_> =
            list_if_there(&self.data)?.into_iter().filter_map(number).collect();
        rotated.sort();
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let next = rotated.last().map_or(now, |(last, _)| now.max(last + 1));
        let to = self.data.join(format!("{ROTATED}{next}.jsonl"));
        disk.rename(&self.path, &to)?;
        tracing::info!(file = %to.display(), "rotated the results file");

        let length = |path: &Path| path.metadata().map_or(0, |it| it.len());
        let mut total = self.max_bytes / FILES + length(&to);
        for (_, path) in rotated.iter().rev() {
            total += length(path);
            if total > self.max_bytes && fs::remove_file(path).is_ok() {
                tracing::info!(file = %path.display(), "deleted an old results file");
            }
        }
        Ok(())
    }
}

/// None if the file is empty, or ends in a newline.
pub(super) fn torn_end(file: &File) -> io::Result<Option<Torn>> {
    let length = file.metadata()?.len();
    if length == 0 || read_from(file, length - 1)? == b"\n" {
        return Ok(None);
    }
    let end = end_of(file)?;
    let bytes = end.rsplit(|&byte| byte == b'\n').next().unwrap_or_default().to_owned();
    Ok(Some(Torn { offset: length.saturating_sub(bytes.len() as u64), bytes }))
}

pub(super) fn end_of(file: &File) -> io::Result<Vec<u8>> {
    read_from(file, file.metadata()?.len().saturating_sub(SEARCHED_BYTES))
}

pub(super) fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii)
}

fn read_from(mut file: &File, offset: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(SEARCHED_BYTES).read_to_end(&mut bytes).map(|_| bytes)
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|it| it.to_str()).unwrap_or_default()
}
