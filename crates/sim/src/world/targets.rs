//! Runs steps: finds each one's targets, and hits them.

use std::{f32::consts::TAU, sync::Arc};

use gavel_protocol::{Angle, Cause, EntityId, Event, SoundKind, look_direction, to_units};
use glam::Vec3;
use rand::Rng;

use super::{
    Audience, Stop, World,
    hits::{Hit, HitKey, Origin},
};
use crate::{
    character::{Hitbox, Instigator, Release},
    defs::{Affects, Outcome, Step, Target},
    features::hooks,
};

/// The share of a body's height, from the top, that is its head.
const HEAD_SHARE: f32 = 0.18;
/// The most ticks for which a step that hits once remembers whom it hit, beyond its ability's end.
const MEMORY_MARGIN: u32 = 2;

/// How far before a surface a point is, so that it is on the near side.
const SHORT_OF_A_WALL: f32 = 0.1;
/// How far an area or a spawned entity falls to find the ground.
const MAX_DROP: f32 = 50.0;

/// A burst also spreads from at least this far above itself, so that a step or a kerb is no cover.
const BURST_HEIGHT: f32 = 0.5;
/// And from this far above the highest step that its target can walk up.
const STEP_CLEARANCE: f32 = 0.1;

/// One run of a list of steps.
#[derive(Clone, Copy)]
pub(crate) struct Cast {
    pub by: Instigator,
    pub cause: Cause,
    pub from: Vec3,
    pub direction: Vec3,
    pub aiming: bool,
    pub target: Option<EntityId>,
    /// Identifies the activation and the pulse; each step adds its own place.
    pub key: HitKey,
    /// How many ticks more pulses of this activation may come for.
    pub span: u32,
    /// How many ticks old the user's view of others was.
    pub view_age: f32,
    /// For a projectile's burst, how far it came. None for an ability, whose user has already done
    /// the outcomes that it predicts.
    pub flown: Option<f32>,
}

/// A ball of this `radius` on a straight way.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    pub from: Vec3,
    pub direction: Vec3,
    pub reach: f32,
    pub radius: f32,
}

impl World {
    /// The first body that something thrown or fired by `by` meets, and how far along.
    pub(crate) fn first_struck(
        &self,
        sweep: Sweep,
        strikes: Affects,
        by: Instigator,
    ) -> Option<(f32, Hitbox)> {
        let Sweep { from, direction, reach, radius } = sweep;
        let bodies =
            self.scratch.hitboxes.iter().filter(|it| !it.who.is(by) && it.is_target(strikes, by));
        bodies
            .filter_map(|body| {
                Some((distance_along(&body.grown(radius), from, direction, reach)?, *body))
            })
            .filter(|(distance, body)| {
                body.is_exposed_to(from + direction * *distance, self.space())
            })
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }

    pub(super) fn run_release(&mut self, by: Instigator, release: Release, view_age: f32) {
        let game = Arc::clone(&self.game);
        let def = &game.rules.abilities[release.ability];
        if hooks::ability_released(self, by, def) {
            return;
        }
        let cast = Cast {
            by,
            cause: def.weapon.map_or(Cause::Ability(release.ability), |(id, _)| Cause::Weapon(id)),
            from: release.eye,
            direction: look_direction(release.yaw, release.pitch),
            aiming: release.aiming,
            target: release.target,
            key: HitKey::new(by.actor.entity, release.activation, release.pulse),
            span: def.channel + game.rules.max_input_lag(),
            view_age,
            flown: None,
        };
        self.run_steps(&def.steps, &cast);
    }

