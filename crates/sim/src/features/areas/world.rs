//! Lasting areas: those that abilities leave, and the level's hazards.

use crate::defs::{Captures, HitContext};
use std::sync::Arc;

use gavel_protocol::{AreaId, Cause, EntityId, EntityKind, EntityView, Tick, to_units};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    Body, Rules,
    character::{Hitbox, Instigator},
    defs::{AreaDef, PulseTimer, Relevance},
    features::spawners,
    variant::Variant,
    world::{Before, Entity, Hit, World, evictee},
};

/// Not counting hazards. One more removes another.
const MAX_AREAS: usize = 256;
/// It reaches this far below its foot, and sees from this far above, for uneven ground.
const SLACK: f32 = 0.5;

/// A hazard is one that never expires.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Area {
    def: AreaId,
    cause: Cause,
    next_pulse: PulseTimer,
    captures: Captures,
}

impl Area {
    pub fn fill_view(&self, entity: &Entity, view: &mut EntityView, rules: &Rules) -> Relevance {
        (view.kind, view.def) = (EntityKind::Area, self.def.0);
        match rules.areas[self.def].relevance {
            // A hazard is part of the level, and gives nobody away.
            Relevance::Sight if entity.expires_at.is_none() => Relevance::Distance,
            relevance => relevance,
        }
    }
}

fn new_area(def: AreaId, foot: Vec3, (cause, captures): (Cause, Captures), now: Tick) -> Entity {
    let area = Area { def, cause, captures, next_pulse: PulseTimer::due_at(now) };
    Entity::new(area, Body { position: to_units(foot), ..Body::default() })
}

fn hazards(world: &World) -> impl Iterator<Item = (EntityId, &Entity, &Area)> {
    world.entity_table().all::<Area>().filter(|(_, it, _)| it.expires_at.is_none())
}

pub(crate) fn place_hazards(world: &mut World) {
    add_hazards(world, world.game.secrets.places.hazards.clone());
}

/// Keeps those that a reloaded level has in the same place, and sets out its others.
pub(crate) fn migrate_hazards(world: &mut World, before: &Before) {
    let (mut missing, mut gone) = (world.game.secrets.places.hazards.clone(), Vec::new());
    for (id, entity, area) in hazards(world) {
        let is_it =
            |&(def, at): &(AreaId, Vec3)| (def, to_units(at)) == (area.def, entity.body.position);
        match missing.iter().position(is_it) {
            Some(index) => _ = missing.remove(index),
            None => gone.push(id),
        }
    }
    gone.into_iter().for_each(|id| world.remove_entity(id));
    if spawners::is_populated(&before.world) {
        add_hazards(world, missing);
    }
}

fn add_hazards(world: &mut World, hazards: Vec<(AreaId, Vec3)>) {
    for (def, at) in hazards {
        let hazard = new_area(def, at, (Cause::Hazard(def), Captures::default()), world.tick());
        world.entities_mut().insert(hazard);
    }
}

pub(crate) fn is_in_a_hazard(world: &World, body: &Hitbox) -> bool {
    hazards(world)
        .any(|(_, it, area)| is_within(body, it.position(), &world.game.rules.areas[area.def]))
}

/// Leaves one on the ground below `at`.
pub(crate) fn leave(
    world: &mut World,
    def: AreaId,
    at: Vec3,
    context: HitContext,
    cause: Cause,
) -> EntityId {
    let (by, game) = (context.by, Arc::clone(&world.game));
    let captures = world.capture(&game.rules.areas[def].captures, context);
    let owner = |by: Option<Instigator>| by.map(|by| by.actor.into());
    let left = world.entity_table().all::<Area>().filter(|(_, it, _)| it.expires_at.is_some());
    let left: Vec<_> = left.map(|(id, it, _)| (id, owner(it.owner))).collect();
    if left.len() >= MAX_AREAS
        && let Some(id) = evictee(left.iter().copied(), owner(by))
    {
        world.remove_entity(id);
        world.note_limit(1);
    }
    let foot = world.ground_below(at);
    let expires_at = Some(world.tick().after(world.game.rules.areas[def].duration));
    let area =
        Entity { expires_at, ..new_area(def, foot, (cause, captures), world.tick()).owned_by(by) };
    world.entities_mut().insert(area)
}

/// An area pulses as it appears, and then each period until its end.
pub(crate) fn step(world: &mut World) {
    let (game, now, mut due) = (Arc::clone(&world.game), world.tick(), Vec::new());
    for id in world.entity_table().ids::<Area>() {
        let Some(entity) = world.entities_mut().get_mut(id) else { continue };
        let (foot, by, ends_at) = (entity.position(), entity.owner, entity.expires_at);
        while let Some(area) = Area::of_mut(&mut entity.kind)
            && area.next_pulse.take(game.rules.areas[area.def].pulses, now, ends_at)
        {
            due.push((*area, foot, by));
        }
        if entity.has_expired(now) {
            world.remove_entity(id);
        }
    }
    for (area, foot, by) in due {
        let def = &game.rules.areas[area.def];
        let mut last = None;
        while let Some(body) = world.next_hitbox(&mut last) {
            let is_affected =
                by.map_or(body.alive && !body.object, |by| body.is_affected(def.affects, by));
            if is_affected
                && is_within(&body, foot, def)
                && body.is_exposed_to(
                    foot + Vec3::Y * SLACK,
                    by.map_or(world.space(), |by| world.space().for_side(by.side())),
                )
            {
                let distance = (body.feet - foot).with_y(0.0).length();
                let mut hit = Hit { distance, ..Hit::direct(body.who, by, area.cause, 1) };
                hit.origin.from = Some(foot);
                (hit.origin.surrounds, hit.origin.captures) = (true, area.captures);
                world.apply_hit(&hit, &def.outcomes);
            }
        }
    }
}

fn is_within(body: &Hitbox, foot: Vec3, def: &AreaDef) -> bool {
    let offset = body.nearest_to(foot) - foot;
    offset.with_y(0.0).length() <= def.radius && (-SLACK..=def.height).contains(&offset.y)
}
