//! Projectiles in flight. One outlives its owner, and keeps the credit.

use std::sync::Arc;

use gavel_protocol::{
    Angle, Cause, EntityId, EntityKind, EntityView, ProjectileId, PropId, SoundKind, Tick,
    to_metres, to_units,
};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::flight::{Motion, Stride};
use crate::{
    Body, Rules,
    character::{Hitbox, Instigator},
    defs::{Captures, HitContext, ProjectileDef, Relevance},
    features::props,
    world::{Cast, Contact, Entity, HitKey, Owner, Sweep, World, evictions},
};

/// Those that make room for more do not burst.
const MAX_PROJECTILES: usize = 2048;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Projectile {
    def: ProjectileId,
    cause: Cause,
    captures: Captures,
    motion: Motion,
    /// The metres that it has covered.
    flown: f32,
    /// The character that it steers at.
    locked: Option<EntityId>,
    /// Ticks of flight to make up at once, for its owner's latency.
    head_start: u32,
}

/// A projectile and its share of the entity table, while it is being moved.
struct Flying {
    state: Projectile,
    by: Instigator,
    position: IVec3,
    /// The last tick's movement.
    displacement: IVec3,
    ends_at: Tick,
    /// The prop that it has met in this tick.
    met: Option<PropId>,
}

enum Flight {
    Flying,
    Bursts { struck: Option<EntityId>, contact: Contact },
    Vanishes,
}

impl Projectile {
    pub fn fill_view(&self, entity: &Entity, view: &mut EntityView, rules: &Rules) -> Relevance {
        // Its owner has drawn it ahead of this, and must know it again.
        view.owner = entity.owner.and_then(|it| it.actor.player);
        (view.kind, view.def) = (EntityKind::Projectile, self.def.0);
        (view.yaw, view.pitch) = Angle::facing(self.motion.velocity);
        rules.projectiles[self.def].relevance
    }
}

impl Flying {
    fn of(world: &World, id: EntityId) -> Option<Self> {
        let (entity, &state) = world.entity_table().get_as::<Projectile>(id)?;
        let Body { position, displacement, .. } = entity.body;
        let (by, ends_at) = (entity.owner?, entity.expires_at?);
        Some(Self { state, by, position, displacement, ends_at, met: None })
    }

    fn store(&self, entity: &mut Entity) {
        (entity.body.position, entity.body.displacement) = (self.position, self.displacement);
        (entity.kind, entity.expires_at) = (self.state.into(), Some(self.ends_at));
    }
}

pub(crate) fn launch(world: &mut World, id: ProjectileId, cast: &Cast, context: HitContext) {
    let launched = &mut world.features_mut().projectiles.launched;
    *launched += 1;
    if *launched > MAX_PROJECTILES {
        trim(world);
    }
    world.make_noise(SoundKind::Shot, cast.by.actor.entity, cast.from);
    let game = Arc::clone(&world.game);
    let (rules, def) = (&game.rules, &game.rules.projectiles[id]);
    let locked = def.homing.as_ref().filter(|it| it.at.is_none()).and_then(|it| {
        let aimed = cast.target.filter(|&it| cast.flown.is_none() && it != cast.by.actor.entity);
        aimed.or_else(|| world.lock_on(cast, def.strikes, (it.range, it.half_angle)))
    });
    let projectile = Projectile {
        def: id,
        cause: cast.cause,
        captures: world.capture(&def.captures, context),
        motion: Motion::new(cast.direction * world.amount(&def.speed, context)),
        flown: 0.0,
        locked,
        head_start: (cast.view_age as u32).min(rules.compensation.projectile_lead),
    };
    let expires_at = Some(world.tick().after(rules.projectiles[id].lifetime));
    let entity = Entity::new(projectile, Body { position: to_units(cast.from), ..Body::default() });
    world.entities_mut().insert(Entity { expires_at, ..entity.owned_by(Some(cast.by)) });
}

/// Call it after a batch of launches. It walks every projectile, which is too slow for each one.
pub(crate) fn trim(world: &mut World) {
    let launched = std::mem::take(&mut world.features_mut().projectiles.launched);
    if launched == 0 || world.entity_table().len() <= MAX_PROJECTILES {
        return;
    }
    let all = world.entity_table().all::<Projectile>();
    let (ids, owners): (Vec<_>, Vec<Owner>) =
        all.filter_map(|(id, it, _)| Some((id, Owner::from(it.owner?.actor)))).unzip();
    let excess = ids.len().saturating_sub(MAX_PROJECTILES);
    for (id, _) in ids.into_iter().zip(evictions(owners, excess)).filter(|(_, goes)| *goes) {
        world.remove_entity(id);
    }
    world.note_limit(excess as u64);
}

