//! Runs steps: finds each one's targets, and hits them.

use std::{f32::consts::TAU, sync::Arc};

use gavel_protocol::{
    Angle, Cause, Direction, EntityId, Event, SoundKind, look_direction, to_units,
};
use glam::Vec3;
use rand::Rng;

use super::{
    Audience, Stop, World,
    hits::{Contact, Hit, HitKey, Origin},
    searches::{is_in_cone, is_on_head, turned},
};
use crate::{
    character::{Hitbox, Instigator, Release},
    defs::{
        Anchor, Branches, Captures, HitContext, Outcome, Party, SHORT_OF_A_WALL, Scatter, Step,
        Target,
    },
    features::hooks,
};

/// The most ticks for which a step that hits once remembers whom it hit, beyond its ability's end.
const MEMORY_MARGIN: u32 = 2;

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
    /// Degrees of spread, beyond the steps' own.
    pub bloom: f32,
    pub captures: Captures,
    /// The burst, and then the latest point that a step has hit.
    pub contact: Option<Contact>,
    /// The size of its cues.
    size: Option<f32>,
    /// Who may know where it starts.
    witnesses: Audience,
}

/// What the steps of one run have hit so far.
struct Found {
    bodies: Vec<EntityId>,
    latest: Option<Contact>,
    /// The body that the latest point is on.
    latest_on: Option<EntityId>,
}

