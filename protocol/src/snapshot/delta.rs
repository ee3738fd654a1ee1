//! The entity part of a snapshot: removals, aim, updates and additions, each in order of id.

use std::ops::Range;

use super::{
    MAX_VIEW_ENTITIES,
    aim::AimColumns,
    view::{Coverage, Patch, View},
};
use crate::{
    EntityId, EntityView, Tick,
    bits::{BitReader, BitWriter, Malformed, OUT_OF_RANGE},
    view::EntityFields,
};

const HORIZON_ORDER: u32 = 4;
const ID_GAP_ORDER: u32 = 1;

/// An entity that the client should have, and how it stands to the baseline.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub entity: &'a EntityView,
    /// Its index in the baseline. `None` also when the baseline has its id for something else.
    pub known_at: Option<usize>,
    /// Whether moving the baseline along its velocity gives exactly this.
    pub predicted: bool,
}

/// Merges two views into the ids that only `baseline` has, and an entry for each of `wanted`.
pub(super) fn compare<'a>(baseline: &View, wanted: &'a View) -> (Vec<EntityId>, Vec<Entry<'a>>) {
    let identity = |entity: &EntityView| (entity.id, entity.kind, entity.def, entity.player);
    let mut old = baseline.entities().iter().enumerate().peekable();
    let mut removed = Vec::new();
    let mut entries = Vec::with_capacity(wanted.entities().len());
    for entity in wanted.entities() {
        let mut known_at = None;
        while let Some((index, old)) = old.next_if(|(_, old)| old.id <= entity.id) {
            if identity(old) == identity(entity) {
                known_at = Some(index);
            } else if old.id != entity.id {
                removed.push(old.id);
            }
        }
        let predicted = known_at.is_some_and(|at| baseline.predict(at, wanted.tick()) == *entity);
        entries.push(Entry { entity, known_at, predicted });
    }
    removed.extend(old.map(|(_, old)| old.id));
    (removed, entries)
}

impl View {
    /// All that it differs in from `baseline`. Journals store this too.
    pub fn encode_delta(&self, baseline: &Self) -> Vec<u8> {
        let (removed, mut entries) = compare(baseline, self);
        entries.retain(|entry| !entry.predicted);
        let (tick, coverage, mut bytes) = (self.tick(), Coverage::Complete, Vec::new());
        Delta { baseline, tick, coverage, removed: &removed, entries: &entries }.write(&mut bytes);
        bytes
    }

    /// The view of `tick` that gave these bytes in [`Self::encode_delta`].
    pub fn decode_delta(baseline: &Self, tick: Tick, bytes: &[u8]) -> Result<Self, Malformed> {
        match read(bytes, baseline, tick)? {
            (patch @ Patch { coverage: Coverage::Complete, .. }, []) => {
                Ok(baseline.patched(&patch))
            }
            _ => Err(Malformed("it is not one complete view")),
        }
    }
}

/// What to say about the entities.
pub(super) struct Delta<'a> {
    pub baseline: &'a View,
    pub tick: Tick,
    pub coverage: Coverage,
    pub removed: &'a [EntityId],
    pub entries: &'a [Entry<'a>],
}

impl Delta<'_> {
    pub fn write(&self, out: &mut Vec<u8>) {
        let mut bits = BitWriter::new(out);
        bits.flag(matches!(self.coverage, Coverage::Partial { .. }));
        if let Coverage::Partial { horizon } = self.coverage {
            bits.unsigned(HORIZON_ORDER, horizon.until(self.tick));
        }

        bits.count(0, self.removed.len());
        let mut ids = RisingIds::default();
        self.removed.iter().for_each(|&id| ids.write(&mut bits, id));

        self.write_changes(&mut bits);

        // Neighbours tend to be alike, so each addition is a difference from the one before.
        let additions = self.entries.iter().filter(|entry| entry.known_at.is_none());
        bits.count(0, additions.clone().count());
        let (mut ids, mut last) = (RisingIds::default(), &EntityView::default());
        for entry in additions {
            ids.write(&mut bits, entry.entity.id);
            EntityFields::write(&mut bits, last, entry.entity);
            last = entry.entity;
        }
        bits.finish();
    }

    /// Those of the entities that the baseline has.
    fn write_changes(&self, bits: &mut BitWriter) {
        // A partial snapshot names each entity that it vouches for, so it needs the updates anyway.
        let aim = match self.coverage {
            Coverage::Complete => AimColumns::if_shorter(self.baseline, self.entries),
            Coverage::Partial { .. } => None,
        };
        bits.flag(aim.is_some());
        aim.iter().for_each(|it| it.write(bits));

        let expected = |index| expect(self.baseline, index, self.tick, aim.as_ref());
        let known = self.entries.iter().filter_map(|entry| Some((entry.known_at?, entry.entity)));
        let updates = known.filter(|&(index, it)| aim.is_none() || expected(index) != *it);
        let count = updates.clone().count();
        bits.count(1, count);
        let (order, mut next) = (run_order(self.baseline, count), 0);
        for (index, entity) in updates {
            bits.count(order, index - next);
            EntityFields::write(bits, &expected(index), entity);
            next = index + 1;
        }
    }

    /// What [`read`] will make of it.
    pub fn to_patch(&self) -> Patch {
        Patch {
            tick: self.tick,
            removed: self.removed.to_vec(),
            fresh: self.entries.iter().map(|entry| entry.entity.clone()).collect(),
            coverage: self.coverage,
        }
    }
}

