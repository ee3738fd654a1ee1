//! Entities and characters that an outcome makes, and that belong to its instigator.

use gavel_protocol::{Angle, Cause, EntityId, to_metres};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Entity, Hit, Owner, Plain, World};
use crate::{
    Spawn,
    character::Instigator,
    defs::{HitContext, Prefab, Summon},
    variant::Variant,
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
    /// While its owner is in the room and on the same team.
    Side,
    /// While its owner's life lasts.
    Life,
}

impl World {
    /// What `owner` has of `prefab` that still stands, the oldest first.
    pub(crate) fn owned_by(&self, owner: Instigator, prefab: Prefab) -> Vec<EntityId> {
        let is_it = |id, entity: &Entity| match prefab {
            Prefab::Plain(def) => Plain::of(&entity.kind).is_some_and(|it| it.def == def),
            Prefab::Character(class) => self
                .character_of(Owner::Itself(id))
                .is_some_and(|it| it.class() == class && it.is_alive()),
            _ => false,
        };
        let all = self.state.entities.by_age();
        all.filter(|&(id, it)| it.owner.is_some_and(|it| it.is(owner)) && is_it(id, it))
            .map(|it| it.0)
            .collect()
    }

    /// Removes all but the newest `kept`.
    pub(super) fn despawn_owned(&mut self, owner: Option<Instigator>, prefab: Prefab, kept: usize) {
        let all = owner.map(|it| self.owned_by(it, prefab)).unwrap_or_default();
        self.despawn(&all[..all.len().saturating_sub(kept)]);
    }

    fn despawn(&mut self, all: &[EntityId]) {
        all.iter().for_each(|&id| _ = self.api(Cause::Mode).remove(id));
        if !all.is_empty() {
            self.refresh_obstacles();
        }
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
            Some(place) => self
                .locate(place, context)
                .map(|it| self.ground_below(self.above(it, CLEARANCE)))?,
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
        let entity = self.state.entities.get_mut(id)?;
        entity.expires_at = expires_at.or(entity.expires_at);
        entity.bond = match entity.expires_at {
            _ if summon.dies_with_owner => Bond::Life,
            None if cap.is_some() || matches!(summon.prefab, Prefab::Character(_)) => Bond::Side,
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
            let is_kept = match (entity.bond, owner.side().player) {
                (Bond::None, _) => true,
                (Bond::Life, _) => pawn()
                    .is_some_and(|it| it.is_alive() && it.entity() == Some(owner.actor.entity)),
                (Bond::Side, Some(player)) => {
                    self.info(player).is_some_and(|it| it.team == owner.team && !it.spectator)
                }
                (Bond::Side, None) => pawn().is_some(),
            };
            !is_kept || entity.has_expired(self.state.tick) && self.owner_of_pawn(id).is_some()
        };
        let over = self.state.entities.iter().filter(|&(id, it)| is_over(id, it));
        self.despawn(&over.map(|it| it.0).collect::<Vec<_>>());
    }
}
