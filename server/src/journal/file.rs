//! The file that a room's journal is in just now, and the change to the next.

use std::{
    fs::File,
    io::{self, Write},
    path::PathBuf,
    sync::Arc,
};

use gavel_journal::{Encoder, End, Entry, Header, Occasion};
use metrics::Counter;

use super::{Place, Shelf};
use crate::{clock::unix_seconds, data_folder::append_privately};

pub(super) struct JournalFile {
    header: Header,
    shelf: Arc<Shelf>,
    encoder: Encoder,
    current: Option<Current>,
    written: Counter,
}

struct Current {
    path: PathBuf,
    /// None after a fault, so that what it left of a record is cut off before more is added.
    file: Option<File>,
    whole_bytes: u64,
    /// The next file would need them again, so they do not count towards ending this one.
    opening_bytes: u64,
    has_ticks: bool,
}

impl JournalFile {
    pub fn new(
        header: Header,
        shelf: Arc<Shelf>,
        kept: Option<(PathBuf, u64)>,
        written: Counter,
    ) -> Self {
        let current = kept.map(|(path, whole_bytes)| Current {
            path,
            file: None,
            whole_bytes,
            opening_bytes: 0,
            has_ticks: true,
        });
        Self { header, shelf, encoder: Encoder::default(), current, written }
    }

    /// False if the entry was left out, because one before it is missing.
    pub fn write(&mut self, entry: Entry) -> io::Result<bool> {
        let has_checkpoint = entry.occasion().is_some();
        let written = self.try_write(entry).inspect_err(|_| self.encoder.lose());
        if has_checkpoint {
            self.shelf.prune_now_and_then();
        }
        written.map(|()| !self.encoder.has_gap())
    }

    pub fn settle(&self) {
        self.current.iter().for_each(|it| self.shelf.forget_attempts(&it.path));
    }

    /// Does nothing a second time.
    pub fn close(&mut self, end: Option<End>, place: Place) {
        if let Some(current) = self.current.take() {
            current.close(end, place, &self.shelf);
        }
    }

    fn try_write(&mut self, mut entry: Entry) -> io::Result<()> {
        let has_ticks = entry.has_ticks();
        let (bytes, occasion) = (self.encoder.entry(&mut entry)?, entry.occasion());
        let is_new_match = matches!(occasion, Some(Occasion::NextMatch | Occasion::Woken));
        let is_spent = |it: &Current| {
            is_new_match && (it.has_ticks || has_ticks)
                || it.whole_bytes - it.opening_bytes > self.shelf.file_limit()
        };
        let begins_anew = occasion.is_some() && self.current.as_ref().is_none_or(is_spent);
        if let Some(current) = self.current.as_mut().filter(|_| has_ticks || !begins_anew) {
            current.append(&bytes)?;
            current.has_ticks |= has_ticks;
            self.written.increment(bytes.len() as u64);
        }
        if begins_anew { self.begin_anew(&entry) } else { Ok(()) }
    }

    /// The new file is whole before the old one is put away, so a crash finds one of them.
    fn begin_anew(&mut self, entry: &Entry) -> io::Result<()> {
        self.header.began_at = unix_seconds();
        let bytes = self.encoder.opening(&self.header, entry)?;
        let path = self.shelf.new_path(&self.header.room.name)?;
        let mut next = Current {
            path,
            file: None,
            whole_bytes: 0,
            opening_bytes: bytes.len() as u64,
            has_ticks: false,
        };
        next.append(&bytes).inspect_err(|_| _ = std::fs::remove_file(&next.path))?;
        self.written.increment(bytes.len() as u64);
        self.close(Some(End::Continued), Place::Finished);
        self.current = Some(next);
        Ok(())
    }
}

impl Current {
    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut file = match self.file.take() {
            Some(file) => file,
            None => {
                let file = append_privately(&self.path)?;
                file.set_len(self.whole_bytes).map(|()| file)?
            }
        };
        file.write_all(bytes)?;
        (self.file, self.whole_bytes) = (Some(file), self.whole_bytes + bytes.len() as u64);
        Ok(())
    }

    fn close(mut self, end: Option<End>, place: Place, shelf: &Shelf) {
        let ended = end.map_or(Ok(()), |end| self.append(&Encoder::ending(end)?));
        if let Err(error) = ended {
            tracing::error!(%error, file = %self.path.display(), "cannot end a journal");
        }
        drop(self.file.take());
        shelf.put(&self.path, place);
    }
}
