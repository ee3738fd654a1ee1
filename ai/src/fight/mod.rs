//! A bot that plays to win. It judges weapons, abilities and pickups by their definitions, so it
//! plays any game.

mod aim;
mod arms;
mod errand;
mod eyes;
mod hands;
mod harm;
mod legs;
mod payload;
mod tactics;
mod worth;

use gavel_protocol::{
    Angle, Buttons, ClassId, EntityId, EntityKind, EntityView, Input, Life, to_metres,
};
use gavel_sim::defs::{STAMINA, Verb};
use glam::Vec3;
use rand::Rng;

use crate::motion::{Timer, turned, walking};
use crate::{Decision, Senses};
use errand::{Errands, RESCUE_RANGE};
use eyes::{Eyes, Sighting};
use hands::Hands;
use legs::Legs;

/// Seconds between plans. Looking around and probing the level is most of a bot's cost.
const PLAN_INTERVAL: std::ops::Range<f32> = 0.12..0.2;
/// Seconds between requests to respawn.
const RESPAWN_RETRY: f32 = 3.0;
/// How many seconds longer it stays dead near an ally who can revive.
const HOPE: f32 = 2.5;
/// It sprints at an enemy who is this many metres farther off than it likes.
const CHASE: f32 = 4.0;

#[derive(Debug, Default)]
pub(crate) struct Fighter {
    living: Option<Living>,
    next_respawn_request: Timer,
}

impl Fighter {
    pub fn think(&mut self, senses: &Senses, rng: &mut impl Rng) -> Decision {
        if senses.me.is_alive() {
            self.next_respawn_request = Timer::default();
            self.living.take_if(|living| living.life != senses.me.life());
            return self.living.get_or_insert_with(|| Living::new(senses)).think(senses, rng);
        }
        let mut decision = Decision::default();
        if self.next_respawn_request.tick() && is_time_to_respawn(senses) {
            self.next_respawn_request = Timer::new(RESPAWN_RETRY, senses.rules.tick_rate());
            decision.intents.push(Verb::Respawn.intent());
        }
        decision
    }
}

fn is_time_to_respawn(senses: &Senses) -> bool {
    let is_rescuer = |it: &EntityView| {
        it.health > 0 && is_ally(it, senses) && worth::class_revives(ClassId(it.def), senses.rules)
    };
    let has_waited = |seconds| {
        let ticks = senses.rules.tick_rate().ticks(seconds);
        senses.info.respawn_at.is_some_and(|at| senses.me.clock().has_reached(at.after(ticks)))
    };
    has_waited(0.0)
        && senses.may(Verb::Respawn.id())
        && (has_waited(HOPE) || nearest(senses, RESCUE_RANGE, is_rescuer) == [None])
}

/// What it has in mind during one life.
#[derive(Debug, Default)]
struct Living {
    life: Life,
    eyes: Eyes,
    hands: Hands,
    legs: Legs,
    errands: Errands,
    next_plan: Timer,
    /// The distance to fight at; none while it is unarmed.
    liked_distance: Option<f32>,
    circling_left: bool,
    /// It would rather block than hurry.
    is_wary: bool,
    next_sidestep: Timer,
    sprinting: bool,
}

impl Living {
    fn new(senses: &Senses) -> Self {
        Self { life: senses.me.life(), eyes: Eyes::new(senses.me.yaw()), ..Self::default() }
    }

    fn think(&mut self, senses: &Senses, rng: &mut impl Rng) -> Decision {
        if self.next_sidestep.tick() {
            (self.circling_left, self.is_wary) = (rng.random(), rng.random_bool(0.7));
            self.next_sidestep = Timer::random(0.4..1.4, senses.rules.tick_rate(), rng);
        }
        self.errands.tick();
        if self.next_plan.tick() {
            self.plan(senses, rng);
        }
        self.legs.watch_progress(senses, rng);

        let quarry = self.eyes.quarry(senses);
        let aim = self.hands.aim(quarry, senses);
        let (view, is_on_aim) = self.eyes.turn(aim, self.legs.heading(), senses);
        let intents = self.hands.ask(is_on_aim, senses);
        let is_threatened = self.is_wary && quarry.is_some_and(|it| !it.mark.is_object);
        let held = self.hands.hold(is_on_aim && quarry.is_some(), is_threatened, senses);
        Decision { input: self.travel(view.holding(held), quarry, senses), intents }
    }

