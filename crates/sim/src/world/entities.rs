//! The entity table: everything in the world, with what all kinds have in common.

use gavel_protocol::{Angle, EntityId, Holder, TeamId, Tick, look_direction, to_metres, to_units};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::owned::Bond;
use crate::{
    Body, World,
    character::Instigator,
    features::{Kind, hooks},
    undo_map::UndoMap,
    variant::Variant,
};

/// The longest chain of parents.
pub(super) const MAX_DEPTH: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entity {
    pub kind: Kind,
    /// A pawn's body, aim and team are in its [`Character`](crate::Character), where a client predicts them.
    pub body: Body,
    pub yaw: Angle,
    /// Counts its teleports, wrapping.
    pub warps: u8,
    pub team: Option<TeamId>,
    pub owner: Option<Instigator>,
    pub parent: Option<Parent>,
    pub expires_at: Option<Tick>,
    /// The spawner that counts it.
    pub spawner: Option<u16>,
    /// What ends it with its owner, if an outcome made it.
    pub bond: Bond,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Parent {
    pub entity: EntityId,
    /// From the parent's position, turning with it. In metres.
    pub offset: Vec3,
}

impl Entity {
    pub fn new(kind: impl Into<Kind>, body: Body) -> Self {
        let (yaw, warps, team, owner, parent, expires_at, spawner, bond) = Default::default();
        Self { kind: kind.into(), body, yaw, warps, team, owner, parent, expires_at, spawner, bond }
    }

    /// It is on its owner's team.
    pub fn owned_by(self, owner: Option<Instigator>) -> Self {
        Self { owner, team: owner.and_then(|it| it.team), ..self }
    }

    pub fn side(&self) -> crate::Allegiance {
        crate::Allegiance { team: self.team, player: self.owner.and_then(|it| it.side().player) }
    }

    pub fn position(&self) -> Vec3 {
        to_metres(self.body.position)
    }

    pub fn has_expired(&self, now: Tick) -> bool {
        self.expires_at.is_some_and(|at| now.has_reached(at))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entities {
    pub(super) rows: UndoMap<EntityId, Entity>,
    next: EntityId,
}

impl Entities {
    pub(super) fn starting_at(next: EntityId) -> Self {
        Self { rows: UndoMap::default(), next }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn get(&self, id: EntityId) -> Option<&Entity> {
        self.rows.get(&id)
    }

    pub fn get_mut(&mut self, id: EntityId) -> Option<&mut Entity> {
        self.rows.get_mut(&id)
    }

    /// An entity, if it is of the kind `T`.
    pub fn get_as<T: Variant<Kind>>(&self, id: EntityId) -> Option<(&Entity, &T)> {
        self.get(id).and_then(|it| Some((it, T::of(&it.kind)?)))
    }

    pub fn state_mut<T: Variant<Kind>>(&mut self, id: EntityId) -> Option<&mut T> {
        T::of_mut(&mut self.get_mut(id)?.kind)
    }

    /// In order of id.
    pub fn iter(&self) -> impl Iterator<Item = (EntityId, &Entity)> + Clone {
        self.rows.iter().map(|(&id, entity)| (id, entity))
    }

    /// Those of the kind `T`, the oldest first, also after the ids have wrapped.
    pub fn all<'a, T: Variant<Kind> + 'a>(
        &'a self,
    ) -> impl Iterator<Item = (EntityId, &'a Entity, &'a T)> + Clone {
        self.by_age().filter_map(|(id, it)| Some((id, it, T::of(&it.kind)?)))
    }

    /// The same, for a loop that changes the world.
    pub fn ids<T: Variant<Kind>>(&self) -> Vec<EntityId> {
        self.all::<T>().map(|(id, ..)| id).collect()
    }

    /// The counter of ids wraps, and passes over what still lives.
    pub fn insert(&mut self, entity: Entity) -> EntityId {
        loop {
            let id = self.next;
            self.next = EntityId(id.0.wrapping_add(1));
            if id != EntityId::NOBODY && !self.rows.contains_key(&id) {
                self.rows.insert(id, entity);
                return id;
            }
        }
    }

    /// All of them, the oldest first.
    pub fn by_age(&self) -> impl Iterator<Item = (EntityId, &Entity)> + Clone {
        self.rows.range(self.next..).chain(self.rows.range(..self.next)).map(|(&id, it)| (id, it))
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Entity> {
        self.rows.values_mut()
    }

    /// The entity itself, its parent, that one's parent and so on.
    pub fn lineage(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        std::iter::successors(Some(id), |&it| Some(self.get(it)?.parent?.entity))
            .take(MAX_DEPTH + 1)
    }
}

impl World {
    /// Takes an entity out of the table, with its variables. Its children stay where they are.
    pub(crate) fn take_entity(&mut self, id: EntityId) -> Option<Entity> {
        let entity = self.state.entities.rows.remove(&id)?;
        self.clear_variables(Holder::Entity(id), |_| true);
        Some(entity)
    }

    /// The same, and what it was or held goes back to where it came from.
    pub(crate) fn remove_entity(&mut self, id: EntityId) {
        if let Some(entity) = self.take_entity(id) {
            hooks::entity_removed(self, entity);
        }
    }

    pub(crate) fn remove_all<T: Variant<Kind>>(&mut self) {
        self.state.entities.ids::<T>().into_iter().for_each(|id| self.remove_entity(id));
    }

    /// Puts each child in its place on its parent, the parents first.
    pub(super) fn follow_parents(&mut self) {
        let table = &self.state.entities;
        let children = table.iter().filter_map(|(id, it)| Some((id, it.parent?)));
        let mut children: Vec<_> = children.collect();
        children.sort_by_cached_key(|&(id, _)| table.lineage(id).count());
        for (id, Parent { entity, offset }) in children {
            let parent = self.entity(entity);
            let Some(child) = self.state.entities.get_mut(id) else { continue };
            let Some(parent) = parent else {
                child.parent = None;
                child.body = Body { position: child.body.position, ..Body::default() };
                continue;
            };
            let ahead = look_direction(parent.yaw, Angle::default());
            let turned = ahead.cross(Vec3::Y) * offset.x + Vec3::Y * offset.y - ahead * offset.z;
            let position = parent.position.saturating_add(to_units(turned));
            child.body = Body { position, displacement: parent.velocity, ..Body::default() };
            (child.yaw, child.warps) = (parent.yaw, parent.warps);
        }
    }
}
