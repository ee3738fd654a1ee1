//! Plain entities: those that a game defines, and that are none of the built-in kinds.

use std::{collections::BTreeSet, sync::Arc};

use gavel_protocol::{
    Actor, Angle, Cause, EntityDefId, EntityId, EntityKind, EntityView, Event, to_units,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    damage::DamageSource,
    entities::Entity,
    hits::{Hit, RecentHit},
};
use crate::{
    Allegiance, Audience, Body, Hook, Rules, World,
    character::{CRUMB, Hitbox, Instigator},
    defs::{Captures, EntityDef, HitContext, PulseTimer, Relevance},
    level::Obstacle,
    variant::Variant,
};

/// A hitbox stands this far proud of its entity's box, so that a shot which the box stops hits it.
const HITBOX_MARGIN: f32 = 0.05;
/// The most that a body at rest is off its ground, in position units.
const RESTING_GAP: i32 = 4;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Plain {
    pub def: EntityDefId,
    /// It means nothing unless its definition has health.
    pub health: f32,
    /// In place of its definition's.
    max_health: Option<f32>,
    /// What its steps count as, and keep from its launch.
    pub(super) cause: Cause,
    pub(super) captures: Captures,
    /// The ticks since it was made, and when its steps are next due.
    pub(super) age: u32,
    pub(super) pulses: u16,
    pub(super) next_pulse: Option<PulseTimer>,
    pub(super) destroyed_by: Option<DamageSource>,
    pub(super) recent_hits: Vec<RecentHit>,
}

impl Plain {
    pub fn fill_view(&self, entity: &Entity, view: &mut EntityView, rules: &Rules) -> Relevance {
        let def = &rules.entities[self.def];
        (view.kind, view.def) = (EntityKind::Plain, self.def.0);
        (view.health, view.max_health) = (
            self.health.ceil() as u32,
            self.max_health.or(def.health).unwrap_or(0.0).ceil() as u32,
        );
        view.owner = entity.owner.and_then(|it| it.side().player);
        def.relevance
    }
}

