//! Turns a recorder's batches into a file's bytes.

use std::{io, sync::Arc};

use crate::{
    Batch, Checkpoint, CheckpointReason, End, FORMAT_VERSION, GameData, Header, frame, stored,
};

/// Its output is always readable, even if batches were dropped or bytes could not be written: it
/// then leaves ticks out until the next checkpoint, and marks that as following a gap.
#[derive(Debug, Default)]
pub struct Encoder {
    next_batch: u64,
    has_gap: bool,
    /// The last game written to the file.
    game: Option<Arc<GameData>>,
}

impl Batch {
    /// Why it ends in a checkpoint, if it does.
    pub fn reason(&self) -> Option<CheckpointReason> {
        self.checkpoint.as_ref().map(|it| it.reason)
    }

    pub fn has_ticks(&self) -> bool {
        !self.ticks.is_empty()
    }
}

impl Encoder {
    /// The bytes that follow those of the previous batch. It takes the ticks out of `batch`.
    pub fn encode(&mut self, batch: &mut Batch) -> io::Result<Vec<u8>> {
        self.has_gap |= batch.number != self.next_batch;
        self.next_batch = batch.number + 1;
        let (ticks, mut out) = (std::mem::take(&mut batch.ticks), Vec::new());
        if !self.has_gap && !ticks.is_empty() {
            self.write_game(&batch.game, &mut out)?;
            frame::write(frame::TICKS, &stored::fold(ticks), &mut out)?;
        }
        if let Some(checkpoint) = &mut batch.checkpoint {
            if std::mem::take(&mut self.has_gap) {
                checkpoint.reason = CheckpointReason::Gap;
            }
            self.write_checkpoint(&batch.game, checkpoint, &mut out)?;
        }
        Ok(out)
    }

    /// The first bytes of a file that begins with the checkpoint of `batch`, which must have been
    /// given to [`Self::encode`].
    pub fn file_start(&mut self, header: &Header, batch: &Batch) -> io::Result<Vec<u8>> {
        let checkpoint = batch.checkpoint.as_ref().ok_or(io::ErrorKind::InvalidInput)?;
        let mut out = [&frame::MAGIC[..], &FORMAT_VERSION.to_le_bytes()].concat();
        frame::write(frame::HEADER, header, &mut out)?;
        self.game = None;
        self.write_checkpoint(&batch.game, checkpoint, &mut out)?;
        Ok(out)
    }

    /// The last record of a file.
    pub fn file_end(end: End) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        frame::write(frame::END, &end, &mut out).map(|()| out)
    }

    /// Call it when the bytes that it last returned could not be written.
    pub fn mark_gap(&mut self) {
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
