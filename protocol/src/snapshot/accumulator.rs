//! The priority accumulator: chooses which entities to send when not all fit in a snapshot.
//!
//! Snapshots in flight together build on one baseline, yet each holds other entities, and the
//! client shows the newest that it has heard of each. So it may be showing an entity that the
//! baseline lacks. The accumulator tracks all that it may be showing, and repeats a removal until a
//! snapshot that carried it is acknowledged.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    MAX_VIEW_ENTITIES, Outgoing,
    delta::{self, Delta, Entry},
    fitting,
    view::{Coverage, View},
};
use crate::{EntityId, Tick};

/// How much faster an entity gains priority when its baseline is wrong. One that is right must be
/// confirmed now and then too, for the client may have heard something else in between.
const CHANGED_WEIGHT: u64 = 8;

/// The horizon trails by no more ticks than this, which keeps it comparable as ticks wrap.
const MAX_HORIZON_AGE: u32 = 1 << 20;

/// How many are tried in the first partial snapshot.
const FIRST_COUNT: usize = 32;

/// However far behind a client is, the whole view is tried once in this many snapshots. Its aim
/// columns can be several times shorter than a partial snapshot's.
const WHOLE_EVERY: u32 = 8;

#[derive(Debug)]
pub(super) struct PriorityAccumulator {
    /// Everything sent from this tick on is in `wanted` or `gone`, or its removal has arrived.
    horizon: Tick,
    /// The newest view's entities, each with the priority that it has gained since it was last sent.
    wanted: Vec<(EntityId, u64)>,
    /// The tick since which every snapshot has carried the removal.
    gone: BTreeMap<EntityId, Option<Tick>>,
    pub last_partial: Tick,
    /// How many removals and entities that one held.
    last_count: usize,
    /// The partial snapshots in a row that have left out more changes than they held.
    far_behind_for: u32,
}

impl PriorityAccumulator {
    /// Starts at `tick`, from the views that the client may be showing, oldest first.
    pub fn new<'a>(tick: Tick, sent: impl Iterator<Item = &'a View>) -> Self {
        let mut sent = sent.peekable();
        let horizon = sent.peek().map_or(tick, |oldest| oldest.tick());
        let mut wanted = Vec::new();
        while let Some(view) = sent.next() {
            // Each is taken from the last view that has it, since most are in them all.
            match sent.peek() {
                Some(next) => wanted.extend(absent(ids(view), next).map(|id| (id, 0))),
                None => wanted.extend(ids(view).map(|id| (id, 0))),
            }
        }
        wanted.sort_unstable();
        wanted.dedup();
        Self {
            horizon,
            wanted,
            gone: BTreeMap::new(),
            last_partial: tick,
            last_count: FIRST_COUNT,
            far_behind_for: 0,
        }
    }

    pub fn acknowledge(&mut self, tick: Tick) {
        self.gone.retain(|_, carried| !carried.is_some_and(|since| tick.has_reached(since)));
    }

    /// Whether the next view is worth encoding whole, to see if it fits.
    pub fn may_fit_whole(&self) -> bool {
        self.far_behind_for == 0
    }

    /// Notes that a snapshot held all of `view`.
    pub fn sent_whole(&mut self, view: &View) {
        self.follow(view);
        self.wanted.iter_mut().for_each(|(_, priority)| *priority = 0);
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
        let counts = (self.last_count, removed.len() + entries.len());
        let items = fitting::fill(counts, room, out, |items, bytes| {
            let (removed, entries) = select(items);
            Delta { removed, entries: &entries, ..nothing }.write(bytes);
        })?;

        let (carried, chosen) = select(items);
        let delta = Delta { removed: carried, entries: &chosen, ..nothing };
        (self.last_partial, self.last_count) = (tick, items);
        queue[..chosen.len()].iter().for_each(|&index| self.wanted[index].1 = 0);
        self.mark_carried(tick, |id| carried.binary_search(&id).is_ok());
        let waiting = queue[chosen.len()..].iter().filter(|&&index| !entries[index].predicted);
        let deferred = removed.len() - carried.len() + waiting.count();
        self.far_behind_for =
            if deferred > items { (self.far_behind_for + 1) % WHOLE_EVERY } else { 0 };
        Some((baseline.patched(&delta.to_patch()), deferred))
    }

    fn follow(&mut self, view: &View) {
        let left = absent(self.wanted.iter().map(|it| it.0), view);
        self.gone.extend(left.map(|id| (id, None)));
        self.gone.retain(|&id, _| view.get(id).is_none());
        let mut former = std::mem::take(&mut self.wanted).into_iter().peekable();
        self.wanted.extend(ids(view).map(|id| {
            while former.next_if(|it| it.0 < id).is_some() {}
            former.next_if(|it| it.0 == id).unwrap_or((id, 0))
        }));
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
        for (index, (entry, (_, priority))) in entries.iter().zip(&mut self.wanted).enumerate() {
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

fn ids(view: &View) -> impl Iterator<Item = EntityId> {
    view.entities().iter().map(|entity| entity.id)
}

/// Those of `rising` that `view` lacks.
fn absent(rising: impl Iterator<Item = EntityId>, view: &View) -> impl Iterator<Item = EntityId> {
    let mut present = ids(view).peekable();
    rising.filter(move |id| {
        while present.next_if(|it| it < id).is_some() {}
        present.peek() != Some(id)
    })
}
