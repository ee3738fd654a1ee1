//! Finds bodies and places, for steps and projectiles.

use gavel_protocol::{EntityId, Surface};
use glam::Vec3;

use super::{Cast, Contact, World};
use crate::{
    Space,
    character::{Hitbox, Instigator},
    defs::{Affects, SHORT_OF_A_WALL, Step},
};

/// The share of a body's height, from the top, that is its head.
const HEAD_SHARE: f32 = 0.18;
/// How far an area or a spawned entity falls to find the ground.
const MAX_DROP: f32 = 50.0;

/// A burst also spreads from at least this far above itself, so that a step or a kerb is no cover.
const BURST_HEIGHT: f32 = 0.5;
/// And from this far above the highest step that its target can walk up.
const STEP_CLEARANCE: f32 = 0.1;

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
                Some((body.grown(radius).distance_along(from, direction, reach)?, *body))
            })
            .filter(|(distance, body)| {
                body.is_exposed_to(from + direction * *distance, self.space().for_side(by.side()))
            })
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// An entity is not in the way of its own steps.
    pub(super) fn space_of(&self, cast: &Cast) -> Space<'_> {
        self.space_seen_by(cast.by, cast.view_age).without_entity(cast.source())
    }

    /// Whether a volume that starts at `cast.from` gets past all cover to `body`.
    pub(super) fn is_exposed(&self, body: &Hitbox, step: &Step, cast: &Cast) -> bool {
        let is_open = |from| body.is_exposed_to(from, self.space_of(cast));
        step.through_walls
            || is_open(cast.from)
            || ((cast.flown.is_some() || step.from.is_some())
                && is_open(self.over_a_step(cast.from, body)))
    }

    /// The characters that something which picks its own target could pick from `from`: those
    /// that it can see.
    pub(crate) fn in_sight_of(
        &self,
        from: Vec3,
        by: Instigator,
        space: Option<Space>,
    ) -> impl Fn(&Hitbox) -> bool {
        move |body| {
            let is_concealed =
                self.character_of(body.who.actor).is_some_and(|it| self.is_invisible_to(it, by));
            !body.object && !is_concealed && space.is_none_or(|it| body.is_in_sight_of(from, it))
        }
    }

    /// The one nearest the line of aim, for a homing projectile.
    pub(crate) fn lock_on(
        &self,
        cast: &Cast,
        strikes: Affects,
        (range, half_angle): (f32, f32),
    ) -> Option<EntityId> {
        let is_seen = self.in_sight_of(cast.from, cast.by, Some(self.space_of(cast)));
        let others = self
            .scratch
            .hitboxes
            .iter()
            .filter(|it| !it.who.is(cast.by) && it.is_target(strikes, cast.by));
        let found = others.filter_map(|it| self.rewound(it, cast.view_age)).filter(|it| {
            it.centre().distance(cast.from) <= range
                && is_in_cone(it, cast, half_angle)
                && is_seen(it)
        });
        let alignment =
            |it: &Hitbox| (it.centre() - cast.from).normalize_or_zero().dot(cast.direction);
        found.max_by(|a, b| alignment(a).total_cmp(&alignment(b))).map(|it| it.who.actor.entity)
    }

    /// The point of `body` that was hit.
    pub(crate) fn contact_with(&self, body: &Hitbox, at: Vec3) -> Contact {
        let surface = if self.character_of(body.who.actor).is_some() {
            Surface::Body
        } else {
            Surface::Entity
        };
        Contact { at, normal: body.normal_at(at), surface: Some(surface) }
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

pub(crate) fn is_on_head(point: Vec3, body: &Hitbox) -> bool {
    !body.object && point.y >= body.feet.y + body.height * (1.0 - HEAD_SHARE)
}

/// The direction that is the angle `off` from `aim`, on the side that `around` picks.
pub(crate) fn turned(aim: Vec3, off: f32, around: f32) -> Vec3 {
    let ((across, along), (sin, cos)) = (libm::sincosf(off), libm::sincosf(around));
    let (side, up) = aim.any_orthonormal_pair();
    aim * along + (side * cos + up * sin) * across
}

/// Judged at the body's point nearest the cone's axis, so that its edge counts as well as its middle.
pub(super) fn is_in_cone(body: &Hitbox, cast: &Cast, half_angle: f32) -> bool {
    let along = (body.centre() - cast.from).dot(cast.direction).max(0.0);
    let offset = body.nearest_to(cast.from + cast.direction * along) - cast.from;
    offset.dot(cast.direction) >= offset.length() * libm::cosf(half_angle)
}