impl EntityDef {
    /// None for one that cannot be hurt.
    pub(crate) fn hitbox(
        &self,
        entity: EntityId,
        side: Allegiance,
        (foot, yaw): (Vec3, Angle),
    ) -> Option<Hitbox> {
        self.health.map(|_| Hitbox {
            who: Instigator {
                actor: Actor { entity, player: None },
                team: side.team,
                owner: side.player,
            },
            yaw,
            lets_through: self.lets_through,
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
            max_health: None,
            cause: Cause::Mode,
            captures: Captures::default(),
            age: 0,
            pulses: 0,
            next_pulse: None,
            destroyed_by: None,
            recent_hits: Vec::new(),
        };
        let mut entity = Entity::new(plain, Body { position: to_units(at), ..Body::default() });
        entity.expires_at = lifetime.map(|ticks| self.state.tick.after(ticks));
        entity
    }

    /// Gives one that an outcome made what it keeps from that moment.
    pub(super) fn launch_plain(
        &mut self,
        id: EntityId,
        health: Option<f32>,
        context: HitContext,
        cause: Cause,
    ) {
        let game = Arc::clone(&self.game);
        let Some((_, &Plain { def, .. })) = self.state.entities.get_as(id) else { return };
        let captures = self.capture(&game.rules.entities[def].captures, context);
        if let Some(plain) = self.state.entities.state_mut::<Plain>(id) {
            (plain.cause, plain.captures, plain.max_health) = (cause, captures, health);
            plain.health = health.unwrap_or(plain.health);
        }
    }

    pub(super) fn plain_hitboxes(&self) -> impl Iterator<Item = Hitbox> {
        let defs = &self.game.rules.entities;
        let all =
            (!defs.is_empty()).then(|| self.state.entities.all::<Plain>()).into_iter().flatten();
        all.filter_map(|(id, it, plain)| {
            defs[plain.def].hitbox(id, it.side(), (it.position(), it.yaw))
        })
    }

    /// Adds to a plain entity's health, or takes from it, and returns the change.
    pub(super) fn change_plain_health(
        &mut self,
        id: EntityId,
        by: f32,
        source: DamageSource,
    ) -> f32 {
        let Some(plain) = self.state.entities.state_mut::<Plain>(id) else { return 0.0 };
        let most = plain.max_health.or(self.game.rules.entities[plain.def].health);
        let Some(most) = most.filter(|_| plain.destroyed_by.is_none()) else { return 0.0 };
        let before = plain.health;
        plain.health = if before + by > CRUMB { (before + by).min(most) } else { 0.0 };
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
            let (def, destroyed_by, captures) = (plain.def, plain.destroyed_by, plain.captures);
            if let Some((DamageSource { by, cause }, target)) = destroyed_by.zip(self.as_target(id))
            {
                let event = Event::Destroyed {
                    who: target.actor,
                    by: by.map(Instigator::credited),
                    entity: def,
                };
                self.emit(Audience::Witnesses(id), event);
                self.refresh_obstacles();
                let (mut hit, def) = (Hit::direct(target, by, cause, 1), &game.rules.entities[def]);
                hit.origin.captures = captures;
                self.on_behalf_of(by, |world| world.apply_hit(&hit, &def.on_destroyed));
                for listener in self.listeners_of(id) {
                    self.ask(listener, &Hook::Destroy { entity: id, by: by.map(|it| it.actor) });
                }
                // A script that an outcome calls may still ask where it is.
                self.run_hooks();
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
        if rules.entities.is_empty() && state.room_state.obstacles.is_empty() {
            return;
        }
        let before = state.room_state.obstacles.clone();
        let standing = state.entities.all::<Plain>().filter(|(.., it)| it.destroyed_by.is_none());
        let placed = standing.filter_map(|(id, it, plain)| {
            Obstacle::new(id, plain.def, (it.body.position, it.yaw), it.side(), rules)
        });
        state.room_state.obstacles = placed.collect();
        self.index_owned();
        if self.state.room_state.obstacles != before {
            let tops = before.iter().filter(|it| it.blocks.bodies).map(|it| it.top());
            self.unsettle(&tops.collect());
        }
    }

    /// A body at rest never looks down, so those at one of these heights are made to.
    fn unsettle(&mut self, heights: &BTreeSet<i32>) {
        let is_at_one = |y: i32| heights.range(y - RESTING_GAP..=y + RESTING_GAP).next().is_some();
        for Entity { body, .. } in self.state.entities.iter_mut() {
            body.grounded = body.grounded && !is_at_one(body.position.y);
        }
        let standing = self.records().filter(|(_, it)| is_at_one(it.character.motion().0.y));
        for owner in standing.map(|(owner, _)| owner).collect::<Vec<_>>() {
            self.with_character(owner, |character, cx| character.check_footing(cx));
        }
    }

    /// After a reload: none has more health or time than its definition now gives, and none is
    /// left with no health.
    pub(super) fn migrate_plain_entities(&mut self) {
        let now = self.state.tick;
        for id in self.state.entities.ids::<Plain>() {
            let Some(entity) = self.state.entities.get_mut(id) else { continue };
            let Some(plain) = Plain::of_mut(&mut entity.kind) else { continue };
            let def = &self.game.rules.entities[plain.def];
            plain.max_health = def.health.and(plain.max_health);
            let most = plain.max_health.or(def.health).unwrap_or(0.0);
            let is_new = plain.health == 0.0 && plain.destroyed_by.is_none();
            plain.health = if is_new { most } else { plain.health.min(most) };
            // The outcome that made it may have given it a lifetime of its own.
            let own = entity.expires_at.filter(|_| entity.owner.is_some());
            entity.expires_at =
                def.lifetime.map(|ticks| now.at_most(entity.expires_at, ticks)).or(own);
        }
        self.refresh_obstacles();
    }
}