impl World {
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
            bloom: release.bloom,
            captures: release.captures,
            contact: None,
            size: None,
            witnesses: Audience::Witnesses(by.actor.entity),
        };
        self.run_steps(&def.steps, &cast);
    }

    pub(crate) fn run_steps(&mut self, steps: &[Step], cast: &Cast) {
        let (mut found, size) = (
            Found {
                bodies: Vec::new(),
                latest: cast.contact,
                latest_on: cast.target.filter(|_| cast.flown.is_some()),
            },
            widest(steps),
        );
        let (mut start, by) = (*cast, cast.by.actor);
        let user =
            |world: &Self| world.character_of(by).map(|it| (it.warps(), it.eye(&world.game.rules)));
        for (index, step) in steps.iter().enumerate() {
            let is_placed = matches!(step.target, Target::Point { .. } | Target::Projectile { .. });
            let (is_first, key) = (cast.key.is_first_pulse(), cast.key.in_step(index, step.once));
            let mut cast = Cast { key, contact: found.latest, size, ..start };
            let context = self.context_of(&cast);
            let is_for_nobody = is_placed || matches!(step.target, Target::Own);
            if step.once && is_placed && !is_first || is_for_nobody && !self.admits(step, context) {
                continue;
            }
            if let Some(place) = &step.from {
                let Some(from) = self.locate(place, context) else { continue };
                // A place on the ground is no cover from itself.
                cast.from = self.above(from, SHORT_OF_A_WALL);
                let body = match place.anchor {
                    Anchor::Body(Party::Instigator, _) => Some(by.entity),
                    Anchor::Body(Party::Target, _) => cast.target,
                    Anchor::Hit => found.latest_on,
                    Anchor::Owned(def) => self.owned_entities(cast.by, def).last().copied(),
                    Anchor::Fixed(_) | Anchor::Variable(_) => None,
                };
                cast.witnesses =
                    body.map_or(Audience::Around(to_units(cast.from)), Audience::Witnesses);
            }
            if let Some(place) = &step.towards {
                let Some(to) = self.locate(place, context) else { continue };
                cast.direction = (to - cast.from).normalize_or(cast.direction);
            }
            let before = user(self);
            self.run_step(step, &cast, context, &mut found);
            // What follows a teleport starts from where the user is now.
            if let Some(((warps, eye), before)) = user(self).zip(before)
                && warps != before.0
                && cast.flown.is_none()
            {
                start.from = eye;
            }
        }
    }

    fn run_step(&mut self, step: &Step, cast: &Cast, context: HitContext, found: &mut Found) {
        match &step.target {
            Target::Own => self.run_own(step, cast, context),
            Target::Character => {
                let body = cast.target.and_then(|it| Hitbox::find(&self.scratch.hitboxes, it));
                if let Some(&body) = body {
                    let hit = self.hit_on(&body, body.nearest_to(cast.from), step, cast);
                    self.land(
                        Hit { distance: cast.flown.unwrap_or(hit.distance), ..hit },
                        step,
                        found,
                    );
                }
            }
            Target::Ray { range, scatter } => {
                let (range, (count, spread)) =
                    (self.amount(range, context), self.scatter(scatter, cast, context));
                for pellet in 0..count {
                    let direction = self.stray(cast.direction, spread);
                    let key = if step.once { cast.key } else { cast.key.of_pellet(pellet) };
                    self.run_ray(step, &Cast { direction, key, ..*cast }, range, found);
                }
            }
            Target::Cone { range, angle } => {
                let (range, half_angle) =
                    (self.amount(range, context), self.amount(angle, context).to_radians() / 2.0);
                self.run_volume(step, cast, range, found, |body| {
                    body.is_target(step.affects, cast.by) && is_in_cone(body, cast, half_angle)
                });
            }
            Target::Point { range } => {
                let range = self.amount(range, context);
                self.run_point(step, cast, range, found);
            }
            Target::Projectile { projectile, scatter } => {
                let (count, spread) = self.scatter(scatter, cast, context);
                for _ in 0..count {
                    let direction = self.stray(cast.direction, spread);
                    hooks::launch(self, *projectile, &Cast { direction, ..*cast }, context);
                }
            }
            // Nobody aims a blast, so it finds bodies where they are.
            Target::Area { radius } => {
                let radius = self.amount(radius, context);
                self.run_volume(step, &Cast { view_age: 0.0, ..*cast }, radius, found, |_| true)
            }
            Target::Nearest { radius, count, chain } => {
                let (radius, count) =
                    (self.amount(radius, context), self.amount(count, context) as u8);
                self.run_nearest(
                    step,
                    &Cast { view_age: 0.0, ..*cast },
                    (radius, count, *chain),
                    found,
                );
            }
        }
    }

    fn context_of(&self, cast: &Cast) -> HitContext {
        let target = cast.target.and_then(|it| Hitbox::find(&self.scratch.hitboxes, it));
        let point = cast.contact.map(|it| it.at);
        let gap =
            point.or(target.map(|it| it.nearest_to(cast.from))).map(|it| it.distance(cast.from));
        let (by, target, distance) =
            (Some(cast.by), target.map(|it| it.who), cast.flown.or(gap).unwrap_or(0.0));
        HitContext {
            by,
            target,
            point,
            distance,
            stacks: 1,
            captures: cast.captures,
            ..HitContext::default()
        }
    }

    fn admits(&mut self, step: &Step, context: HitContext) -> bool {
        step.when.as_ref().is_none_or(|it| self.holds(it, context))
    }

    fn hit_on(&self, body: &Hitbox, at: Vec3, step: &Step, cast: &Cast) -> Hit {
        let contact = Some(self.contact_with(body, at));
        Hit { contact, head: cast.finds_head(step, body), ..cast.hit(step, body.who, at) }
    }

    fn land(&mut self, hit: Hit, step: &Step, found: &mut Found) {
        if self.admits(step, hit.context()) {
            found.bodies.push(hit.target.actor.entity);
            (found.latest, found.latest_on) = (hit.contact, Some(hit.target.actor.entity));
            self.apply_hit(&hit, &step.outcomes);
        }
    }

    fn run_own(&mut self, step: &Step, cast: &Cast, context: HitContext) {
        // A projectile outlives its owner, and still changes the room.
        if cast.flown.is_some() && self.record_in_life(cast.by.actor).is_none() {
            return self.on_behalf_of(Some(cast.by), |it| {
                it.apply_without_target(&step.outcomes, cast.cause)
            });
        }
        let body = Hitbox::find(&self.scratch.hitboxes, cast.by.actor.entity);
        let at = body.filter(|_| cast.flown.is_some()).map(|it| it.nearest_to(cast.from));
        let mut hit = cast.hit(step, cast.by, at.unwrap_or(cast.from));
        (hit.origin.from, hit.aimed_at) = (None, Some((context.target, context.point)));
        hit.distance = if cast.flown.is_some() { hit.distance } else { context.distance };
        self.apply_hit(&hit, step.split().1);
    }

    /// How many there are, and how many radians each may stray.
    fn scatter(&mut self, scatter: &Scatter, cast: &Cast, context: HitContext) -> (u8, f32) {
        let spread = self.amount(scatter.spread(cast.aiming), context) + cast.bloom;
        (self.amount(&scatter.count, context) as u8, spread.to_radians())
    }

    /// A direction up to `spread` from `aim`, evenly over the disc.
    fn stray(&mut self, aim: Vec3, spread: f32) -> Vec3 {
        if spread == 0.0 {
            return aim;
        }
        let off = spread * self.state.rng.random::<f32>().sqrt();
        turned(aim, off, TAU * self.state.rng.random::<f32>())
    }

    fn run_point(&mut self, step: &Step, cast: &Cast, range: f32, found: &mut Found) {
        let wall = self.space_of(cast).ray(cast.from, cast.from + cast.direction * range);
        let reach = wall.map_or(range, |wall| (range * wall.fraction - SHORT_OF_A_WALL).max(0.0));
        let at = cast.from + cast.direction * reach;
        let burst =
            cast.contact.filter(|_| range == 0.0 && (cast.flown.is_some() || step.from.is_some()));
        let met = wall
            .map(|it| (it.normal, Some(it.surface())))
            .or(burst.map(|it| (it.normal, it.surface)));
        let (normal, surface) = met.unwrap_or((Vec3::Y, None));
        let contact = Contact { at, normal, surface };
        (found.latest, found.latest_on) = (Some(contact), None);
        let context = self.context_of(&Cast { contact: found.latest, ..*cast });
        let mut branches = Branches { rest: &step.outcomes };
        while let Some((outcome, is_on_user)) = branches.next(|it| self.holds(it, context)) {
            match *outcome {
                _ if is_on_user => self.apply_to_user(outcome, context, cast.origin()),
                Outcome::Area(area) => _ = hooks::leave_area(self, area, at, context, cast.cause),
                Outcome::Cue { .. } => self.cue(outcome, (contact, None), context, cast.origin()),
                Outcome::Spawn(ref summon) => {
                    let place = (
                        if summon.falls { self.ground_below(at) } else { at },
                        Angle::facing(cast.direction).0,
                    );
                    self.summon(summon, place, context, cast.cause);
                }
                _ => self.apply_to_room(outcome, Some(cast.by), context, cast.cause),
            }
        }
    }

    fn run_ray(&mut self, step: &Step, cast: &Cast, range: f32, found: &mut Found) {
        let wall = self.space_of(cast).ray(cast.from, cast.from + cast.direction * range);
        let reach = range * wall.map_or(1.0, |wall| wall.fraction);
        let end = cast.from + cast.direction * reach;
        let missed =
            wall.map(|it| Contact { at: end, normal: it.normal, surface: Some(it.surface()) });
        let first = (self.scratch.hitboxes.iter())
            .filter(|body| !body.who.is(cast.by) && body.is_target(step.affects, cast.by))
            .filter_map(|body| self.rewound(body, cast.view_age))
            .filter_map(|body| Some((body.distance_along(cast.from, cast.direction, reach)?, body)))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        self.make_noise(SoundKind::Shot, cast.by.actor.entity, cast.from);
        let Some((distance, body)) = first else {
            self.trace(cast, (end, missed), None);
            (found.latest, found.latest_on) = (missed, None);
            return wall.into_iter().for_each(|wall| hooks::level_shot(self, cast.by.actor, wall));
        };
        let at = cast.from + cast.direction * distance;
        let hit = Hit { head: is_on_head(at, &body), ..self.hit_on(&body, at, step, cast) };
        let stop = Stop {
            by: body.who.actor.entity,
            else_at: to_units(end),
            else_on: missed.and_then(Contact::told),
        };
        self.trace(cast, (at, hit.contact), Some(stop));
        self.land(hit, step, found);
    }

    fn trace(&mut self, cast: &Cast, (to, met): (Vec3, Option<Contact>), stop: Option<Stop>) {
        let (who, cause, (normal, surface)) =
            (cast.by.actor, cast.cause, met.and_then(Contact::told).unzip());
        let event = Event::Traced {
            who,
            cause,
            from: to_units(cast.from),
            to: to_units(to),
            normal,
            surface,
        };
        self.emit(cast.witnesses, event);
        self.scratch.notices.last_mut().into_iter().for_each(|it| it.stopped = stop);
    }

    fn run_volume(
        &mut self,
        step: &Step,
        cast: &Cast,
        reach: f32,
        found: &mut Found,
        covers: impl Fn(&Hitbox) -> bool,
    ) {
        let mut last = None;
        while let Some(body) = self.next_hitbox(&mut last) {
            let Some(body) = self.rewound(&body, cast.view_age) else { continue };
            let nearest = body.nearest_to(cast.from);
            if nearest.distance_squared(cast.from) <= reach * reach
                && body.is_affected(step.affects, cast.by)
                && covers(&body)
                && self.is_exposed(&body, step, cast)
            {
                self.land(self.hit_on(&body, nearest, step, cast), step, found);
            }
        }
    }

    fn run_nearest(
        &mut self,
        step: &Step,
        cast: &Cast,
        (radius, count, chain): (f32, u8, bool),
        found: &mut Found,
    ) {
        let (mut cast, mut passed) = (*cast, Vec::new());
        // A chain goes on from what the use has hit, if it has hit anything.
        let mut source = found.bodies.last().copied().filter(|_| chain && step.from.is_none());
        let mut left = count;
        while left > 0 {
            if let Some(last) = source.and_then(|it| Hitbox::find(&self.scratch.hitboxes, it)) {
                (cast.from, cast.witnesses) =
                    (last.centre(), Audience::Witnesses(last.who.actor.entity));
            }
            let Some(body) = self.nearest(step, &cast, radius, [&found.bodies, &passed]) else {
                break;
            };
            let id = body.who.actor.entity;
            let hit = self.hit_on(&body, body.nearest_to(cast.from), step, &cast);
            let hit = Hit { hops: found.bodies.len().min(255) as u8, head: false, ..hit };
            if !self.admits(step, hit.context()) {
                passed.push(id);
                continue;
            }
            // The line is drawn only for those who see both of its ends.
            let stop = Stop { by: id, else_at: to_units(cast.from), else_on: None };
            self.trace(&cast, (body.centre(), hit.contact), Some(stop));
            found.bodies.push(id);
            (found.latest, found.latest_on) = (hit.contact, Some(id));
            (source, left) = (chain.then_some(id), left - 1);
            self.apply_hit(&hit, &step.outcomes);
        }
    }

    fn nearest(
        &self,
        step: &Step,
        cast: &Cast,
        radius: f32,
        except: [&[EntityId]; 2],
    ) -> Option<Hitbox> {
        let space = (!step.through_walls).then(|| self.space_of(cast));
        let (is_seen, gap) = (self.in_sight_of(cast.from, cast.by, space), |it: &Hitbox| {
            it.nearest_to(cast.from).distance(cast.from)
        });
        let near = self.scratch.hitboxes.iter().filter(|it| {
            gap(it) <= radius
                && it.is_target(step.affects, cast.by)
                && !except.iter().any(|all| all.contains(&it.who.actor.entity))
        });
        let open = near.filter(|it| is_seen(it) && self.is_exposed(it, step, cast));
        open.min_by(|a, b| gap(a).total_cmp(&gap(b))).copied()
    }
}

