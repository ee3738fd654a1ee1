//! One life. Every few ticks it looks, plans and gives itself orders; on the rest it only follows
//! them, which costs far less.

use std::ops::Range;

use gavel_protocol::{Buttons, EntityId, Input, Refusal};
use gavel_sim::defs::{Deed, Mind, STAMINA, Verb};
use glam::Vec3;
use rand::Rng;

use super::deeds::{Context, Ending, Orders, Task};
use super::eyes::{Eyes, Sighting};
use super::facts::{self, Concerns, Scene};
use super::hands::{Brief, Hands};
use super::legs::{Legs, Stride};
use super::memory::Memory;
use super::{harm, worth};
use crate::motion::{Timer, pacing};
use crate::plan::Agenda;
use crate::{Decision, Senses};

/// The usual time between looks, as a share of its reaction time and within these seconds.
const LOOK_SHARE: f32 = 0.55;
const LOOK_INTERVAL: Range<f32> = 0.15..0.3;
/// Each is this many times the usual, so that a crowd's looks fall on different ticks.
const STAGGER: Range<f32> = 0.7..1.3;
/// The most steps that begin in one look.
const MAX_STEPS: usize = 3;
/// The most refusals that wait to be thought about.
const MAX_REFUSALS: usize = 8;
/// It sprints at an enemy who is this many metres farther off than it likes.
const CHASE: f32 = 4.0;

#[derive(Debug, Default)]
pub(super) struct Living {
    concerns: Concerns,
    agenda: Agenda,
    task: Option<Task>,
    orders: Orders,
    /// The names of the actions that were refused since it last thought.
    refusals: Vec<String>,
    eyes: Eyes,
    hands: Hands,
    legs: Legs,
    next_look: Timer,
    liked_distance: Option<f32>,
    /// It would rather block than hurry.
    is_wary: bool,
    is_rested: bool,
    sprinting: bool,
}

impl Living {
    pub fn new(mind: &Mind, senses: &Senses, rng: &mut impl Rng) -> Self {
        let rate = senses.rules.tick_rate();
        Self {
            concerns: Concerns::of(mind),
            eyes: Eyes::new(senses.me.yaw()),
            // Not on this tick, for which it has not asked for a view.
            next_look: Timer::random(
                rate.seconds(2)..rate.seconds(2) + LOOK_INTERVAL.start,
                rate,
                rng,
            ),
            ..Self::default()
        }
    }

    pub fn agenda(&self) -> &Agenda {
        &self.agenda
    }

    pub fn wants_view(&self) -> bool {
        self.next_look.is_due()
    }

    pub fn watched(&self) -> [Option<EntityId>; 2] {
        let quarry = self.eyes.watched();
        [quarry, self.hands.watched().filter(|&id| Some(id) != quarry)]
    }

    pub fn refused(&mut self, refusal: &Refusal) {
        if self.refusals.len() < MAX_REFUSALS {
            self.refusals.push(refusal.action.clone());
        }
    }

    pub fn think(
        &mut self,
        mind: &Mind,
        memory: &mut Memory,
        senses: &Senses,
        rng: &mut impl Rng,
    ) -> Decision {
        let is_looking = self.next_look.tick();
        memory.listen(&mind.perception, senses);
        if !self.refusals.is_empty() {
            self.heed_refusals(mind, memory, senses);
        }
        if is_looking {
            self.look(mind, memory, senses, rng);
        } else if self.agenda.is_searching() {
            self.agenda.deliberate(mind, &mut { mind.budget });
            if self.agenda.step() != self.task.map(|it| it.action) && !self.agenda.is_searching() {
                self.next_look = Timer::default();
            }
        }
        let seen = self.eyes.quarry(senses);
        if seen.is_none() && self.eyes.watched().is_some() {
            self.next_look = Timer::default();
        }
        self.act(seen.filter(|_| self.orders.fights), mind, memory.now, senses, rng)
    }

    fn heed_refusals(&mut self, mind: &Mind, memory: &mut Memory, &Senses { rules, .. }: &Senses) {
        let mut refused = self.refusals.drain(..).filter_map(|name| rules.actions().id(&name));
        if let Some(task) = self.task.take_if(|task| refused.any(|id| task.asks_for(id, rules))) {
            task.abandon(memory);
            self.agenda.set_aside(task.action, mind, memory.now);
            (self.orders, self.next_look) = Default::default();
        }
    }

    fn look(&mut self, mind: &Mind, memory: &mut Memory, senses: &Senses, rng: &mut impl Rng) {
        let usual =
            (mind.skill.reaction * LOOK_SHARE).clamp(LOOK_INTERVAL.start, LOOK_INTERVAL.end);
        self.next_look = Timer::new(usual * rng.random_range(STAGGER), senses.rules.tick_rate());
        let scene = self.perceive(mind, memory, senses, rng);
        let mut cx = Context { mind, scene: &scene, memory, senses, way: self.legs.way() };
        self.orders = self.decide(&mut cx, rng).unwrap_or_default();
        self.legs.follow(self.orders.course, senses);

        self.liked_distance = scene.liked_distance;
        self.is_rested = worth::lack(STAMINA, senses) < if self.sprinting { 0.5 } else { 0.2 };
        if rng.random_bool(0.2) {
            self.is_wary = rng.random_bool(0.7);
        }
        let brief = Brief {
            mind,
            quarry: scene.enemy.or(scene.object).filter(|_| self.orders.fights),
            liked_distance: scene.liked_distance,
            patient: scene.patient.filter(|_| self.orders.helps).map(|it| it.body),
            may_dash: self.legs.have_runway(),
            chore: self.orders.chore,
            ability: self.orders.ability,
        };
        self.hands.plan(brief, senses, rng);
    }

