//! Plain entities: those that a game defines, and that are none of the built-in kinds.

use std::sync::Arc;

use gavel_protocol::{
    Actor, EntityDefId, EntityId, EntityKind, EntityView, Event, TeamId, to_units,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    damage::DamageSource,
    entities::Entity,
    hits::{Hit, RecentHit},
};
use crate::{
    Audience, Body, Rules, World,
    character::{Hitbox, Instigator},
    defs::{EntityDef, Relevance},
};

/// A hitbox stands this far proud of its entity's box, so that a shot which the box stops hits it.
const HITBOX_MARGIN: f32 = 0.05;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Plain {
    pub def: EntityDefId,
    /// It means nothing unless its definition has health.
    health: f32,
    destroyed_by: Option<DamageSource>,
    pub(super) recent_hits: Vec<RecentHit>,
}

impl Plain {
    pub fn fill_view(&self, entity: &Entity, view: &mut EntityView, rules: &Rules) -> Relevance {
        let def = &rules.entities[self.def];
        (view.kind, view.def) = (EntityKind::Plain, self.def.0);
        (view.health, view.max_health) =
            (self.health.ceil() as u32, def.health.unwrap_or(0.0).ceil() as u32);
        view.owner = entity.owner.and_then(|it| it.actor.player);
        def.relevance
    }
}

impl EntityDef {
    /// None for one that cannot be hurt.
    pub(crate) fn hitbox(
        &self,
        entity: EntityId,
        team: Option<TeamId>,
        foot: Vec3,
    ) -> Option<Hitbox> {
        self.health.map(|_| Hitbox {
            who: Instigator { actor: Actor { entity, player: None }, team },
            alive: true,
            object: true,
            occupies: None,
            hidden: false,
            feet: foot - Vec3::Y * HITBOX_MARGIN,
            half_width: self.size.x / 2.0 + HITBOX_MARGIN,
            half_depth: self.size.z / 2.0 + HITBOX_MARGIN,
            height: self.size.y + 2.0 * HITBOX_MARGIN,
        })
    }
}

impl World {
    pub(crate) fn new_plain(&self, def: EntityDefId, at: Vec3) -> Entity {
        let EntityDef { health, lifetime, .. } = self.game.rules.entities[def];
        let plain = Plain {
            def,
            health: health.unwrap_or(0.0),
            destroyed_by: None,
            recent_hits: Vec::new(),
        };
        let mut entity = Entity::new(plain, Body { position: to_units(at), ..Body::default() });
        entity.expires_at = lifetime.map(|ticks| self.state.tick.after(ticks));
        entity
    }

    pub(super) fn plain_hitboxes(&self) -> impl Iterator<Item = Hitbox> {
        let defs = &self.game.rules.entities;
        let all =
            (!defs.is_empty()).then(|| self.state.entities.all::<Plain>()).into_iter().flatten();
        all.filter_map(|(id, it, plain)| defs[plain.def].hitbox(id, it.team, it.position()))
    }

    /// Adds to a plain entity's health, or takes from it, and returns the change.
    pub(super) fn change_plain_health(
        &mut self,
        id: EntityId,
        by: f32,
        source: DamageSource,
    ) -> f32 {
        let Some(plain) = self.state.entities.state_mut::<Plain>(id) else { return 0.0 };
        let most = self.game.rules.entities[plain.def].health;
        let Some(most) = most.filter(|_| plain.destroyed_by.is_none()) else { return 0.0 };
        let before = plain.health;
        plain.health = (before + by).clamp(0.0, most);
        plain.destroyed_by = (plain.health == 0.0).then_some(source);
        plain.health - before
    }

    /// Removes those that have been destroyed, or whose time is up.
    pub(super) fn run_plain_entities(&mut self) {
        if self.game.rules.entities.is_empty() {
            return;
        }
        let (game, now) = (Arc::clone(&self.game), self.state.tick);
        for id in self.state.entities.ids::<Plain>() {
            let Some(plain) = self.state.entities.state_mut::<Plain>(id) else { continue };
            plain.recent_hits.retain(|it| it.is_remembered(now));
            let (def, destroyed_by) = (plain.def, plain.destroyed_by);
            if let Some((DamageSource { by, cause }, target)) = destroyed_by.zip(self.as_target(id))
            {
                let event =
                    Event::Destroyed { who: target.actor, by: by.map(|it| it.actor), entity: def };
                self.emit(Audience::Witnesses(id), event);
                let outcomes = &game.rules.entities[def].on_destroyed;
                self.apply_hit(&Hit::direct(target, by, cause, 1), outcomes);
            }
            if destroyed_by.is_some()
                || self.state.entities.get(id).is_some_and(|it| it.has_expired(now))
            {
                self.remove_entity(id);
            }
        }
    }

    /// Call it when a plain entity may have come, gone or moved.
    pub(crate) fn refresh_obstacles(&mut self) {
        let (rules, state) = (&self.game.rules, &mut self.state);
        let all = (!rules.entities.is_empty()).then(|| state.entities.all::<Plain>());
        let placed = all.into_iter().flatten().map(|(_, it, plain)| (plain.def, it.body.position));
        state.room_state.set_obstacles(placed, rules);
    }

    /// After a reload: none has more health than its definition now gives, and none is left with none.
    pub(super) fn migrate_plain_entities(&mut self) {
        for id in self.state.entities.ids::<Plain>() {
            let Some(plain) = self.state.entities.state_mut::<Plain>(id) else { continue };
            let most = self.game.rules.entities[plain.def].health.unwrap_or(0.0);
            let is_new = plain.health == 0.0 && plain.destroyed_by.is_none();
            plain.health = if is_new { most } else { plain.health.min(most) };
        }
        self.refresh_obstacles();
    }
}