/// The greatest radius or length of the volumes among `steps`.
pub(crate) fn widest(steps: &[Step]) -> Option<f32> {
    let reach = |step: &Step| match &step.target {
        Target::Area { radius: it } | Target::Cone { range: it, .. } => Some(it.typical()),
        _ => None,
    };
    steps.iter().filter_map(reach).reduce(f32::max)
}

impl Contact {
    fn told(self) -> Option<(Direction, gavel_protocol::Surface)> {
        Some((Direction::of(self.normal), self.surface?))
    }
}

impl Cast {
    /// For what goes off by itself, away from its user.
    pub fn burst(
        by: Instigator,
        (cause, captures): (Cause, Captures),
        (at, direction): (Contact, Vec3),
        key: HitKey,
    ) -> Self {
        let (aiming, target, span, view_age, bloom, size) = Default::default();
        let (from, flown, contact) = (at.at, Some(0.0), Some(at));
        Self {
            by,
            cause,
            from,
            direction,
            aiming,
            target,
            key,
            span,
            view_age,
            flown,
            bloom,
            captures,
            contact,
            size,
            witnesses: Audience::Witnesses(key.source),
        }
    }

    /// The entity that it comes from.
    pub(super) fn source(&self) -> EntityId {
        self.key.source
    }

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
            && body
                .distance_along(self.from, self.direction, f32::MAX)
                .is_some_and(|along| is_on_head(self.from + self.direction * along, body))
    }

    fn origin(&self) -> Origin {
        let &Self { by, cause, from, captures, size, .. } = self;
        Origin {
            by: Some(by),
            cause,
            from: Some(from),
            surrounds: false,
            stacks: 1,
            captures,
            size,
        }
    }

    fn hit(&self, step: &Step, target: Instigator, at: Vec3) -> Hit {
        let key = Some((self.key, if step.once { self.span + MEMORY_MARGIN } else { 0 }));
        Hit {
            origin: self.origin(),
            distance: at.distance(self.from),
            key,
            ..Hit::direct(target, None, self.cause, 1)
        }
    }
}
