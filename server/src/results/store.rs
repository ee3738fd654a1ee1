//! Takes each result through three steps: commit it to the commit log, put it in the outbox, and
//! append it to the results file. The last two wait for the first, but not for each other. A step
//! that fails or is cut off by a crash is taken up again, and never done twice.

use std::{
    collections::HashSet,
    fs::{self, File},
    io,
    ops::Range,
    path::{Path, PathBuf},
    sync::{Arc, atomic::Ordering::Release},
};

use serde::de::IgnoredAny;

use super::{
    Submitted,
    commit_log::{CommitLog, Line, Progress},
    disk::{Disk, in_parallel, sync_paths},
    file::{self, ResultsFile, SEARCHED_BYTES},
    id_of, outbox,
};
use crate::data_folder::create_privately;

/// Lines that are appended between two syncs stay well within what a search reads.
const BATCH_BYTES: u64 = SEARCHED_BYTES / 4;

pub(super) struct Store {
    disk: Arc<dyn Disk>,
    data: PathBuf,
    pub commit_log: CommitLog,
    file: ResultsFile,
    /// The results that have a step left, oldest first.
    entries: Vec<Entry>,
    /// Whether the results file has been checked for a torn line since the start.
    is_checked: bool,
}

struct Entry {
    result: Arc<Submitted>,
    progress: Progress,
    /// Its file in the commit log, once it has one.
    path: Option<PathBuf>,
    is_committed: bool,
}

/// The lines that are appended between two syncs.
#[derive(Default)]
struct Batch {
    /// By their places in [`Store::entries`].
    entries: Vec<usize>,
    bytes: Range<u64>,
    /// The next line did not fit.
    is_file_full: bool,
}

impl Store {
    /// Also gives the id of each result in the commit log, oldest first.
    pub fn open(
        disk: Arc<dyn Disk>,
        data: &Path,
        max_bytes: u64,
    ) -> io::Result<(Self, Vec<String>)> {
        let commit_log = CommitLog::new(disk.clone(), data);
        let (mut ids, mut entries) = (Vec::new(), Vec::new());
        for (path, id, progress) in commit_log.list()? {
            if progress != Progress::DONE {
                let json = String::from_utf8(fs::read(&path)?).ok();
                let Some(json) = json.filter(|it| id_of(it.as_bytes()).as_ref() == Some(&id))
                else {
                    tracing::warn!(id, "a crash cut a result off before it was committed");
                    let _ = fs::remove_file(&path);
                    continue;
                };
                let result = Submitted::new(id.clone(), json);
                result.is_queued.store(!progress.is_unqueued, Release);
                entries.push(Entry { result, progress, path: Some(path), is_committed: false });
            }
            ids.push(id);
        }
        let (file, data) = (ResultsFile::new(data, max_bytes), data.to_owned());
        Ok((Self { disk, data, commit_log, file, entries, is_checked: false }, ids))
    }

    pub fn unfinished(&self) -> impl Iterator<Item = &Arc<Submitted>> {
        self.entries.iter().map(|it| &it.result)
    }

    pub fn add(&mut self, result: Arc<Submitted>, is_for_webhook: bool) {
        let progress = Progress { line: Line::Unwritten, is_unqueued: is_for_webhook };
        self.entries.push(Entry { result, progress, path: None, is_committed: false });
    }

    /// Takes each result as far as it will go, and tells `on_queued` of each that it puts in the
    /// outbox. If it succeeds and some are still unfinished, it can be called again at once.
    pub fn work(&mut self, on_queued: &mut dyn FnMut(&str)) -> io::Result<()> {
        let (committed, queued) = (self.commit(), self.queue(on_queued));
        let appended = self.append();
        let saved = self.save_all();
        let is_finished = |it: &Entry| {
            it.progress == Progress::DONE
                && it.path == Some(self.commit_log.path(&it.result.id, Progress::DONE))
        };
        self.entries.retain(|it| !is_finished(it));
        // What little space a full disk has goes to the results file first.
        if self.entries.is_empty() {
            self.commit_log.refill();
        }
        committed.and(queued).and(appended).and(saved)
    }