/// All fly before any bursts, as a burst may launch others.
pub(crate) fn step(world: &mut World) {
    let (game, mut shots, mut bursts) = (Arc::clone(&world.game), Vec::new(), Vec::new());
    for id in world.entity_table().ids::<Projectile>() {
        let Some(mut projectile) = Flying::of(world, id) else { continue };
        let def = &game.rules.projectiles[projectile.state.def];
        let flight = fly_on(world, &mut projectile, def);
        shots.extend(projectile.met.map(|prop| (projectile.by, prop)));
        match flight {
            Flight::Flying => {
                world.entities_mut().get_mut(id).into_iter().for_each(|it| projectile.store(it))
            }
            Flight::Vanishes => world.remove_entity(id),
            Flight::Bursts { struck, contact } => {
                world.remove_entity(id);
                bursts.push((id, projectile, struck, contact));
            }
        }
    }
    for (by, prop) in shots {
        world.on_behalf_of(Some(by), |world| props::shoot_prop(world, by.actor, prop));
    }
    for (id, Flying { state, by, .. }, struck, contact) in bursts {
        let place = (contact, state.motion.velocity.normalize_or(Vec3::Y));
        let mut cast = Cast::burst(by, (state.cause, state.captures), place, HitKey::new(id, 0, 0));
        (cast.target, cast.flown) = (struck, Some(state.flown));
        world.make_noise(SoundKind::Blast, id, cast.from);
        world.run_steps(&game.rules.projectiles[state.def].steps, &cast);
    }
    trim(world);
}

/// A head start adds nothing to its range: its time runs out that much sooner.
fn fly_on(world: &World, projectile: &mut Flying, def: &ProjectileDef) -> Flight {
    let mut flight = fly(world, projectile, def);
    while matches!(flight, Flight::Flying) && projectile.state.head_start > 0 {
        projectile.state.head_start -= 1;
        projectile.ends_at = projectile.ends_at.before(1);
        flight = fly(world, projectile, def);
    }
    flight
}

fn fly(world: &World, projectile: &mut Flying, def: &ProjectileDef) -> Flight {
    let (space, rate) = (world.space().for_side(projectile.by.side()), world.game.rules.tick_rate);
    steer(world, projectile, def);
    let stride = projectile.state.motion.stride(&mut projectile.position, def, space, rate);
    let Stride { from, direction, reach, wall, .. } = stride;
    let body = world.first_struck(
        Sweep { from, direction, reach, radius: def.radius },
        def.strikes,
        projectile.by,
    );
    let to = body.map_or(stride.to, |(distance, _)| from + direction * distance);
    projectile.displacement = to_units(to) - projectile.position;
    projectile.position = to_units(to);
    projectile.state.flown += from.distance(to);
    let at = to_metres(projectile.position);
    if let Some((_, struck)) = body {
        return Flight::Bursts {
            struck: Some(struck.who.actor.entity),
            contact: world.contact_with(&struck, at),
        };
    }
    projectile.met = projectile.met.or(wall.and_then(|wall| wall.prop));
    if let Some(wall) = wall.filter(|it| !projectile.state.motion.bounces_off(it, def)) {
        let contact = Contact { at, normal: wall.normal, surface: Some(wall.surface()) };
        return Flight::Bursts { struck: None, contact };
    }
    let (low, high) = space.level.bounds();
    match world.tick().has_reached(projectile.ends_at) {
        true if def.fused => {
            Flight::Bursts { struck: None, contact: Contact { at, normal: Vec3::Y, surface: None } }
        }
        // What goes up out of the level may come down again.
        false if to.cmpge(low).all() && to.x <= high.x && to.z <= high.z => Flight::Flying,
        _ => Flight::Vanishes,
    }
}

/// It follows a character only while it can see it, so it gives away nobody's hiding place.
fn steer(world: &World, projectile: &mut Flying, def: &ProjectileDef) {
    let Some(homing) = &def.homing else { return };
    let (by, from, captures) =
        (projectile.by, to_metres(projectile.position), projectile.state.captures);
    let goal = match &homing.at {
        Some(place) => place.find(
            &world.scope(HitContext { by: Some(by), captures, ..HitContext::default() }, 0.5),
        ),
        None => {
            let is_seen = world.in_sight_of(from, by, Some(world.space().for_side(by.side())));
            let body = projectile.state.locked.and_then(|it| Hitbox::find(world.hitboxes(), it));
            body.filter(|it| it.alive && !it.hidden && is_seen(it)).map(Hitbox::centre)
        }
    };
    let most = homing.turn / world.game.rules.tick_rate.hz() as f32;
    goal.into_iter().for_each(|goal| projectile.state.motion.turn_towards(goal - from, most));
}
