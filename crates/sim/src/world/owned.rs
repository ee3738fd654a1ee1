//! Entities and characters that an outcome makes, and that belong to its instigator.

use gavel_protocol::{Angle, Cause, ClassId, EntityDefId, EntityId, to_metres};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Entity, Hit, Owner, Plain, World};
use crate::{
    Spawn,
    character::Instigator,
    defs::{HitContext, Location, Prefab, Summon, Way},
};

/// The most characters that outcomes have in a room at once.
const MAX_SUMMONED: usize = 256;
/// How far above a place the search for its ground begins.
const CLEARANCE: f32 = 0.5;

/// How long an entity stays, apart from its lifetime.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Bond {
    /// It does not depend on its owner.
    #[default]
    None,
    /// While its owner keeps its team and this class. If that leaves, until its lifetime is over, if it has one.
    Class(ClassId),
    /// While its owner's life lasts.
    Life,
}

impl World {
    /// The plain entities of that kind that `owner` has, the oldest first.
    pub(crate) fn owned_entities(&self, owner: Instigator, def: EntityDefId) -> &[EntityId] {
        self.state.owned.get(&(owner.actor.into(), def)).map_or(&[], |it| it)
    }

    /// An expression may ask at each hit, which is too often to look through all entities.
    pub(super) fn index_owned(&mut self) {
        self.state.owned.clear();
        for (id, entity, plain) in self.state.entities.all::<Plain>() {
            if let Some(owner) = entity.owner {
                self.state.owned.entry((owner.actor.into(), plain.def)).or_default().push(id);
            }
        }
    }

    /// The same for entities or living characters.
    fn owned_by(&self, owner: Instigator, prefab: Prefab) -> Vec<EntityId> {
        if let Prefab::Plain(def) = prefab {
            return self.owned_entities(owner, def).to_vec();
        }
        let is_it = |id| {
            self.character_of(Owner::Itself(id))
                .is_some_and(|it| Prefab::Character(it.class()) == prefab && it.is_alive())
        };
        let all = self.state.entities.by_age();
        all.filter(|&(id, it)| it.owner.is_some_and(|it| it.is(owner)) && is_it(id))
            .map(|it| it.0)
            .collect()
    }

    /// Where something that is put at `place` ends up: on this side of any wall.
    fn spot_at(&mut self, place: &Location, falls: bool, context: HitContext) -> Option<Vec3> {
        let mut at = self.locate(place, context)?;
        let lift = Vec3::Y * CLEARANCE;
        if !place.offsets.is_empty() && place.offsets.iter().all(|it| it.0 != Way::Aim) {
            let start = self.locate(&Location::at(place.anchor), context)?;
            let wall = self.space().ray(start + lift, at + lift);
            let free =
                wall.map_or(f32::MAX, |it| (it.fraction * start.distance(at) - CLEARANCE).max(0.0));
            at = start.move_towards(at, free);
        }
        Some(if falls { self.ground_below(self.above(at, CLEARANCE)) } else { at })
    }

    /// Removes all but the newest `kept`.
    pub(super) fn despawn_owned(&mut self, owner: Option<Instigator>, prefab: Prefab, kept: usize) {
        let all = owner.map(|it| self.owned_by(it, prefab)).unwrap_or_default();
        self.despawn(&all[..all.len().saturating_sub(kept)]);
    }

    fn despawn(&mut self, all: &[EntityId]) {
        all.iter().for_each(|&id| _ = self.api(Cause::Mode).remove(id));
    }

    /// With no instigator, the target owns it.
    pub(super) fn spawn_on(&mut self, hit: &Hit, summon: &Summon) {
        let Some(target) = self.entity(hit.target.actor.entity) else { return };
        let by = hit.origin.by.or(self.scratch.instigator).or(Some(hit.target));
        let (feet, cause) = (to_metres(target.position), hit.origin.cause);
        let made =
            self.summon(summon, (feet, target.yaw), HitContext { by, ..hit.context() }, cause);
        if let Some((id, at)) = made.filter(|_| summon.attached) {
            let ahead = gavel_protocol::look_direction(target.yaw, Angle::default());
            let way = at - feet;
            let offset = Vec3::new(way.dot(ahead.cross(Vec3::Y)), way.y, -way.dot(ahead));
            self.api(cause).attach(id, target.id, offset).ok();
            // What its owner wears must not be left hanging in the air.
            let worn = self.state.entities.get_mut(id).filter(|_| {
                by == Some(hit.target) && target.kind == gavel_protocol::EntityKind::Character
            });
            worn.into_iter().for_each(|it| it.bond = Bond::Life);
        }
    }