    pub fn commit(&mut self) -> io::Result<()> {
        let (mut outcome, mut batch) = (Ok(()), Vec::new());
        for entry in self.entries.iter_mut().filter(|it| !it.is_committed) {
            // After a failed sync, the system may have dropped the bytes yet count them as written.
            if let Some(path) = entry.path.as_ref().filter(|it| it.exists()) {
                let _ = self.commit_log.overwrite(path, entry.result.json.as_bytes());
            }
            match entry.save(&self.commit_log, &*self.disk) {
                Ok(()) => batch.push(entry),
                Err(error) => outcome = Err(error),
            }
        }
        if batch.is_empty() {
            return outcome;
        }
        let files = batch.iter().filter_map(|it| it.path.as_deref());
        let paths: Vec<_> =
            [&*self.commit_log.folder, &self.data].into_iter().chain(files).collect();
        let mut synced = sync_paths(&*self.disk, &paths).into_iter();
        synced.by_ref().take(2).collect::<io::Result<()>>()?;
        for (entry, synced) in batch.into_iter().zip(synced) {
            entry.is_committed = synced.is_ok();
            entry.result.receipt.0.fetch_or(synced.is_ok(), Release);
            outcome = outcome.and(synced);
        }
        outcome
    }

    fn queue(&mut self, on_queued: &mut dyn FnMut(&str)) -> io::Result<()> {
        let (disk, folder) = (&*self.disk, self.data.join(outbox::FOLDER));
        for entry in self.entries.iter_mut().filter(|it| it.is_committed && it.progress.is_unqueued)
        {
            let (result, to) = (&entry.result, outbox::path_in(&folder, &entry.result.id));
            create_privately(&folder)?;
            // A link needs no space, but not every file system has links.
            let is_linked = entry.path.as_ref().is_some_and(|from| disk.link(from, &to).is_ok());
            if !is_linked && !to.exists() {
                self.commit_log.put(&to, &result.json)?;
            }
            if !is_linked {
                let synced = sync_paths(disk, &[&to]).remove(0);
                synced.or_else(|error| if to.exists() { Err(error) } else { Ok(()) })?;
            }
            on_queued(&result.id);
            result.is_queued.store(true, Release);
            entry.progress.is_unqueued = false;
            entry.save(&self.commit_log, disk)?;
        }
        Ok(())
    }

    fn append(&mut self) -> io::Result<()> {
        let is_due = |it: &Entry| it.is_committed && it.progress.line != Line::Synced;
        if !self.entries.iter().any(is_due) && (self.is_checked || !self.file.path.is_file()) {
            return Ok(());
        }
        let file = self.file.open(&*self.disk)?;
        let mut batch = Batch::default();
        let outcome = self.repair_torn_line(&file).and_then(|()| {
            self.is_checked = true;
            self.resolve_doubts()?;
            self.write_lines(&file, &mut batch)
        });
        self.sync_lines(&file, &batch)?;
        let is_at_limit = |it: &io::Error| it.kind() == io::ErrorKind::FileTooLarge;
        if batch.is_file_full
            || outcome.as_ref().is_err_and(is_at_limit) && file.metadata()?.len() > 0
        {
            self.save_all()?;
            return self.file.rotate(&*self.disk);
        }
        outcome
    }

    /// A line is noted in the commit log as soon as it is written, because an operator may rotate
    /// the file between a crash and the next start. The link covers a crash between the two.
    fn write_lines(&mut self, file: &File, batch: &mut Batch) -> io::Result<()> {
        self.save_all()?;
        let (disk, start, mut outcome) = (&*self.disk, file.metadata()?.len(), Ok(()));
        batch.bytes = start..start;
        self.file.link(disk);
        for (index, entry) in self.entries.iter_mut().enumerate() {
            if !entry.is_committed || entry.progress.line != Line::Unwritten {
                continue;
            }
            let (line, length) = (format!("{}\n", entry.result.json), batch.bytes.end);
            batch.is_file_full = !self.file.has_room(length, line.len());
            if batch.is_file_full || length - start >= BATCH_BYTES {
                break;
            }
            if let Err(error) = disk.append(file, line.as_bytes()) {
                entry.progress.line = Line::InDoubt;
                cut(disk, file, length)?;
                entry.progress.line = Line::Unwritten;
                // A line that is too long for any file must not hold up the others.
                let is_too_long = error.kind() == io::ErrorKind::FileTooLarge && length == 0;
                outcome = Err(error);
                if is_too_long { continue } else { break }
            }
            entry.progress.line = Line::Written;
            batch.bytes.end += line.len() as u64;
            batch.entries.push(index);
            entry.save(&self.commit_log, disk)?;
        }
        self.file.unlink(disk);
        outcome
    }