/// Reads what [`Delta::write`] wrote, and returns the bytes that follow.
pub(super) fn read<'a>(
    bytes: &'a [u8],
    baseline: &View,
    tick: Tick,
) -> Result<(Patch, &'a [u8]), Malformed> {
    let mut bits = BitReader::new(bytes);
    let coverage = match bits.flag()? {
        true => Coverage::Partial { horizon: tick.before(bits.unsigned(HORIZON_ORDER)?) },
        false => Coverage::Complete,
    };

    let mut ids = RisingIds::default();
    let removed = (0..bits.unsigned(0)?).map(|_| ids.read(&mut bits)).collect::<Result<_, _>>()?;

    let mut fresh = read_changes(&mut bits, baseline, tick)?;
    let changed = fresh.len();

    let (mut ids, mut last) = (RisingIds::default(), EntityView::default());
    for _ in 0..bits.count(0, MAX_VIEW_ENTITIES)? {
        last.id = ids.read(&mut bits)?;
        last = EntityFields::read(&mut bits, last)?;
        fresh.push(last.clone());
    }
    if fresh.len() > changed {
        fresh.sort_by_key(|entity| entity.id);
        if !fresh.is_sorted_by(|a, b| a.id < b.id) {
            return Err(Malformed("it both updates and adds an entity"));
        }
    }
    Ok((Patch { tick, removed, fresh, coverage }, bits.rest()?))
}

fn read_changes(
    bits: &mut BitReader,
    baseline: &View,
    tick: Tick,
) -> Result<Vec<EntityView>, Malformed> {
    let aim = bits.flag()?.then(|| AimColumns::read(bits, baseline)).transpose()?;
    let expected = |index| expect(baseline, index, tick, aim.as_ref());
    let only_turned = |skipped: Range<usize>| {
        let turned = aim.as_ref().map(|aim| skipped.filter(|&index| aim.has_turned(index)));
        turned.into_iter().flatten().map(expected)
    };

    let known = baseline.entities().len();
    let count = bits.count(1, known)?;
    let mut changed = Vec::with_capacity(if aim.is_some() { known } else { count });
    let (order, mut next) = (run_order(baseline, count), 0);
    for _ in 0..count {
        let index = next + bits.count(order, known)?;
        if index >= known {
            return Err(Malformed("it updates an entity that its baseline lacks"));
        }
        changed.extend(only_turned(next..index));
        changed.push(EntityFields::read(bits, expected(index))?);
        next = index + 1;
    }
    changed.extend(only_turned(next..known));
    Ok(changed)
}

/// What a baseline's entity comes to if it has no update.
fn expect(baseline: &View, index: usize, tick: Tick, aim: Option<&AimColumns>) -> EntityView {
    let mut entity = baseline.predict(index, tick);
    if let Some(aim) = aim {
        aim.turn(index, &mut entity);
    }
    entity
}

/// The Exp-Golomb order that suits the mean run of entities between two updates.
fn run_order(baseline: &View, updates: usize) -> u32 {
    ((baseline.entities().len() - updates) / (updates + 1)).max(1).ilog2()
}

/// Codes rising ids by the gaps between them.
#[derive(Default)]
struct RisingIds {
    next: u64,
}

impl RisingIds {
    fn write(&mut self, bits: &mut BitWriter, id: EntityId) {
        bits.unsigned(ID_GAP_ORDER, (u64::from(id.0) - self.next) as u32);
        self.next = u64::from(id.0) + 1;
    }

    fn read(&mut self, bits: &mut BitReader) -> Result<EntityId, Malformed> {
        let id = self.next + u64::from(bits.unsigned(ID_GAP_ORDER)?);
        self.next = id + 1;
        u32::try_from(id).map(EntityId).map_err(|_| OUT_OF_RANGE)
    }
}
