//! A room's current journal file, and its rotation.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, Write},
    path::PathBuf,
    sync::Arc,
};

use gavel_journal::{Batch, CheckpointReason, Encoder, End, Header, Participants};
use metrics::Counter;

use super::{JournalFolder, JournalStore};
use crate::{
    clock::unix_seconds,
    data_folder::{Appender, create_privately, growing_file},
};

pub(super) struct JournalFile {
    header: Header,
    store: Arc<JournalStore>,
    encoder: Encoder,
    current: Option<OpenFile>,
    written: Counter,
    /// The id of a match, and the name of the file that its ticks last went to.
    pub latest: Option<(String, String)>,
}

#[derive(Default)]
struct OpenFile {
    path: PathBuf,
    /// None after a fault, so that what it left of a record is cut off before more is added.
    file: Option<File>,
    whole_bytes: u64,
    /// The next file would need them again, so they do not count towards ending this one.
    opening_bytes: u64,
    has_ticks: bool,
    participants: Participants,
    /// Nothing can be added: it has reached the system's limit on size, or has lost records.
    is_stuck: bool,
}

impl JournalFile {
    pub fn new(
        header: Header,
        store: Arc<JournalStore>,
        kept: Option<(PathBuf, u64)>,
        written: Counter,
    ) -> Self {
        let current = kept.map(|(path, whole_bytes)| OpenFile {
            path,
            whole_bytes,
            has_ticks: true,
            // What an earlier run wrote is not known.
            participants: Participants::People,
            ..OpenFile::default()
        });
        Self { header, store, encoder: Encoder::default(), current, written, latest: None }
    }

    /// False if the batch was left out, because one before it is missing.
    pub fn write(&mut self, batch: Batch) -> io::Result<bool> {
        let has_checkpoint = batch.reason().is_some();
        let written = self.try_write(batch).inspect_err(|_| self.encoder.mark_gap());
        if has_checkpoint {
            self.store.prune_if_due();
        }
        written.map(|()| !self.encoder.has_gap())
    }

    pub fn mark_stable(&self) {
        self.current.iter().for_each(|it| self.store.clear_attempts(&it.path));
    }

    pub fn end(&mut self, end: End) {
        let Some(current) = self.current.as_mut().filter(|it| !it.is_stuck) else { return };
        if let Err(error) = Encoder::file_end(end).and_then(|it| current.append(&it)) {
            tracing::error!(%error, file = %current.path.display(), "cannot end a journal");
        }
    }

    /// The journal of a match that only bots played is deleted.
    pub fn close(&mut self, place: JournalFolder) {
        let Some(OpenFile { path, participants, is_stuck, .. }) = self.current.take() else {
            return;
        };
        if place == JournalFolder::Finished && participants == Participants::BotsOnly {
            self.store.clear_attempts(&path);
            _ = fs::remove_file(&path);
        } else if !is_stuck || path.exists() {
            self.store.move_to(&path, place);
        }
    }

    fn try_write(&mut self, mut batch: Batch) -> io::Result<()> {
        let has_ticks = batch.has_ticks();
        let (bytes, reason) = (self.encoder.encode(&mut batch)?, batch.reason());
        let is_new_match =
            matches!(reason, Some(CheckpointReason::NextMatch | CheckpointReason::Woken));
        let is_full = |it: &OpenFile| {
            is_new_match && (it.has_ticks || has_ticks)
                || it.whole_bytes - it.opening_bytes > self.store.file_limit()
        };
        let mut should_rotate = reason.is_some() && self.current.as_ref().is_none_or(is_full);
        if let Some(current) = self.current.as_mut().filter(|_| has_ticks || !should_rotate) {
            current.participants = current.participants.max(batch.participants);
            match current.append(&bytes) {
                Ok(()) if bytes.is_empty() => {}
                Ok(()) => {
                    self.written.increment(bytes.len() as u64);
                    let name = current.path.file_name().map(|it| it.to_string_lossy().into_owned());
                    self.latest = name.map(|name| (batch.match_id.clone(), name));
                }
                Err(_) if current.is_stuck && reason.is_some() => should_rotate = true,
                Err(error) => return Err(error),
            }
            current.has_ticks |= has_ticks;
        }
        if should_rotate { self.rotate(&batch) } else { Ok(()) }
    }

    /// The new file is whole before the old one is moved, so a crash finds one of them.
    fn rotate(&mut self, batch: &Batch) -> io::Result<()> {
        self.header.began_at = unix_seconds();
        let bytes = self.encoder.file_start(&self.header, batch)?;
        let path = self.store.new_path(&self.header.room.name)?;
        let mut next = OpenFile { path, opening_bytes: bytes.len() as u64, ..OpenFile::default() };
        next.append(&bytes).inspect_err(|_| _ = fs::remove_file(&next.path))?;
        self.written.increment(bytes.len() as u64);
        self.end(End::Continued);
        self.close(JournalFolder::Finished);
        self.current = Some(next);
        Ok(())
    }
}

impl OpenFile {
    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.is_stuck {
            return Err(io::Error::other("its file can take no more"));
        }
        let file = self.open()?;
        let written = Appender(&file).write_all(bytes);
        self.is_stuck = written.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::FileTooLarge);
        written?;
        (self.file, self.whole_bytes) = (Some(file), self.whole_bytes + bytes.len() as u64);
        Ok(())
    }

    /// The file at its path, holding its whole records and no more.
    fn open(&mut self) -> io::Result<File> {
        let length = match self.path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => 0,
            found => found?.len(),
        };
        let mut held = self.file.take();
        if let Some(file) = held.take_if(|_| length == self.whole_bytes) {
            return Ok(file);
        }
        // A file that was deleted can still be read through its descriptor.
        held.take_if(|it| !it.metadata().is_ok_and(|it| it.len() == self.whole_bytes));
        if held.is_none() && length < self.whole_bytes {
            self.is_stuck = true;
            return Err(io::Error::other("its file was deleted or truncated"));
        }
        create_privately(self.path.parent().unwrap_or(&self.path))?;
        let file = growing_file().open(&self.path)?;
        file.set_len(if held.is_some() { 0 } else { self.whole_bytes })?;
        if let Some(mut deleted) = held {
            deleted.rewind()?;
            io::copy(&mut deleted.take(self.whole_bytes), &mut Appender(&file))?;
            tracing::error!(file = %self.path.display(), "a journal was deleted, and has been written again");
        }
        Ok(file)
    }
}