    fn sync_lines(&mut self, file: &File, batch: &Batch) -> io::Result<()> {
        if self.entries.iter().all(|it| it.progress.line != Line::Written) {
            return Ok(());
        }
        let (disk, outbox) = (&*self.disk, self.data.join(outbox::FOLDER));
        let folders: Vec<_> = [&*self.data, &outbox].into_iter().filter(|it| it.is_dir()).collect();
        let synced = in_parallel(&[true, false], |&is_file| match is_file {
            true => disk.sync(file, &self.file.path),
            false => sync_paths(disk, &folders).into_iter().collect(),
        });
        // A second sync may succeed though the bytes are lost, so they are written again.
        if synced[0].is_err()
            && !batch.entries.is_empty()
            && file.metadata()?.len() == batch.bytes.end
        {
            batch.entries.iter().for_each(|&it| self.entries[it].progress.line = Line::InDoubt);
            self.file.link(disk);
            self.save_all()?;
            cut(&*self.disk, file, batch.bytes.start)?;
        }
        synced.into_iter().collect::<io::Result<()>>()?;
        let written = self.entries.iter_mut().filter(|it| it.progress.line == Line::Written);
        written.for_each(|it| it.progress.line = Line::Synced);
        Ok(())
    }

    fn resolve_doubts(&mut self) -> io::Result<()> {
        if self.entries.iter().all(|it| it.progress.line != Line::InDoubt) {
            return Ok(());
        }
        let ends = self.file.latest_ends(&*self.disk)?;
        let lines: HashSet<_> = ends.iter().flat_map(|it| file::lines(it)).collect();
        for entry in self.entries.iter_mut().filter(|it| it.progress.line == Line::InDoubt) {
            let is_there = lines.contains(entry.result.json.as_bytes());
            entry.progress.line = if is_there { Line::Written } else { Line::Unwritten };
        }
        Ok(())
    }

    /// Cuts off a torn last line. If its result is still to be had, that is written again.
    fn repair_torn_line(&mut self, file: &File) -> io::Result<()> {
        let Some(torn) = file::torn_end(file)? else { return Ok(()) };
        let is_whole = serde_json::from_slice::<IgnoredAny>(&torn.bytes).is_ok();
        if is_whole || torn.bytes.len() as u64 >= SEARCHED_BYTES {
            return self.disk.append(file, b"\n");
        }
        // A power cut may leave zeros for what never reached the disk.
        let part = torn.bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        let text = String::from_utf8_lossy(part);
        let id = text.split_once(r#""id":""#).and_then(|(_, rest)| Some(rest.split_once('"')?.0));
        if let Some(id) = id.filter(|id| self.entries.iter().all(|it| it.result.id != *id)) {
            self.entries.extend(self.finished_entry(id, part));
        }
        for entry in &mut self.entries {
            let is_torn = entry.result.json.as_bytes().starts_with(part);
            if is_torn && entry.progress.line != Line::Unwritten {
                entry.progress.line = Line::InDoubt;
            }
        }
        self.save_all()?;
        cut(&*self.disk, file, torn.offset)?;
        tracing::warn!(line = %text, "cut a torn line off the results file");
        Ok(())
    }

    /// The finished result `id`, if it is still on disk and begins with `part`.
    fn finished_entry(&self, id: &str, part: &[u8]) -> Option<Entry> {
        let own = self.commit_log.path(id, Progress::DONE);
        let paths = [own.clone(), outbox::path_in(&self.data.join(outbox::FOLDER), id)];
        let mut texts = paths.into_iter().filter_map(|it| fs::read_to_string(it).ok());
        let json = texts.find(|it| it.as_bytes().starts_with(part))?.trim().to_owned();
        let result = Submitted::new(id.to_owned(), json);
        result.receipt.0.store(true, Release);
        result.is_queued.store(true, Release);
        let path = own.metadata().is_ok_and(|it| it.len() > 0).then_some(own);
        Some(Entry { result, progress: Progress::DONE, is_committed: path.is_some(), path })
    }

    /// Leaves out new results, which [`Self::commit`] gives their files.
    fn save_all(&mut self) -> io::Result<()> {
        let mut entries = self.entries.iter_mut().filter(|it| it.result.receipt.is_durable());
        entries.try_for_each(|it| it.save(&self.commit_log, &*self.disk))
    }
}

impl Entry {
    /// Gives its file the name of its progress, and makes the file if it is missing.
    fn save(&mut self, commit_log: &CommitLog, disk: &dyn Disk) -> io::Result<()> {
        let to = commit_log.path(&self.result.id, self.progress);
        match self.path.as_ref().filter(|it| !matches!(it.try_exists(), Ok(false))) {
            Some(from) if *from == to => {}
            Some(from) => disk.rename(from, &to)?,
            None => {
                self.is_committed = false;
                commit_log.put(&to, &self.result.json)?;
            }
        }
        self.path = Some(to);
        Ok(())
    }
}

/// Never makes the file longer, as it would if an operator had just truncated it.
fn cut(disk: &dyn Disk, file: &File, length: u64) -> io::Result<()> {
    if file.metadata()?.len() > length { disk.truncate(file, length) } else { Ok(()) }
}