    fn plan(&mut self, senses: &Senses, rng: &mut impl Rng) {
        self.next_plan = Timer::random(PLAN_INTERVAL, senses.rules.tick_rate(), rng);
        self.eyes.search(senses, rng);
        let quarry = self.eyes.quarry(senses);
        self.liked_distance = quarry.and_then(|_| harm::liked_distance(senses));
        let course = self.course(quarry, senses, rng);
        self.legs.steer(course, senses);
        self.hands.plan(quarry, (self.liked_distance, self.errands.reach_out(senses)), senses, rng);
    }

    /// Where it would go if nothing were in the way.
    fn course(&mut self, quarry: Option<Sighting>, senses: &Senses, rng: &mut impl Rng) -> Angle {
        let duel = quarry.zip(self.liked_distance);
        let errand = self.errands.choose(senses, duel.is_some(), rng);
        let toward = |point: Vec3| Angle::facing(point - senses.me.position()).0;
        let Some((enemy, liked)) = duel.filter(|_| !errand.is_urgent) else {
            return toward(errand.to);
        };
        // It stays near an object, so as not to lose sight of it and to be there for the loot.
        let liked = if enemy.mark.is_object { liked.min(5.0) } else { liked };
        // Straight at a far enemy, around one at the right distance, and back from a near one.
        let sidestep = (2.4 - enemy.distance / liked).clamp(0.2, 2.0);
        let sidestep = if self.circling_left { sidestep } else { -sidestep };
        turned(toward(to_metres(enemy.body.position)), sidestep)
    }

    /// Asks only for the movement that the gates allow.
    fn travel(&mut self, input: Input, quarry: Option<Sighting>, senses: &Senses) -> Input {
        let may = |verb: Verb| senses.may(verb.id());
        if !may(Verb::Walk) {
            return input;
        }
        let crouch = self.legs.wants_to_crouch() && may(Verb::Crouch);
        let rested = worth::lack(STAMINA, senses) < if self.sprinting { 0.5 } else { 0.2 };
        let is_far =
            quarry.zip(self.liked_distance).is_none_or(|(it, at)| it.distance > at + CHASE);
        let is_free = !crouch && input.buttons == Buttons::NONE && !self.hands.are_busy();
        self.sprinting = rested && is_far && is_free && may(Verb::Sprint);

        let mut input = walking(input, self.legs.heading());
        input.buttons.set(Buttons::CROUCH, crouch);
        input.buttons.set(Buttons::SPRINT, self.sprinting);
        input.buttons.set(Buttons::JUMP, self.legs.take_jump() && may(Verb::Jump));
        input
    }
}

fn find<'a>(senses: &Senses<'a>, id: EntityId) -> Option<&'a EntityView> {
    let index = senses.entities.binary_search_by_key(&id, |entity| entity.id).ok()?;
    senses.entities.get(index)
}

/// Whether it is something else of the bot's team.
fn is_ally(entity: &EntityView, senses: &Senses) -> bool {
    entity.team.is_some()
        && entity.team == senses.me.team()
        && Some(entity.id) != senses.me.entity()
}

fn is_enemy(entity: &EntityView, senses: &Senses) -> bool {
    entity.kind == EntityKind::Character
        && entity.health > 0
        && Some(entity.id) != senses.me.entity()
        && !is_ally(entity, senses)
}

/// The nearest of the `wanted` that are `within` so many metres, nearest first.
fn nearest<'a, const N: usize>(
    senses: &Senses<'a>,
    within: f32,
    wanted: impl Fn(&EntityView) -> bool,
) -> [Option<&'a EntityView>; N] {
    let mut nearest = [(within * within, None); N];
    for entity in senses.entities.iter().filter(|entity| wanted(entity)) {
        let distance = to_metres(entity.position).distance_squared(senses.me.position());
        if let Some(place) = nearest.iter().position(|&(other, _)| distance < other) {
            nearest[place..].rotate_right(1);
            nearest[place] = (distance, Some(entity));
        }
    }
    nearest.map(|(_, entity)| entity)
}
