//! A bot that plays to win. It judges weapons, abilities and pickups by their definitions, so it
//! plays any game.

mod errand;
mod eyes;
mod gates;
mod hands;
mod legs;
mod worth;

use gavel_protocol::{Angle, Buttons, EntityId, EntityView, Input, Life};
use gavel_sim::defs::{STAMINA, Verb};
use glam::Vec3;
use rand::Rng;

use crate::motion::{Timer, turned, walking};
use crate::{Decision, Senses};
use errand::Errands;
use eyes::{Eyes, Quarry};
use gates::Gates;
use hands::Hands;
use legs::Legs;

/// Seconds between plans. Looking around and probing the level is most of a bot's cost.
const PLAN_INTERVAL: std::ops::Range<f32> = 0.12..0.2;
/// A client is not told how long the dead must wait, so it asks after this many seconds.
const RESPAWN_PATIENCE: f32 = 3.2;
/// The distance that it likes to fight at, if its weapon reaches well beyond.
const DUEL_DISTANCE: f32 = 9.0;

#[derive(Debug, Default)]
pub(crate) struct Fighter {
    gates: Gates,
    living: Option<Living>,
    next_respawn_request: Timer,
}

impl Fighter {
    pub fn think(&mut self, senses: &Senses, rng: &mut impl Rng) -> Decision {
        let patience = Timer::new(RESPAWN_PATIENCE, senses.rules.tick_rate());
        if senses.me.is_alive() {
            self.next_respawn_request = patience;
            self.living.take_if(|living| living.life != senses.me.life());
            let living = self.living.get_or_insert_with(|| Living::new(senses));
            return living.think(senses, &mut self.gates, rng);
        }
        let mut decision = Decision::default();
        if self.next_respawn_request.tick() && self.gates.permit(Verb::Respawn.id(), senses) {
            self.next_respawn_request = patience;
            decision.intents.push(Verb::Respawn.intent());
        }
        decision
    }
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
    circling_left: bool,
    next_sidestep: Timer,
    sprinting: bool,
}

impl Living {
    fn new(senses: &Senses) -> Self {
        Self { life: senses.me.life(), eyes: Eyes::new(senses.me.yaw()), ..Self::default() }
    }

    fn think(&mut self, senses: &Senses, gates: &mut Gates, rng: &mut impl Rng) -> Decision {
        let rate = senses.rules.tick_rate();
        if self.next_sidestep.tick() {
            self.circling_left = rng.random();
            self.next_sidestep = Timer::random(0.4..1.4, rate, rng);
        }
        self.errands.tick();
        if self.next_plan.tick() {
            self.next_plan = Timer::random(PLAN_INTERVAL, rate, rng);
            self.eyes.search(senses, rng);
            let course = self.course(senses, rng);
            self.legs.steer(course, senses);
        }
        self.legs.watch_progress(senses, rng);

        let (view, quarry) = self.eyes.track(senses, self.legs.heading());
        let (trigger, intent) = self.hands.work(senses, quarry, gates);
        let mut input = self.travel(view, quarry, senses, gates);
        input.buttons.set(Buttons::FIRE, trigger);
        Decision { input, intents: intent.into_iter().collect() }
    }

    /// Where it would go if nothing were in the way.
    fn course(&mut self, senses: &Senses, rng: &mut impl Rng) -> Angle {
        let enemy = self.eyes.quarry(senses).filter(|_| worth::is_armed(senses));
        let errand = self.errands.choose(senses, enemy.is_some(), rng);
        let toward = |point: Vec3| Angle::facing(point - senses.me.position()).0;
        let Some(enemy) = enemy.filter(|_| !errand.is_urgent) else { return toward(errand.to) };

        let liked = DUEL_DISTANCE.min(worth::weapon_reach(senses) * 0.6);
        // Straight at a far enemy, around one at the right distance, and back from a near one.
        let sidestep = (2.4 - enemy.distance / liked).clamp(0.3, 2.0);
        turned(toward(enemy.point), if self.circling_left { sidestep } else { -sidestep })
    }

    /// Asks only for the movement that the gates allow.
    fn travel(
        &mut self,
        view: Input,
        quarry: Option<Quarry>,
        senses: &Senses,
        gates: &mut Gates,
    ) -> Input {
        let mut may = |verb: Verb| gates.permit(verb.id(), senses);
        if !may(Verb::Walk) {
            return view;
        }
        let crouch = self.legs.wants_to_crouch() && may(Verb::Crouch);
        let rested = worth::lack(STAMINA, senses) < if self.sprinting { 0.7 } else { 0.2 };
        let at_leisure = quarry.is_none() && !crouch && !self.hands.are_busy();
        self.sprinting = rested && at_leisure && may(Verb::Sprint);

        let mut input = walking(view, self.legs.heading());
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