    /// Makes it at `feet`, unless it says where. None if it is refused.
    pub(super) fn summon(
        &mut self,
        summon: &Summon,
        (feet, yaw): (Vec3, Angle),
        context: HitContext,
        cause: Cause,
    ) -> Option<(EntityId, Vec3)> {
        let at = match &summon.at {
            Some(place) if summon.attached => self.locate(place, context)?,
            Some(place) => self.spot_at(place, summon.falls, context)?,
            None => feet,
        };
        let [lifetime, health, cap] = [&summon.lifetime, &summon.health, &summon.cap]
            .map(|it| Some(self.amount(it.as_ref()?, context)));
        let summoned = self.records().filter(|(owner, _)| match *owner {
            Owner::Itself(id) => self.state.entities.get(id).is_some_and(|it| it.owner.is_some()),
            Owner::Player(_) => false,
        });
        let summoned = summoned.count();
        if matches!(summon.prefab, Prefab::Character(_)) && summoned >= MAX_SUMMONED {
            self.note_limit(1);
            return None;
        }
        // Beside a wall, a body may have room only where its owner stands.
        let beside = self.character_of(context.by?.actor).map(|it| it.position());
        let beside = beside.filter(|_| matches!(summon.prefab, Prefab::Character(_)));
        let (id, at) = [at].into_iter().chain(beside).find_map(|at| {
            let spawn = Spawn { yaw, ..Spawn::new(summon.prefab, at) };
            Some((self.api(cause).spawn_for(&spawn, context.by).ok()?, at))
        })?;
        self.launch_plain(id, health, context, cause);
        let expires_at =
            lifetime.map(|it| self.state.tick.after(self.game.rules.tick_rate.ticks(it)));
        let class = self.character_of(context.by?.actor).map(|it| it.class());
        let entity = self.state.entities.get_mut(id)?;
        entity.expires_at = expires_at.or(entity.expires_at);
        let is_kept_up = cap.is_some() || matches!(summon.prefab, Prefab::Character(_));
        entity.bond = match class {
            Some(_) if summon.dies_with_owner => Bond::Life,
            Some(class) if is_kept_up => Bond::Class(class),
            _ => Bond::None,
        };
        cap.into_iter().for_each(|cap| self.despawn_owned(context.by, summon.prefab, cap as usize));
        self.refresh_hitboxes();
        Some((id, at))
    }

    /// Removes those whose owners are gone, and characters whose time is up.
    pub(super) fn end_owned(&mut self) {
        let is_over = |id, entity: &Entity| {
            let Some(owner) = entity.owner else { return false };
            let pawn = || self.character_of(owner.actor);
            let info = owner.side().player.map(|it| self.info(it).filter(|it| !it.spectator));
            let is_kept = match (entity.bond, pawn(), info) {
                (Bond::None, ..) => true,
                (Bond::Life, pawn, _) => {
                    pawn.is_some_and(|it| it.is_alive() && it.entity() == Some(owner.actor.entity))
                }
                (Bond::Class(_), None, _) | (Bond::Class(_), _, Some(None)) => {
                    entity.expires_at.is_some()
                }
                (Bond::Class(class), Some(pawn), info) => {
                    pawn.class() == class && info.flatten().is_none_or(|it| it.team == owner.team)
                }
            };
            !is_kept || entity.has_expired(self.state.tick) && self.owner_of_pawn(id).is_some()
        };
        let over = self.state.entities.iter().filter(|&(id, it)| is_over(id, it));
        self.despawn(&over.map(|it| it.0).collect::<Vec<_>>());
    }
}
