//! Turns a recorder's entries into a file's bytes.

use std::{io, sync::Arc};

use crate::{
    Checkpoint, End, Entry, FORMAT_VERSION, GameData, Header, Occasion, Turnout, frame, stored,
};

/// What it gives is always readable, even if entries were dropped or bytes could not be written:
/// it then leaves ticks out until the next checkpoint, and marks that as following a gap.
#[derive(Debug, Default)]
pub struct Encoder {
    next_entry: u64,
    has_gap: bool,
    /// The last in the file.
    game: Option<Arc<GameData>>,
}

impl Entry {
    /// Why it ends in a checkpoint, if it does.
    pub fn occasion(&self) -> Option<Occasion> {
        self.checkpoint.as_ref().map(|it| it.occasion)
    }

    /// The id of the latest match, as of its last tick.
    pub fn match_id(&self) -> &str {
        &self.match_id
    }

    pub fn turnout(&self) -> Turnout {
        self.turnout
    }

    pub fn has_ticks(&self) -> bool {
        !self.ticks.is_empty()
    }
}

impl Encoder {
    /// The bytes that follow those of the entry before. It takes the ticks out of `entry`.
    pub fn entry(&mut self, entry: &mut Entry) -> io::Result<Vec<u8>> {
        self.has_gap |= entry.number != self.next_entry;
        self.next_entry = entry.number + 1;
        let (ticks, mut out) = (std::mem::take(&mut entry.ticks), Vec::new());
        if !self.has_gap && !ticks.is_empty() {
            self.write_game(&entry.game, &mut out)?;
            frame::write(frame::TICKS, &stored::fold(ticks), &mut out)?;
        }
        if let Some(checkpoint) = &mut entry.checkpoint {
            if std::mem::take(&mut self.has_gap) {
                checkpoint.occasion = Occasion::Gap;
            }
            self.write_checkpoint(&entry.game, checkpoint, &mut out)?;
        }
        Ok(out)
    }

    /// The first bytes of a file that begins with the checkpoint of `entry`, which must have been
    /// given to [`Self::entry`].
    pub fn opening(&mut self, header: &Header, entry: &Entry) -> io::Result<Vec<u8>> {
        let checkpoint = entry.checkpoint.as_ref().ok_or(io::ErrorKind::InvalidInput)?;
        let mut out = [&frame::MAGIC[..], &FORMAT_VERSION.to_le_bytes()].concat();
        frame::write(frame::HEADER, header, &mut out)?;
        self.game = None;
        self.write_checkpoint(&entry.game, checkpoint, &mut out)?;
        Ok(out)
    }

    /// The last record of a file.
    pub fn ending(end: End) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        frame::write(frame::END, &end, &mut out).map(|()| out)
    }

    /// Tells it that its last bytes are not in the file.
    pub fn lose(&mut self) {
        (self.has_gap, self.game) = (true, None);
    }

    /// Whether it is leaving ticks out.
    pub fn has_gap(&self) -> bool {
        self.has_gap
    }

    fn write_checkpoint(
        &mut self,
        game: &Arc<GameData>,
        checkpoint: &Checkpoint,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        self.write_game(game, out)?;
        frame::write(frame::CHECKPOINT, checkpoint, out)
    }

    fn write_game(&mut self, game: &Arc<GameData>, out: &mut Vec<u8>) -> io::Result<()> {
        let last = self.game.replace(Arc::clone(game));
        let is_written = last.is_some_and(|it| Arc::ptr_eq(&it, game));
        if is_written { Ok(()) } else { frame::write(frame::GAME, game, out) }
    }
}