    pub(crate) fn run_steps(&mut self, steps: &[Step], cast: &Cast) {
        for (index, step) in steps.iter().enumerate() {
            let is_placed = matches!(step.target, Target::Point { .. } | Target::Projectile { .. });
            if step.once && is_placed && !cast.key.is_first_pulse() {
                continue;
            }
            let cast = Cast { key: cast.key.in_step(index, step.once), ..*cast };
            match step.target {
                // A projectile outlives its owner, and still changes the room.
                Target::Own
                    if cast.flown.is_some() && self.record_in_life(cast.by.actor).is_none() =>
                {
                    self.on_behalf_of(Some(cast.by), |world| {
                        world.apply_without_target(&step.outcomes, cast.cause);
                    });
                }
                Target::Own => {
                    let is_predicted = cast.flown.is_none() && step.is_predicted();
                    let rest =
                        step.outcomes.iter().filter(|it| !(is_predicted && it.is_predicted()));
                    let body = Hitbox::find(&self.scratch.hitboxes, cast.by.actor.entity);
                    let at =
                        body.filter(|_| cast.flown.is_some()).map(|it| it.nearest_to(cast.from));
                    let mut hit = cast.hit(step, cast.by, at.unwrap_or(cast.from));
                    hit.origin.from = None;
                    self.apply_hit(&hit, rest);
                }
                Target::Character => {
                    let found = cast.target.and_then(|it| Hitbox::find(&self.scratch.hitboxes, it));
                    if let Some(&found) = found {
                        let hit = cast.hit(step, found.who, found.nearest_to(cast.from));
                        let distance = cast.flown.unwrap_or(hit.distance);
                        let head = cast.finds_head(step, &found);
                        self.apply_hit(&Hit { distance, head, ..hit }, &step.outcomes);
                    }
                }
                Target::Ray { range, count, spread, aimed_spread } => {
                    for pellet in 0..count {
                        let spread = if cast.aiming { aimed_spread } else { spread };
                        let direction = self.stray(cast.direction, spread);
                        let key = if step.once { cast.key } else { cast.key.of_pellet(pellet) };
                        self.run_ray(step, &Cast { direction, key, ..cast }, range);
                    }
                }
                Target::Cone { range, half_angle } => {
                    self.run_volume(step, &cast, range, |body| {
                        body.is_target(step.affects, cast.by) && is_in_cone(body, &cast, half_angle)
                    });
                }
                Target::Point { range } => self.run_point(step, &cast, range),
                Target::Projectile { projectile, count, spread, aimed_spread } => {
                    for _ in 0..count {
                        let direction = self
                            .stray(cast.direction, if cast.aiming { aimed_spread } else { spread });
                        hooks::launch(self, projectile, &Cast { direction, ..cast });
                    }
                }
                // Nobody aims a blast, so it finds bodies where they are.
                Target::Area { radius } => {
                    self.run_volume(step, &Cast { view_age: 0.0, ..cast }, radius, |_| true)
                }
            }
        }
    }

    /// A direction up to `spread` from `aim`, evenly over the disc.
    fn stray(&mut self, aim: Vec3, spread: f32) -> Vec3 {
        if spread == 0.0 {
            return aim;
        }
        let off = spread * self.state.rng.random::<f32>().sqrt();
        turned(aim, off, TAU * self.state.rng.random::<f32>())
    }

    fn run_point(&mut self, step: &Step, cast: &Cast, range: f32) {
        let space = self.space_seen_by(cast.by, cast.view_age);
        let wall = space.ray(cast.from, cast.from + cast.direction * range);
        let reach = wall.map_or(range, |wall| (range * wall.fraction - SHORT_OF_A_WALL).max(0.0));
        let at = cast.from + cast.direction * reach;
        for outcome in &step.outcomes {
            match *outcome {
                Outcome::Area(area) => {
                    _ = hooks::leave_area(self, area, at, Some(cast.by), cast.cause)
                }
                Outcome::Cue(cue) => {
                    self.emit(
                        Audience::Around(to_units(at)),
                        Event::Cue { cue, at: to_units(at), on: None },
                    );
                }
                Outcome::Spawn { entity, .. } => {
                    let place = (self.ground_below(at), Angle::facing(cast.direction).0);
                    self.spawn_plain(entity, place, cast.by, cast.cause);
                }
                _ => {}
            }
        }
    }

    fn run_ray(&mut self, step: &Step, cast: &Cast, range: f32) {
        let space = self.space_seen_by(cast.by, cast.view_age);
        let wall = space.ray(cast.from, cast.from + cast.direction * range);
        let reach = range * wall.map_or(1.0, |wall| wall.fraction);
        let bodies = self.scratch.hitboxes.iter();
        let first = bodies
            .filter(|body| !body.who.is(cast.by) && body.is_target(step.affects, cast.by))
            .map(|body| self.rewound(body, cast.view_age))
            .filter_map(|body| {
                Some((distance_along(&body, cast.from, cast.direction, reach)?, body))
            })
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let end = cast.from + cast.direction * first.map_or(reach, |(distance, _)| distance);
        let (who, cause) = (cast.by.actor, cast.cause);
        let trace = Event::Traced { who, cause, from: to_units(cast.from), to: to_units(end) };
        self.emit(Audience::Witnesses(who.entity), trace);
        self.make_noise(SoundKind::Shot, who.entity, cast.from);
        if let Some((_, body)) = first {
            if let Some(notice) = self.scratch.notices.last_mut() {
                let else_at = to_units(cast.from + cast.direction * reach);
                notice.stopped = Some(Stop { by: body.who.actor.entity, else_at });
            }
            let head = is_on_head(end, &body);
            self.apply_hit(&Hit { head, ..cast.hit(step, body.who, end) }, &step.outcomes);
        } else if let Some(wall) = wall {
            hooks::level_shot(self, who, wall);
        }
    }

