//! Reads a journal's records in order.

use std::io::Read;

use crate::{
    Checkpoint, FORMAT_VERSION, Header, JournalError, Record,
    frame::{self, Frame, FrameError},
    stored, v1,
};

/// As an iterator, it ends at the last whole record, or with the first fault.
pub struct Reader<R> {
    source: R,
    header: Header,
    /// The version of the file's format. Its records are read as those of [`FORMAT_VERSION`].
    pub(crate) format: u32,
    count: u64,
    whole_bytes: u64,
    is_cut_short: bool,
    has_ended: bool,
}

/// A record that has passed its checksum, and is not decoded yet.
pub(crate) struct RawRecord {
    pub frame: Frame,
    format: u32,
    record: u64,
    offset: u64,
}

impl<R: Read> Reader<R> {
    /// Give it a buffered source.
    pub fn new(mut source: R) -> Result<Self, JournalError> {
        let mut start = Vec::new();
        source.by_ref().take(frame::MAGIC.len() as u64 + 4).read_to_end(&mut start)?;
        let (magic, version) = start.split_at(start.len().min(frame::MAGIC.len()));
        if !frame::MAGIC.starts_with(magic) {
            return Err(JournalError::NotAJournal);
        }
        let format =
            version.try_into().map(u32::from_le_bytes).or(Err(JournalError::NoCheckpoint))?;
        if format == 0 {
            return Err(JournalError::NotAJournal);
        } else if format > FORMAT_VERSION {
            return Err(JournalError::LaterFormat(format));
        }
        let offset = start.len() as u64;
        let first = Frame::read(&mut source).map_err(|error| locate(error, 0, offset))?;
        let first = first.ok_or(JournalError::NoCheckpoint)?;
        let header =
            first.decode().map_err(|cause| JournalError::Damaged { record: 0, offset, cause })?;
        let whole_bytes = offset + first.size();
        Ok(Self {
            source,
            header,
            format,
            count: 1,
            whole_bytes,
            is_cut_short: false,
            has_ended: false,
        })
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The length up to the end of the last record read.
    pub fn whole_bytes(&self) -> u64 {
        self.whole_bytes
    }

    /// Whether the last read met the end in the middle of a record.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// The next checkpoint. The records before it are passed over without being decoded.
    pub fn next_checkpoint(&mut self) -> Result<Option<Checkpoint>, JournalError> {
        while let Some(raw) = self.next_raw()? {
            if raw.frame.kind == frame::CHECKPOINT
                && let Record::Checkpoint(checkpoint) = raw.decode()?
            {
                return Ok(Some(checkpoint));
            }
        }
        Ok(None)
    }

    pub(crate) fn next_raw(&mut self) -> Result<Option<RawRecord>, JournalError> {
        let (record, offset) = (self.count, self.whole_bytes);
        match Frame::read(&mut self.source) {
            Ok(frame) => Ok(frame.map(|frame| {
                (self.count, self.whole_bytes) = (record + 1, offset + frame.size());
                RawRecord { frame, format: self.format, record, offset }
            })),
            Err(FrameError::CutShort) => {
                self.is_cut_short = true;
                Ok(None)
            }
            Err(error) => Err(locate(error, record, offset)),
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, JournalError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let record = self.next_raw().transpose().map(|raw| raw?.decode());
        self.has_ended = !matches!(record, Some(Ok(_)));
        record
    }
}

impl RawRecord {
    pub fn decode(&self) -> Result<Record, JournalError> {
        let Self { ref frame, format, record, offset } = *self;
        decode(frame, format).map_err(|cause| JournalError::Damaged { record, offset, cause })
    }
}

/// To be cut short is a fault only within the header.
fn locate(error: FrameError, record: u64, offset: u64) -> JournalError {
    match error {
        FrameError::CutShort => JournalError::NoCheckpoint,
        FrameError::Damaged(cause) => JournalError::Damaged { record, offset, cause },
        FrameError::Io(error) => error.into(),
    }
}

pub(crate) fn decode(frame: &Frame, format: u32) -> Result<Record, String> {
    match (frame.kind, format) {
        (frame::GAME, 1) => frame.decode().map(v1::game).map(Record::Game),
        (frame::CHECKPOINT, 1) => frame.decode().and_then(v1::checkpoint).map(Record::Checkpoint),
        (frame::TICKS, 1) => frame.decode().and_then(v1::ticks).map(Record::Ticks),
        (frame::GAME, _) => frame.decode().map(Record::Game),
        (frame::CHECKPOINT, _) => frame.decode().map(Record::Checkpoint),
        (frame::TICKS, _) => frame.decode().and_then(stored::unfold).map(Record::Ticks),
        (frame::END, _) => frame.decode().map(Record::End),
        (kind, _) => Err(format!("it is of the unknown kind {kind}")),
    }
}
