//! The client's end of its snapshots.

use std::{collections::VecDeque, sync::Arc};

use super::{
    HISTORY, MAX_VIEW_ENTITIES, Receipt, View, delta,
    header::{Baseline, CHECKSUM_BYTES, SnapshotId},
    owner,
};
use crate::{
    Epoch, Tick,
    bits::{BitReader, Malformed},
};

/// A snapshot that became the client's view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Applied {
    pub tick: Tick,
    pub receipt: Receipt,
    /// Whether it came with a checksum, which then matched.
    pub checked: bool,
}

/// Why a snapshot was refused. The view stays as it was, and later snapshots repair it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SnapshotError {
    #[error("the snapshot is malformed: {0}")]
    Malformed(#[from] Malformed),
    #[error("the snapshot builds on one that never arrived")]
    MissingBaseline,
    /// No baseline can be trusted any longer, so all are forgotten.
    #[error("the rebuilt view differs from the server's")]
    Mismatch,
}

/// Rebuilds views from snapshots.
#[derive(Debug)]
pub struct SnapshotReceiver {
    epoch: Epoch,
    /// Oldest first. Nothing from before the last baseline that the server used is kept.
    history: VecDeque<Baseline>,
    no_baseline: Baseline,
    shown: Option<Arc<View>>,
}

impl SnapshotReceiver {
    pub fn new(epoch: Epoch) -> Self {
        Self { epoch, history: VecDeque::new(), no_baseline: Baseline::default(), shown: None }
    }

    /// The newest that is known of each entity.
    pub fn view(&self) -> Option<&Arc<View>> {
        self.shown.as_ref()
    }

    /// The newest private state that has arrived whole. It is empty if none is remembered.
    pub fn owner_state(&self) -> &[u8] {
        &self.history.iter().rfind(|it| !it.is_partial).unwrap_or(&self.no_baseline).owner_state
    }

    /// What to acknowledge.
    pub fn ack(&self) -> Option<Tick> {
        self.history.back().map(Baseline::tick)
    }

    /// `Ok(None)` is a snapshot that time has overtaken: a duplicate, one older than the view or
    /// from another epoch, or one on a baseline that has since been forgotten.
    pub fn receive(&mut self, datagram: &[u8]) -> Result<Option<Applied>, SnapshotError> {
        let mut bits = BitReader::new(datagram);
        if Epoch::read(&mut bits)? != self.epoch {
            return Ok(None);
        }
        let Some((tick, baseline_at)) = self.locate(SnapshotId::read(&mut bits)?)? else {
            return Ok(None);
        };
        let baseline = baseline_at.map_or(&self.no_baseline, |index| &self.history[index]);
        let receipt = Receipt::read(&mut bits, tick, baseline)?;
        let (owner_state, is_partial) = owner::read(&mut bits, &baseline.owner_state)?;
        let checked = bits.flag()?;
        let (patch, checksum) = delta::read(bits.rest()?, &baseline.view, tick)?;
        if checksum.len() != if checked { CHECKSUM_BYTES } else { 0 } {
            return Err(Malformed("its length is wrong").into());
        }

        let view = Arc::new(baseline.view.patched(&patch));
        // What a partial snapshot leaves out may have been told since its baseline.
        let shown = match &self.shown {
            Some(shown) if !view.is_complete() => Arc::new(shown.patched(&patch)),
            _ => Arc::clone(&view),
        };
        if view.entities().len().max(shown.entities().len()) > 2 * MAX_VIEW_ENTITIES {
            return Err(Malformed("it holds too many entities").into());
        }
        let record = Baseline { view, owner_state, is_partial, next_intent: receipt.next_intent };
        if checked && record.checksum() != checksum {
            self.history.clear();
            return Err(SnapshotError::Mismatch);
        }

        self.history.drain(..baseline_at.unwrap_or(0));
        // The server may still build on the oldest of its own history as it sends one more.
        if self.history.len() > HISTORY {
            self.history.pop_front();
        }
        self.history.push_back(record);
        self.shown = Some(shown);
        Ok(Some(Applied { tick, receipt, checked }))
    }

    /// A snapshot's tick and the index of its baseline, unless it has been overtaken.
    fn locate(
        &self,
        snapshot_id: SnapshotId,
    ) -> Result<Option<(Tick, Option<usize>)>, SnapshotError> {
        let is_new = |tick: Tick| self.shown.as_ref().is_none_or(|it| tick.since(it.tick()) > 0);
        let (low_bits, ticks) = match snapshot_id {
            SnapshotId::Alone(tick) => return Ok(is_new(tick).then_some((tick, None))),
            SnapshotId::After { baseline, ticks } => (baseline, ticks),
        };
        let (Some(oldest), Some(newest)) = (self.history.front(), self.ack()) else {
            return Ok(None);
        };
        let offset = low_bits.wrapping_sub(newest.0 as u16) as i16;
        let baseline = Tick(newest.0.wrapping_add_signed(offset.into()));
        let tick = baseline.after(ticks);
        if !is_new(tick) || !baseline.has_reached(oldest.tick()) {
            return Ok(None);
        }
        match self.history.iter().position(|record| record.tick() == baseline) {
            Some(index) => Ok(Some((tick, Some(index)))),
            None => Err(SnapshotError::MissingBaseline),
        }
    }
}