    fn run_volume(
        &mut self,
        step: &Step,
        cast: &Cast,
        reach: f32,
        covers: impl Fn(&Hitbox) -> bool,
    ) {
        let mut last = None;
        while let Some(body) = self.next_hitbox(&mut last) {
            let body = self.rewound(&body, cast.view_age);
            let nearest = body.nearest_to(cast.from);
            let is_open =
                |from| body.is_exposed_to(from, self.space_seen_by(cast.by, cast.view_age));
            if nearest.distance_squared(cast.from) <= reach * reach
                && body.is_affected(step.affects, cast.by)
                && covers(&body)
                && (is_open(cast.from)
                    || (cast.flown.is_some() && is_open(self.over_a_step(cast.from, &body))))
            {
                let head = cast.finds_head(step, &body);
                self.apply_hit(&Hit { head, ..cast.hit(step, body.who, nearest) }, &step.outcomes);
            }
        }
    }

    fn over_a_step(&self, burst: Vec3, body: &Hitbox) -> Vec3 {
        let class = self.character_of(body.who.actor).map(|it| it.class_def(&self.game.rules));
        let step = class.map_or(0.0, |it| it.move_params.step_height);
        self.above(burst, BURST_HEIGHT.max(step + STEP_CLEARANCE))
    }

    /// With no ground in reach, the point itself.
    pub(crate) fn ground_below(&self, point: Vec3) -> Vec3 {
        let floor = self.space().ray(point, point - Vec3::Y * MAX_DROP);
        point - Vec3::Y * floor.map_or(0.0, |floor| floor.fraction * MAX_DROP)
    }

    /// The point `height` over `point`, or as far as a ceiling allows.
    pub(crate) fn above(&self, point: Vec3, height: f32) -> Vec3 {
        let ceiling = self.space().ray(point, point + Vec3::Y * height);
        let free = ceiling.map_or(height, |it| (height * it.fraction - SHORT_OF_A_WALL).max(0.0));
        point + Vec3::Y * free
    }
}

impl Cast {
    /// For a step that has no ray: a projectile must have struck the head, and a user's aim must
    /// be on it. A blow that takes no note of heads reports none.
    fn finds_head(&self, step: &Step, body: &Hitbox) -> bool {
        if self.flown.is_some() {
            return self.target == Some(body.who.actor.entity)
                && (step.target == Target::Character || step.has_headshot())
                && is_on_head(self.from, body);
        }
        step.has_headshot()
            && !body.who.is(self.by)
            && distance_along(body, self.from, self.direction, f32::MAX)
                .is_some_and(|along| is_on_head(self.from + self.direction * along, body))
    }

    fn hit(&self, step: &Step, target: Instigator, at: Vec3) -> Hit {
        Hit {
            origin: Origin {
                by: Some(self.by),
                cause: self.cause,
                from: Some(self.from),
                surrounds: false,
                stacks: 1,
            },
            target,
            distance: at.distance(self.from),
            head: false,
            key: Some((self.key, if step.once { self.span + MEMORY_MARGIN } else { 0 })),
        }
    }
}

pub(crate) fn is_on_head(point: Vec3, body: &Hitbox) -> bool {
    !body.object && point.y >= body.feet.y + body.height * (1.0 - HEAD_SHARE)
}

/// The direction that is the angle `off` from `aim`, on the side that `around` picks.
pub(crate) fn turned(aim: Vec3, off: f32, around: f32) -> Vec3 {
    let ((across, along), (sin, cos)) = (libm::sincosf(off), libm::sincosf(around));
    let (side, up) = aim.any_orthonormal_pair();
    aim * along + (side * cos + up * sin) * across
}

/// How far along the ray it enters the body, if it does within `reach`.
pub(crate) fn distance_along(
    body: &Hitbox,
    from: Vec3,
    direction: Vec3,
    reach: f32,
) -> Option<f32> {
    let (low, high) = body.corners();
    let (mut enters, mut leaves) = (0.0f32, reach);
    for axis in 0..3 {
        let (below, above) = (low[axis] - from[axis], high[axis] - from[axis]);
        if direction[axis] != 0.0 {
            let (a, b) = (below / direction[axis], above / direction[axis]);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        } else if below > 0.0 || above < 0.0 {
            return None;
        }
    }
    (enters <= leaves).then_some(enters)
}

/// Judged at the body's point nearest the cone's axis, so that its edge counts as well as its middle.
fn is_in_cone(body: &Hitbox, cast: &Cast, half_angle: f32) -> bool {
    let along = (body.centre() - cast.from).dot(cast.direction).max(0.0);
    let offset = body.nearest_to(cast.from + cast.direction * along) - cast.from;
    offset.dot(cast.direction) >= offset.length() * libm::cosf(half_angle)
}
