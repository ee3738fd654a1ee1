//! Projectiles in flight. One outlives its owner, and keeps the credit.

use gavel_protocol::{
    Angle, Cause, EntityId, EntityKind, EntityView, ProjectileId, PropId, SoundKind, Tick,
    to_metres, to_units,
};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    Subject, World,
    crowding::evictions,
    hits::HitKey,
    targets::{Cast, distance_along},
};
use crate::{
    Rules,
    character::{Hitbox, Instigator},
    defs::ProjectileDef,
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
pub(super) struct Projectile {
    pub entity: EntityId,
    def: ProjectileId,
    by: Instigator,
    cause: Cause,
    position: IVec3,
    /// The last tick's movement.
    displacement: IVec3,
    velocity: Vec3,
    /// The metres that it has covered.
    flown: f32,
    resting: bool,
    /// The prop that it has met in this tick.
    #[serde(skip)]
    met: Option<PropId>,
    /// Ticks of flight to make up at once, for its owner's latency.
    head_start: u32,
    ends_at: Tick,
}

enum Flight {
    Flying,
    Bursts { struck: Option<EntityId> },
    Vanishes,
}

impl Projectile {
    pub fn subject(&self, rules: &Rules) -> Subject {
        Subject::new(self.view(), self.by.actor.player, rules.projectiles[self.def].relevance)
    }

    pub fn view(&self) -> EntityView {
        let mut view =
            EntityView::new(self.entity, EntityKind::Projectile, self.def.0, self.position);
        (view.team, view.velocity) = (self.by.team, self.displacement);
        (view.yaw, view.pitch) = Angle::facing(self.velocity);
        view
    }
}

impl World {
    pub(super) fn launch(&mut self, id: ProjectileId, cast: &Cast) {
        if self.state.projectiles.len() >= 2 * MAX_PROJECTILES {
            self.trim_projectiles();
        }
        self.make_noise(SoundKind::Shot, cast.by.actor.entity, cast.from);
        let entity = self.new_entity();
        let def = &self.game.rules.projectiles[id];
        self.state.projectiles.push_back(Projectile {
            entity,
            def: id,
            by: cast.by,
            cause: cast.cause,
            position: to_units(cast.from),
            displacement: IVec3::ZERO,
            velocity: cast.direction * def.speed,
            flown: 0.0,
            resting: false,
            met: None,
            head_start: (cast.view_age as u32).min(self.game.rules.compensation.projectile_lead),
            ends_at: self.state.tick.after(def.lifetime),
        });
    }

    /// Call it after a batch of launches. It walks every projectile, which is too slow for each one.
    pub(super) fn trim_projectiles(&mut self) {
        let all = &mut self.state.projectiles;
        let excess = all.len().saturating_sub(MAX_PROJECTILES);
        if excess > 0 {
            let mut goes =
                evictions(all.iter().map(|it| it.by.actor.into()).collect(), excess).into_iter();
            all.retain(|_| goes.next() != Some(true));
            self.state.tally.limits_reached += excess as u64;
        }
    }

    /// All fly before any bursts, as a burst may launch others.
    pub(super) fn fly_projectiles(&mut self) {
        let (game, mut bursts) = (self.game.clone(), Vec::new());
        let mut shots = Vec::new();
        let mut flying = std::mem::take(&mut self.state.projectiles);
        flying.retain_mut(|projectile| {
            let flight = self.fly_on(projectile, &game.rules.projectiles[projectile.def]);
            shots.extend(projectile.met.take().map(|prop| (projectile.by, prop)));
            match flight {
                Flight::Flying => true,
                Flight::Vanishes => false,
                Flight::Bursts { struck } => {
                    bursts.push((*projectile, struck));
                    false
                }
            }
        });
        self.state.projectiles = flying;
        for (by, prop) in shots {
            self.on_behalf_of(Some(by), |world| world.shoot_prop(by.actor, prop));
        }
        for (projectile, struck) in bursts {
            let cast = Cast {
                by: projectile.by,
                cause: projectile.cause,
                from: to_metres(projectile.position),
                direction: projectile.velocity.normalize_or(Vec3::Y),
                aiming: false,
                target: struck,
                key: HitKey::new(projectile.entity, 0, 0),
                span: 0,
                view_age: 0.0,
                flown: Some(projectile.flown),
            };
            self.make_noise(SoundKind::Blast, projectile.entity, cast.from);
            self.run_steps(&game.rules.projectiles[projectile.def].steps, &cast);
        }
        self.trim_projectiles();
    }

    /// A head start adds nothing to its range: its time runs out that much sooner.
    fn fly_on(&self, projectile: &mut Projectile, def: &ProjectileDef) -> Flight {
        let mut flight = self.fly(projectile, def);
        while matches!(flight, Flight::Flying) && projectile.head_start > 0 {
            projectile.head_start -= 1;
            projectile.ends_at = projectile.ends_at.before(1);
            flight = self.fly(projectile, def);
        }
        flight
    }

    fn fly(&self, projectile: &mut Projectile, def: &ProjectileDef) -> Flight {
        let (space, hz) = (self.space(), self.game.rules.tick_rate.hz() as f32);
        if projectile.resting {
            self.keep_on_floor(projectile);
        }
        let fall = if projectile.resting { 0.0 } else { def.gravity / hz };
        // Whole units, so that level flight is exactly what clients extrapolate. The mean of the
        // speeds before and after makes an arc the same at every tick rate.
        let stride = to_metres(to_units((projectile.velocity - Vec3::Y * (fall / 2.0)) / hz));
        projectile.velocity.y -= fall;
        let (from, direction) = (to_metres(projectile.position), stride.normalize_or_zero());
        let wall = space.ray(from, from + stride).filter(|_| !projectile.resting);
        let reach = stride.length() * wall.map_or(1.0, |wall| wall.fraction);
        let body = self.first_struck(projectile, def, direction, reach);

        let to = match (body, wall) {
            (Some((distance, _)), _) => from + direction * distance,
            (None, Some(wall)) => {
                let off_the_wall = from + direction * reach + wall.normal * STANDOFF;
                if space.is_clear(from, off_the_wall) { off_the_wall } else { from }
            }
            (None, None) => from + stride,
        };
        projectile.displacement = to_units(to) - projectile.position;
        projectile.position = to_units(to);
        projectile.flown += from.distance(to);
        if let Some((_, struck)) = body {
            return Flight::Bursts { struck: Some(struck) };
        }
        projectile.met = projectile.met.or(wall.and_then(|wall| wall.prop));
        match (wall, def.bounce) {
            (Some(_), None) => return Flight::Bursts { struck: None },
            (Some(wall), Some(bounce)) => {
                projectile.velocity = projectile.velocity.reflect(wall.normal) * bounce;
                projectile.resting =
                    wall.normal.y > 0.7 && projectile.velocity.length() < REST_SPEED;
                if projectile.resting {
                    projectile.velocity = Vec3::ZERO;
                }
            }
            (None, _) => {}
        }
        let (low, high) = space.level.bounds();
        match self.state.tick.has_reached(projectile.ends_at) {
            true if def.fused => Flight::Bursts { struck: None },
            // What goes up out of the level may come down again.
            false if to.cmpge(low).all() && to.x <= high.x && to.z <= high.z => Flight::Flying,
            _ => Flight::Vanishes,
        }
    }

    /// A prop may lift one that lies on it, or move out from under it.
    fn keep_on_floor(&self, projectile: &mut Projectile) {
        let (at, play) = (to_metres(projectile.position), Vec3::Y * FLOOR_PLAY);
        let (top, bottom) = (at + play, at - play);
        match self.space().ray(top, bottom) {
            Some(floor) if floor.prop.is_some() && floor.fraction * 2.0 * FLOOR_PLAY > STANDOFF => {
                projectile.position =
                    to_units(top.lerp(bottom, floor.fraction) + Vec3::Y * STANDOFF);
            }
            floor => projectile.resting = floor.is_some(),
        }
    }

    fn first_struck(
        &self,
        projectile: &Projectile,
        def: &ProjectileDef,
        direction: Vec3,
        reach: f32,
    ) -> Option<(f32, EntityId)> {
        let (from, by) = (to_metres(projectile.position), projectile.by);
        let swollen = |body: &Hitbox| Hitbox {
            feet: body.feet - Vec3::Y * def.radius,
            half_width: body.half_width + def.radius,
            height: body.height + 2.0 * def.radius,
            ..*body
        };
        let bodies = self
            .scratch
            .hitboxes
            .iter()
            .filter(|it| !it.who.is(by) && it.is_target(def.strikes, by));
        bodies
            .filter_map(|body| {
                Some((distance_along(&swollen(body), from, direction, reach)?, body))
            })
            .filter(|(distance, body)| {
                body.is_exposed_to(from + direction * *distance, self.space())
            })
            .map(|(distance, body)| (distance, body.who.actor.entity))
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
