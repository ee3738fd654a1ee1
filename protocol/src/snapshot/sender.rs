//! The server's end of one client's snapshots.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use super::{
    HISTORY, Receipt,
    accumulator::PriorityAccumulator,
    header::{Baseline, CHECKSUM_BYTES, SnapshotId},
    owner,
    view::View,
};
use crate::{EntityView, Epoch, Tick, bits::BitWriter};

/// What a client should know at one tick.
pub struct Outgoing<'a> {
    /// The entities that it may see, at a later tick than the last time. Give clients that see
    /// the same entities the same `Arc`, and they share an encoding.
    pub view: &'a Arc<View>,
    /// At most [`MAX_OWNER_STATE_BYTES`](crate::MAX_OWNER_STATE_BYTES).
    pub owner_state: &'a [u8],
    pub receipt: Receipt,
    pub with_checksum: bool,
    /// The datagram is no longer than this.
    pub max_bytes: usize,
    /// How fast an entity gains priority while it waits. Asked only for a partial snapshot.
    pub weight: &'a dyn Fn(&EntityView) -> u32,
}

/// How a snapshot came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sent {
    /// Whether it holds the whole view.
    pub complete: bool,
    /// The changes that must wait for a later snapshot.
    pub deferred: usize,
}

/// An acknowledgement of a snapshot that was never sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it acknowledges a snapshot that was never sent")]
pub struct NeverSent;

/// The entity parts encoded so far this tick, by baseline and view.
#[derive(Debug, Default)]
pub struct SharedDeltas {
    parts: BTreeMap<(Option<usize>, usize), SharedDelta>,
}

#[derive(Debug)]
struct SharedDelta {
    bytes: Vec<u8>,
    /// The views' addresses are the key, so no other view may come to have them.
    _views: [Arc<View>; 2],
}

impl SharedDeltas {
    /// Forgets them, as must be done every tick, and returns how many there were.
    pub fn clear(&mut self) -> usize {
        std::mem::take(&mut self.parts).len()
    }

    fn get(&mut self, baseline: &Arc<View>, view: &Arc<View>) -> &[u8] {
        let address = |view: &Arc<View>| Arc::as_ptr(view).addr();
        let key = ((!baseline.entities().is_empty()).then(|| address(baseline)), address(view));
        let part = self.parts.entry(key).or_insert_with(|| SharedDelta {
            bytes: view.encode_delta(baseline),
            _views: [Arc::clone(baseline), Arc::clone(view)],
        });
        &part.bytes
    }
}

/// Remembers what one client was sent and has acknowledged, and encodes its next snapshot.
#[derive(Debug, Default)]
pub struct SnapshotSender {
    epoch: Epoch,
    /// Oldest first. Nothing from before the newest acknowledged one is kept.
    history: VecDeque<Baseline>,
    oldest_is_baseline: bool,
    no_baseline: Baseline,
    /// Kept from an overflow until the client is known to have a complete view again.
    accumulator: Option<PriorityAccumulator>,
    /// A private state that has been sent only in part. It is finished before a newer one is begun,
    /// or one that changes quickly might never arrive.
    unfinished: Option<Vec<u8>>,
}

impl SnapshotSender {
    pub fn new(epoch: Epoch) -> Self {
        Self { epoch, ..Self::default() }
    }

    /// The snapshot that the next one will build on.
    pub fn baseline(&self) -> Option<Tick> {
        self.history.front().filter(|_| self.oldest_is_baseline).map(Baseline::tick)
    }

    /// Snapshots remembered: at most [`HISTORY`].
    pub fn remembered(&self) -> usize {
        self.history.len()
    }

    /// Takes a client's acknowledgement. One that is merely old changes nothing.
    pub fn acknowledge(&mut self, ack: Option<Tick>) -> Result<(), NeverSent> {
        let Some(tick) = ack else {
            self.oldest_is_baseline = false;
            return Ok(());
        };
        if tick.since(self.history.front().ok_or(NeverSent)?.tick()) < 0 {
            return Ok(());
        }
        let index = self.history.iter().position(|sent| sent.tick() == tick).ok_or(NeverSent)?;
        self.history.drain(..index);
        self.oldest_is_baseline = true;
        self.accumulator.take_if(|accumulator| tick.since(accumulator.last_partial) > 0);
        if let Some(accumulator) = &mut self.accumulator {
            accumulator.acknowledge(tick);
        }
        Ok(())
    }

    /// Replaces `out` with the next datagram. `None` means that `max_bytes` does not hold even
    /// the client's own part, and there is nothing to send.
    pub fn encode(
        &mut self,
        outgoing: &Outgoing,
        shared: &mut SharedDeltas,
        out: &mut Vec<u8>,
    ) -> Option<Sent> {
        let tick = outgoing.view.tick();
        let baseline = if self.oldest_is_baseline { &self.history[0] } else { &self.no_baseline };
        out.clear();
        let mut bits = BitWriter::new(out);
        self.epoch.write(&mut bits);
        SnapshotId::new(tick, self.baseline()).write(&mut bits);
        outgoing.receipt.write(&mut bits, tick, baseline);
        let state = self.unfinished.as_deref().unwrap_or(outgoing.owner_state);
        let told = owner::write(&mut bits, &baseline.owner_state, state);
        let tail = if bits.flag(outgoing.with_checksum) { CHECKSUM_BYTES } else { 0 };
        bits.finish();

        let room = outgoing.max_bytes.checked_sub(out.len() + tail)?;
        let may_fit = self.accumulator.as_ref().is_none_or(PriorityAccumulator::may_fit_whole);
        let whole = may_fit.then(|| shared.get(&baseline.view, outgoing.view));
        let (view, deferred) = if let Some(whole) = whole.filter(|it| it.len() <= room) {
            out.extend_from_slice(whole);
            if let Some(accumulator) = &mut self.accumulator {
                accumulator.sent_whole(outgoing.view);
            }
            (Arc::clone(outgoing.view), 0)
        } else {
            let sent = self.history.iter().map(|record| &*record.view);
            let accumulator =
                self.accumulator.get_or_insert_with(|| PriorityAccumulator::new(tick, sent));
            let (view, deferred) = accumulator.write_part(&baseline.view, outgoing, room, out)?;
            (Arc::new(view), deferred)
        };

        let sent = Sent { complete: view.is_complete(), deferred };
        let (owner_state, is_partial) = (state[..told].to_vec(), told < state.len());
        self.unfinished = is_partial.then(|| state.to_vec());
        let next_intent = outgoing.receipt.next_intent;
        let record = Baseline { view, owner_state, is_partial, next_intent };
        if outgoing.with_checksum {
            out.extend(record.checksum());
        }
        if self.history.len() == HISTORY {
            self.history.pop_front();
            self.oldest_is_baseline = false;
        }
        self.history.push_back(record);
        Some(sent)
    }
}
