//! Projectiles in flight. One outlives its owner, and keeps the credit.

use std::sync::Arc;

use gavel_protocol::{
    Angle, Cause, EntityId, EntityKind, EntityView, ProjectileId, PropId, SoundKind, Tick,
    to_metres, to_units,
};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    Body, Rules,
    character::Instigator,
    defs::{ProjectileDef, Relevance},
    features::props,
    world::{Cast, Entity, HitKey, Owner, Sweep, World, evictions},
};

/// Those that make room for more do not burst.
const MAX_PROJECTILES: usize = 2048;
/// How far from a surface a projectile stops, so that it and its burst are on the near side.
const STANDOFF: f32 = 0.01;
/// Slower than this off a floor, in metres a second, it lies still.
const REST_SPEED: f32 = 0.8;
/// How far the floor under one that lies still may rise or sink in a tick, and keep it.
const FLOOR_PLAY: f32 = 0.1;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Projectile {
    def: ProjectileId,
    cause: Cause,
    velocity: Vec3,
    /// The metres that it has covered.
    flown: f32,
    resting: bool,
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
    Bursts { struck: Option<EntityId> },
    Vanishes,
}

impl Projectile {
    pub fn fill_view(&self, view: &mut EntityView, rules: &Rules) -> Relevance {
        (view.kind, view.def) = (EntityKind::Projectile, self.def.0);
        (view.yaw, view.pitch) = Angle::facing(self.velocity);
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

pub(crate) fn launch(world: &mut World, id: ProjectileId, cast: &Cast) {
    let launched = &mut world.features_mut().projectiles.launched;
    *launched += 1;
    if *launched > MAX_PROJECTILES {
        trim(world);
    }
    world.make_noise(SoundKind::Shot, cast.by.actor.entity, cast.from);
    let rules = &world.game.rules;
    let projectile = Projectile {
        def: id,
        cause: cast.cause,
        velocity: cast.direction * rules.projectiles[id].speed,
        flown: 0.0,
        resting: false,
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
            Flight::Bursts { struck } => {
                world.remove_entity(id);
                bursts.push((id, projectile, struck));
            }
        }
    }
    for (by, prop) in shots {
        world.on_behalf_of(Some(by), |world| props::shoot_prop(world, by.actor, prop));
    }
    for (id, Flying { state, by, position, .. }, struck) in bursts {
        let cast = Cast {
            by,
            cause: state.cause,
            from: to_metres(position),
            direction: state.velocity.normalize_or(Vec3::Y),
            aiming: false,
            target: struck,
            key: HitKey::new(id, 0, 0),
            span: 0,
            view_age: 0.0,
            flown: Some(state.flown),
        };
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
    let (space, hz) = (world.space(), world.game.rules.tick_rate.hz() as f32);
    if projectile.state.resting {
        keep_on_floor(world, projectile);
    }
    let fall = if projectile.state.resting { 0.0 } else { def.gravity / hz };
    // Whole units, so that level flight is exactly what clients extrapolate. The mean of the
    // speeds before and after makes an arc the same at every tick rate.
    let stride = to_metres(to_units((projectile.state.velocity - Vec3::Y * (fall / 2.0)) / hz));
    projectile.state.velocity.y -= fall;
    let (from, direction) = (to_metres(projectile.position), stride.normalize_or_zero());
    let wall = space.ray(from, from + stride).filter(|_| !projectile.state.resting);
    let reach = stride.length() * wall.map_or(1.0, |wall| wall.fraction);
    let sweep = Sweep { from, direction, reach, radius: def.radius };
    let body = world.first_struck(sweep, def.strikes, projectile.by);

    let to = match (body, wall) {
        (Some((distance, _)), _) => from + direction * distance,
        (None, Some(wall)) => {
            let off_the_wall = from + direction * reach + wall.normal * STANDOFF;
            if space.is_open(from, off_the_wall) { off_the_wall } else { from }
        }
        (None, None) => from + stride,
    };
    projectile.displacement = to_units(to) - projectile.position;
    projectile.position = to_units(to);
    projectile.state.flown += from.distance(to);
    if let Some((_, struck)) = body {
        return Flight::Bursts { struck: Some(struck.who.actor.entity) };
    }
    projectile.met = projectile.met.or(wall.and_then(|wall| wall.prop));
    match (wall, def.bounce) {
        (Some(_), None) => return Flight::Bursts { struck: None },
        (Some(wall), Some(bounce)) => {
            projectile.state.velocity = projectile.state.velocity.reflect(wall.normal) * bounce;
            projectile.state.resting =
                wall.normal.y > 0.7 && projectile.state.velocity.length() < REST_SPEED;
            if projectile.state.resting {
                projectile.state.velocity = Vec3::ZERO;
            }
        }
        (None, _) => {}
    }
    let (low, high) = space.level.bounds();
    match world.tick().has_reached(projectile.ends_at) {
        true if def.fused => Flight::Bursts { struck: None },
        // What goes up out of the level may come down again.
        false if to.cmpge(low).all() && to.x <= high.x && to.z <= high.z => Flight::Flying,
        _ => Flight::Vanishes,
    }
}

/// A prop may lift one that lies on it, or move out from under it.
fn keep_on_floor(world: &World, projectile: &mut Flying) {
    let (at, play) = (to_metres(projectile.position), Vec3::Y * FLOOR_PLAY);
    let (top, bottom) = (at + play, at - play);
    match world.space().ray(top, bottom) {
        Some(floor) if floor.prop.is_some() && floor.fraction * 2.0 * FLOOR_PLAY > STANDOFF => {
            projectile.position = to_units(top.lerp(bottom, floor.fraction) + Vec3::Y * STANDOFF);
        }
        floor => projectile.state.resting = floor.is_some(),
    }
}