    fn perceive<'a>(
        &mut self,
        mind: &Mind,
        memory: &mut Memory,
        senses: &Senses<'a>,
        rng: &mut impl Rng,
    ) -> Scene<'a> {
        memory.feel(senses);
        let field = self.eyes.field(&mind.perception, memory.is_under_fire(), senses);
        self.eyes.search(field, (&mind.skill, self.concerns.objects), senses, rng);
        let quarry = self.eyes.quarry(senses);
        let enemy = quarry.filter(|it| !it.mark.is_object);
        let is_investigating = self.task.is_some_and(|it| it.deed == Deed::Investigate);
        memory.update(enemy, is_investigating, &mind.perception, senses);
        memory.territory.visit(senses.me.position(), mind.leash, memory.now);
        if self.concerns.supplies {
            let bound_for = self.task.and_then(|it| it.place);
            memory.supplies.survey(field, (bound_for, memory.now), senses, rng);
        }
        Scene {
            enemy,
            object: quarry.filter(|it| it.mark.is_object),
            patient: self.concerns.allies.then(|| facts::patient(senses)).flatten(),
            liked_distance: quarry.and_then(|_| harm::liked_distance(senses)),
        }
    }

    /// Takes the step under way further, plans, and begins whatever step comes of that.
    fn decide(&mut self, cx: &mut Context, rng: &mut impl Rng) -> Option<Orders> {
        let (mind, now, mut budget) = (cx.mind, cx.memory.now, cx.mind.budget);
        self.task.take_if(|task| self.agenda.step() != Some(task.action));
        for _ in 0..=MAX_STEPS {
            let progress = self.task.as_mut().map(|task| task.pursue(cx, rng));
            let facts = facts::sense(cx.scene, mind, cx.memory, cx.senses);
            if let Some(Err(ending)) = progress
                && let Some(task) = self.task.take()
            {
                self.conclude(task, ending, facts, cx);
            }
            self.agenda.learn(facts, mind, now);
            self.agenda.deliberate(mind, &mut budget);
            if self.agenda.step() == self.task.map(|it| it.action) {
                return progress?.ok();
            }
            self.task = self.agenda.step().map(|action| Task::new(action, mind, now));
        }
        None
    }

    fn conclude(&mut self, task: Task, ending: Ending, facts: u64, cx: &mut Context) {
        let (mind, action) = (cx.mind, &cx.mind.actions[task.action]);
        let is_sensed = |unmet: u64| unmet & !mind.notes != 0;
        let is_at_fault = match ending {
            // It would only ask for the same again.
            Ending::Done => {
                self.agenda.advance(mind);
                matches!(task.deed, Deed::Use(..) | Deed::Ask { .. })
                    && is_sensed(action.gives.unmet(facts))
            }
            // A step whose ground has gone is not to blame, and the facts end it.
            Ending::Failed => !is_sensed(action.needs.unmet(facts)),
        };
        if is_at_fault {
            task.abandon(cx.memory);
            self.agenda.set_aside(task.action, mind, cx.memory.now);
        }
    }

    fn act(
        &mut self,
        quarry: Option<Sighting>,
        mind: &Mind,
        now: f64,
        senses: &Senses,
        rng: &mut impl Rng,
    ) -> Decision {
        let stride = self.legs.stride(senses, rng);
        let aim = self.hands.aim(quarry, senses);
        let rest = (self.orders.gaze, stride.heading);
        let (view, is_on_aim) = self.eyes.turn(aim, rest, &mind.skill, senses);
        let is_committed = self.legs.are_committed();
        let mut intents = self.hands.ask(is_on_aim, &self.legs, senses);
        if let Some(task) = &mut self.task
            && intents.iter().any(|it| task.is_answered_by(it))
        {
            task.acted = Some(now);
        }
        intents.extend(stride.intent);
        let is_threatened =
            self.is_wary && !is_committed && quarry.is_some_and(|it| !it.mark.is_object);
        let held =
            self.hands.hold(is_on_aim && quarry.is_some(), is_threatened, &self.legs, senses);
        Decision { input: self.travel(view.holding(held), stride, quarry, senses), intents }
    }

    /// Asks only for the movement that the gates allow.
    fn travel(
        &mut self,
        mut input: Input,
        stride: Stride,
        quarry: Option<Sighting>,
        senses: &Senses,
    ) -> Input {
        let may = |verb: Verb| senses.may(verb.id());
        let crouch = stride.crouch && may(Verb::Crouch);
        let heading = Some(stride.heading).filter(|&it| it != Vec3::ZERO && may(Verb::Walk));
        let is_far =
            quarry.zip(self.liked_distance).is_none_or(|(it, at)| it.distance > at + CHASE);
        let is_free = !crouch && input.buttons == Buttons::NONE && !self.hands.are_busy();
        let would_sprint = stride.may_sprint && heading.is_some() && self.is_rested;
        self.sprinting = would_sprint && is_far && is_free && may(Verb::Sprint);

        input.buttons.set(Buttons::CROUCH, crouch);
        input.buttons.set(Buttons::SPRINT, self.sprinting);
        input.buttons.set(Buttons::JUMP, stride.jump && may(Verb::Jump));
        heading.map_or(input, |heading| pacing(input, heading, stride.pace))
    }
}
