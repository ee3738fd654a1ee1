//! The entities that a client knows of at one tick.

use std::sync::OnceLock;

use glam::IVec3;
use xxhash_rust::xxh3::xxh3_64;

use super::MAX_VIEW_ENTITIES;
use crate::{EntityId, EntityView, Tick, wire};

/// Entities in order of id. In a complete view all are as of its tick. When there was no room to
/// tell of them all, the rest keep the state, and the tick, that they were last told with.
#[derive(Debug, Default)]
pub struct View {
    tick: Tick,
    entities: Vec<EntityView>,
    /// One for each entity, or `None` in a complete view.
    as_of: Option<Vec<Tick>>,
    checksum: OnceLock<u64>,
}

/// What a snapshot says about the entities.
pub(super) struct Patch {
    pub tick: Tick,
    /// In order of id. May name entities that a view lacks.
    pub removed: Vec<EntityId>,
    /// In order of id.
    pub fresh: Vec<EntityView>,
    pub coverage: Coverage,
}

/// What a snapshot's silence about an entity means.
#[derive(Clone, Copy)]
pub(super) enum Coverage {
    /// It moved along its velocity, and nothing else changed.
    Complete,
    /// Nothing. But the server does not know what it said before `horizon`, and so cannot take
    /// that back: the client must drop what it last heard of earlier.
    Partial { horizon: Tick },
}

impl View {
    /// A complete view. Of entities with one id the first is kept, and of too many, the first
    /// [`MAX_VIEW_ENTITIES`].
    pub fn new(tick: Tick, mut entities: Vec<EntityView>) -> Self {
        if !entities.is_sorted_by(|a, b| a.id < b.id) {
            entities.sort_by_key(|entity| entity.id);
            entities.dedup_by_key(|entity| entity.id);
        }
        entities.truncate(MAX_VIEW_ENTITIES);
        Self { tick, entities, ..Self::default() }
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// In order of id.
    pub fn entities(&self) -> &[EntityView] {
        &self.entities
    }

    pub fn get(&self, id: EntityId) -> Option<&EntityView> {
        self.entities.binary_search_by_key(&id, |entity| entity.id).ok().map(|i| &self.entities[i])
    }

    /// Whether it holds every entity that the server meant it to, as of its own tick.
    pub fn is_complete(&self) -> bool {
        self.as_of.is_none()
    }

    /// Each entity, with the tick at which it was in that state.
    pub fn dated(&self) -> impl Iterator<Item = (Tick, &EntityView)> {
        self.entities.iter().enumerate().map(|(index, entity)| (self.as_of(index), entity))
    }

    fn as_of(&self, index: usize) -> Tick {
        self.as_of.as_ref().map_or(self.tick, |ticks| ticks[index])
    }

    /// The entity at `index`, moved along its velocity up to `tick`.
    pub(super) fn predict(&self, index: usize, tick: Tick) -> EntityView {
        let mut entity = self.entities[index].clone();
        if entity.velocity != IVec3::ZERO {
            let ticks = IVec3::splat(tick.since(self.as_of(index)));
            entity.position = entity.position.wrapping_add(entity.velocity.wrapping_mul(ticks));
        }
        entity
    }

    /// Taken over the structs themselves, so it covers every field and shares no fault with the
    /// bit coding.
    pub(super) fn checksum(&self) -> u64 {
        *self.checksum.get_or_init(|| {
            let mut bytes = Vec::new();
            wire::encode_fixed_into(&(self.tick, &self.entities, &self.as_of), &mut bytes);
            xxh3_64(&bytes)
        })
    }

    /// The view that `patch` makes of this one.
    pub(super) fn patched(&self, patch: &Patch) -> Self {
        let mut next = Self {
            tick: patch.tick,
            entities: Vec::with_capacity(self.entities.len().max(patch.fresh.len())),
            as_of: matches!(patch.coverage, Coverage::Partial { .. }).then(Vec::new),
            ..Self::default()
        };
        let (mut fresh, mut removed) = (&patch.fresh[..], &patch.removed[..]);
        for (index, old) in self.entities.iter().enumerate() {
            let mut replaced = false;
            while let [entity, rest @ ..] = fresh
                && entity.id.0 <= old.id.0
            {
                replaced = entity.id == old.id;
                next.push(patch.tick, entity.clone());
                fresh = rest;
            }
            while let [id, rest @ ..] = removed
                && id.0 < old.id.0
            {
                removed = rest;
            }
            if replaced || removed.first() == Some(&old.id) {
                continue;
            }
            match patch.coverage {
                Coverage::Complete => next.push(patch.tick, self.predict(index, patch.tick)),
                Coverage::Partial { horizon } if self.as_of(index).has_reached(horizon) => {
                    next.push(self.as_of(index), old.clone());
                }
                Coverage::Partial { .. } => {}
            }
        }
        fresh.iter().for_each(|entity| next.push(patch.tick, entity.clone()));
        next
    }

    fn push(&mut self, as_of: Tick, entity: EntityView) {
        self.entities.push(entity);
        if let Some(ticks) = &mut self.as_of {
            ticks.push(as_of);
        }
    }
}
