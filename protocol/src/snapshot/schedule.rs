//! Chooses what to tell a client when not everything fits.
//!
//! Snapshots in flight together build on one baseline, yet each holds other entities, and the
//! client shows the newest that it has heard of each. So it may be showing an entity that the
//! baseline lacks. The schedule follows all that it may be showing, and repeats a removal until a
//! snapshot that carried it is acknowledged.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    MAX_VIEW_ENTITIES, Outgoing,
    delta::{self, Delta, Entry},
    view::{Coverage, View},
};
use crate::{EntityId, Tick};

/// How much faster an entity gains priority when its baseline is wrong. One that is right must be
/// confirmed now and then too, for the client may have heard something else in between.
const CHANGED_WEIGHT: u64 = 8;

/// The horizon trails by no more ticks than this, which keeps it comparable as ticks wrap.
const MAX_HORIZON_AGE: u32 = 1 << 20;

#[derive(Debug)]
pub(super) struct Schedule {
    /// Everything sent from this tick on is in `wanted` or `gone`, or its removal has arrived.
    horizon: Tick,
    /// The priority that each has gained since it was last sent.
    wanted: BTreeMap<EntityId, u64>,
    /// The tick since which every snapshot has carried the removal.
    gone: BTreeMap<EntityId, Option<Tick>>,
    pub last_partial: Tick,
}

impl Schedule {
    /// Starts at `tick`, from the views that the client may be showing, oldest first.
    pub fn new<'a>(tick: Tick, sent: impl Iterator<Item = &'a View>) -> Self {
        let mut sent = sent.peekable();
        let horizon = sent.peek().map_or(tick, |oldest| oldest.tick());
        let mut wanted = BTreeMap::new();
        wanted.extend(sent.flat_map(View::entities).map(|entity| (entity.id, 0)));
        Self { horizon, wanted, gone: BTreeMap::new(), last_partial: tick }
    }

    pub fn acknowledge(&mut self, tick: Tick) {
        self.gone.retain(|_, carried| !carried.is_some_and(|since| tick.has_reached(since)));
    }

    /// Notes that a snapshot held all of `view`.
    pub fn sent_whole(&mut self, view: &View) {
        self.follow(view);
        self.wanted.values_mut().for_each(|priority| *priority = 0);
        self.mark_carried(view.tick(), |_| true);
    }

    /// Appends as much as fits in `room` bytes. Returns the view that this makes of `baseline`
    /// and how many changes had to wait, or `None` if not even an empty delta fits.
    pub fn write_part(
        &mut self,
        baseline: &View,
        outgoing: &Outgoing,
        room: usize,
        out: &mut Vec<u8>,
    ) -> Option<(View, usize)> {
        let tick = outgoing.view.tick();
        self.follow(outgoing.view);
        let (mut removed, entries) = delta::compare(baseline, outgoing.view);
        removed.extend(self.gone.keys());
        removed.sort_unstable();
        removed.dedup();
        let queue = self.rank(&entries, outgoing);

        let coverage = Coverage::Partial { horizon: self.horizon };
        let nothing = Delta { baseline, tick, coverage, removed: &[], entries: &[] };
        let select = |items: usize| {
            let removals = items.min(removed.len());
            let mut chosen = queue[..items - removals].to_vec();
            chosen.sort_unstable();
            (&removed[..removals], chosen.iter().map(|&index| entries[index]).collect::<Vec<_>>())
        };
        // What an item costs depends on its neighbours, so the count is found by trying.
        let mut trial = Vec::new();
        let items = most_that_fit(removed.len() + entries.len(), |items| {
            let (removed, entries) = select(items);
            trial.clear();
            Delta { removed, entries: &entries, ..nothing }.write(&mut trial);
            trial.len() <= room
        })?;

        let (carried, chosen) = select(items);
        let delta = Delta { removed: carried, entries: &chosen, ..nothing };
        delta.write(out);
        self.last_partial = tick;
        self.wanted.extend(chosen.iter().map(|entry| (entry.entity.id, 0)));
        self.mark_carried(tick, |id| carried.binary_search(&id).is_ok());
        let waiting = queue[chosen.len()..].iter().filter(|&&index| !entries[index].predicted);
        Some((baseline.patched(&delta.to_patch()), removed.len() - carried.len() + waiting.count()))
    }

    fn follow(&mut self, view: &View) {
        let left = self.wanted.extract_if(.., |&id, _| view.get(id).is_none());
        self.gone.extend(left.map(|(id, _)| (id, None)));
        self.gone.retain(|&id, _| view.get(id).is_none());
        for entity in view.entities() {
            self.wanted.entry(entity.id).or_default();
        }
        if self.gone.len() > MAX_VIEW_ENTITIES {
            // The client acknowledges nothing. Have it start afresh, and remember no more.
            self.gone.clear();
            self.horizon = view.tick();
        } else if self.horizon.until(view.tick()) > MAX_HORIZON_AGE {
            self.horizon = view.tick().before(MAX_HORIZON_AGE);
        }
    }

    /// Raises every priority, and returns the indices of `entries`, the most urgent first.
    fn rank(&mut self, entries: &[Entry], outgoing: &Outgoing) -> Vec<usize> {
        let mut ranked = Vec::with_capacity(entries.len());
        for (index, (entry, priority)) in entries.iter().zip(self.wanted.values_mut()).enumerate() {
            let weight = u64::from((outgoing.weight)(entry.entity).max(1));
            let gain = if entry.predicted { weight } else { weight * CHANGED_WEIGHT };
            *priority = priority.saturating_add(gain);
            ranked.push((Reverse(*priority), index));
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, index)| index).collect()
    }

    fn mark_carried(&mut self, tick: Tick, carried: impl Fn(EntityId) -> bool) {
        for (&id, since) in &mut self.gone {
            *since = carried(id).then(|| since.unwrap_or(tick));
        }
    }
}

/// A count up to `total` that fits while the next does not. It doubles and then bisects, so no
/// trial is much larger than the answer.
fn most_that_fit(total: usize, mut fits: impl FnMut(usize) -> bool) -> Option<usize> {
    const FIRST_TRIAL: usize = 32;
    let (mut good, mut bad) = (fits(0).then_some(0)?, total + 1);
    while bad - good > 1 {
        let trial = (good * 2).max(FIRST_TRIAL).min(good.midpoint(bad));
        if fits(trial) {
            good = trial;
        } else {
            bad = trial;
        }
    }
    Some(good)
}
