//! The AI of one life. Every few ticks it perceives, plans and gives orders. On the other ticks it
//! only follows them, which costs far less.

use std::ops::Range;

use gavel_protocol::{Buttons, EntityId, Input, Refusal};
use gavel_sim::Rules;
use gavel_sim::defs::{Deed, Mind, STAMINA, Verb};
use glam::Vec3;
use rand::Rng;

use super::combat::Combat;
use super::facts::{self, FactsUsed, Observation};
use super::locomotion::Locomotion;
use super::memory::Memory;
use super::tactics::Engagement;
use super::targeting::{Sighting, Targeting};
use super::tasks::{Context, Orders, Task, TaskResult};
use super::{harm, utility};
use crate::motion::{Timer, pacing};
use crate::nav::Steering;
use crate::plan::Planner;
use crate::{Decision, Senses};

/// The usual time between perception updates, as a share of its reaction time and within these
/// seconds.
const UPDATE_SHARE: f32 = 0.55;
const UPDATE_INTERVAL: Range<f32> = 0.15..0.3;
/// Each is this many times the usual, so that a crowd's updates fall on different ticks.
const STAGGER: Range<f32> = 0.7..1.3;
/// The most steps that begin in one update.
const MAX_STEPS: usize = 3;
/// The most refusals that wait to be thought about.
const MAX_REFUSALS: usize = 8;
/// It sprints at an enemy who is this many metres farther off than it likes.
const CHASE: f32 = 4.0;

#[derive(Debug, Default)]
pub(crate) struct LifeController {
    facts_used: FactsUsed,
    pub planner: Planner,
    task: Option<Task>,
    orders: Orders,
    /// The names of the actions that were refused since it last thought.
    refusals: Vec<String>,
    targeting: Targeting,
    combat: Combat,
    locomotion: Locomotion,
    next_update: Timer,
    preferred_range: Option<f32>,
    /// It would rather block than hurry.
    is_wary: bool,
    is_rested: bool,
    sprinting: bool,
}

impl LifeController {
    pub(super) fn new(mind: &Mind, senses: &Senses, rng: &mut impl Rng) -> Self {
        let rate = senses.rules.tick_rate();
        // Not on this tick, for which it has not asked for a view.
        let soonest = rate.seconds(2);
        Self {
            facts_used: FactsUsed::of(mind),
            targeting: Targeting::new(senses.me.yaw()),
            next_update: Timer::random(soonest..soonest + UPDATE_INTERVAL.start, rate, rng),
            ..Self::default()
        }
    }

    pub fn wants_view(&self) -> bool {
        self.next_update.is_due()
    }

    pub fn watched(&self) -> [Option<EntityId>; 2] {
        let opponent = self.targeting.watched();
        [opponent, self.combat.watched().filter(|&id| Some(id) != opponent)]
    }

    pub fn refused(&mut self, refusal: &Refusal) {
        if self.refusals.len() < MAX_REFUSALS {
            self.refusals.push(refusal.action.clone());
        }
    }

    pub(super) fn think(
        &mut self,
        mind: &Mind,
        memory: &mut Memory,
        senses: &Senses,
        rng: &mut impl Rng,
    ) -> Decision {
        let is_updating = self.next_update.tick();
        memory.listen(&mind.perception, senses);
        if !self.refusals.is_empty() {
            self.handle_refusals(mind, memory, senses.rules);
        }
        if is_updating {
            self.update(mind, memory, senses, rng);
        } else if self.planner.is_searching() {
            self.planner.replan(mind, &mut { mind.budget });
            if self.planner.step() != self.task.map(|it| it.action) && !self.planner.is_searching()
            {
                self.next_update = Timer::default();
            }
        }
        let seen = self.targeting.opponent(senses);
        if seen.is_none() && self.targeting.watched().is_some() {
            self.next_update = Timer::default();
        }
        self.act(seen.filter(|_| self.orders.fights), mind, memory.now, senses, rng)
    }

    fn handle_refusals(&mut self, mind: &Mind, memory: &mut Memory, rules: &Rules) {
        let mut refused = self.refusals.drain(..).filter_map(|name| rules.actions().id(&name));
        if let Some(task) = self.task.take_if(|task| refused.any(|id| task.asks_for(id, rules))) {
            task.abandon(memory);
            self.planner.set_aside(task.action, mind, memory.now);
            (self.orders, self.next_update) = Default::default();
        }
    }

    fn update(&mut self, mind: &Mind, memory: &mut Memory, senses: &Senses, rng: &mut impl Rng) {
        let usual =
            (mind.skill.reaction * UPDATE_SHARE).clamp(UPDATE_INTERVAL.start, UPDATE_INTERVAL.end);
        self.next_update = Timer::new(usual * rng.random_range(STAGGER), senses.rules.tick_rate());
        let observed = self.perceive(mind, memory, senses, rng);
        let mut cx =
            Context { mind, observed: &observed, memory, senses, status: self.locomotion.status };
        self.orders = self.decide(&mut cx, rng).unwrap_or_default();
        self.locomotion.follow(self.orders.move_goal, senses);

        self.preferred_range = observed.preferred_range;
        self.is_rested = utility::lack(STAMINA, senses) < if self.sprinting { 0.5 } else { 0.2 };
        if rng.random_bool(0.2) {
            self.is_wary = rng.random_bool(0.7);
        }
        let engagement = Engagement {
            mind,
            opponent: observed.enemy.or(observed.object).filter(|_| self.orders.fights),
            preferred_range: observed.preferred_range,
            heal_target: observed.heal_target.filter(|_| self.orders.helps).map(|it| it.body),
            may_dash: self.locomotion.can_sprint,
        };
        self.combat.plan(engagement, &self.orders, senses, rng);
    }

    fn perceive<'a>(
        &mut self,
        mind: &Mind,
        memory: &mut Memory,
        senses: &Senses<'a>,
        rng: &mut impl Rng,
    ) -> Observation<'a> {
        memory.notice_damage(senses);
        let view_cone = self.targeting.view_cone(&mind.perception, memory.is_under_fire(), senses);
        self.targeting.search(view_cone, (&mind.skill, self.facts_used.objects), senses, rng);
        let opponent = self.targeting.opponent(senses);
        let enemy = opponent.filter(|it| !it.contact.is_object);
        let is_investigating = self.task.is_some_and(|it| it.deed == Deed::Investigate);
        memory.update(enemy, is_investigating, &mind.perception, senses);
        // A pet's post is wherever its owner is.
        let owner = senses
            .me
            .owner()
            .and_then(|owner| senses.entities.iter().find(|it| it.player == Some(owner)));
        owner
            .into_iter()
            .for_each(|it| memory.patrol.post = gavel_protocol::to_metres(it.position));
        memory.patrol.visit(senses.me.position(), mind.leash, memory.now);
        if self.facts_used.items {
            let bound_for = self.task.and_then(|it| it.place);
            memory.items.update(view_cone, (bound_for, memory.now), senses, rng);
        }
        Observation {
            enemy,
            object: opponent.filter(|it| it.contact.is_object),
            heal_target: self.facts_used.allies.then(|| facts::heal_target(senses)).flatten(),
            preferred_range: opponent.and_then(|_| harm::preferred_range(senses)),
            objective: super::objectives::choose(
                senses,
                self.task.is_some_and(|it| it.deed == Deed::Objective),
            ),
        }
    }

    /// Takes the step under way further, plans, and begins whatever step comes of that.
    fn decide(&mut self, cx: &mut Context, rng: &mut impl Rng) -> Option<Orders> {
        let (mind, now, mut budget) = (cx.mind, cx.memory.now, cx.mind.budget);
        self.task.take_if(|task| self.planner.step() != Some(task.action));
        for _ in 0..=MAX_STEPS {
            let progress = self.task.as_mut().map(|task| task.pursue(cx, rng));
            let facts = facts::sense(cx.observed, mind, cx.memory, cx.senses);
            if let Some(Err(result)) = progress
                && let Some(task) = self.task.take()
            {
                self.finish_task(task, result, facts, cx);
            }
            self.planner.set_facts(facts, mind, now);
            self.planner.replan(mind, &mut budget);
            if self.planner.step() == self.task.map(|it| it.action) {
                return progress?.ok();
            }
            self.task = self.planner.step().map(|action| Task::new(action, mind, now));
        }
        None
    }

    fn finish_task(&mut self, task: Task, result: TaskResult, facts: u128, cx: &mut Context) {
        let (mind, action) = (cx.mind, &cx.mind.actions[task.action]);
        let is_sensed = |unmet: u128| unmet & !mind.notes != 0;
        let is_at_fault = match result {
            // It would only ask for the same again.
            TaskResult::Done => {
                self.planner.advance(mind);
                matches!(task.deed, Deed::Use(..) | Deed::Ask { .. })
                    && is_sensed(action.gives.unmet(facts))
            }
            // A step whose preconditions no longer hold is not at fault, and the facts end it.
            TaskResult::Failed => !is_sensed(action.needs.unmet(facts)),
        };
        if is_at_fault {
            task.abandon(cx.memory);
            self.planner.set_aside(task.action, mind, cx.memory.now);
        }
    }

    fn act(
        &mut self,
        opponent: Option<Sighting>,
        mind: &Mind,
        now: f64,
        senses: &Senses,
        rng: &mut impl Rng,
    ) -> Decision {
        let (movement, may_sprint) = self.locomotion.movement(senses, rng);
        let aim = self.combat.aim(opponent, senses);
        let rest = (self.orders.gaze, movement.heading);
        let (view, is_on_aim) = self.targeting.turn(aim, rest, &mind.skill, senses);
        let is_committed = self.locomotion.is_on_link();
        let mut intents = self.combat.ask(is_on_aim, &self.locomotion, senses);
        if let Some(task) = &mut self.task
            && intents.iter().any(|it| task.is_answered_by(it))
        {
            task.acted = Some(now);
        }
        intents.extend(movement.intent);
        let is_threatened =
            self.is_wary && !is_committed && opponent.is_some_and(|it| !it.contact.is_object);
        let is_on_aim = is_on_aim && opponent.is_some();
        let held = self.combat.hold(is_on_aim, is_threatened, &self.locomotion, senses);
        let is_far =
            opponent.zip(self.preferred_range).is_none_or(|(it, at)| it.distance > at + CHASE);
        let input = self.travel(view.holding(held), movement, may_sprint && is_far, senses);
        Decision { input, intents }
    }

    /// Asks only for the movement that the gates allow.
    fn travel(&mut self, mut input: Input, way: Steering, hurries: bool, senses: &Senses) -> Input {
        let may = |verb: Verb| senses.may(verb.id());
        let crouch = way.crouch && may(Verb::Crouch);
        let heading = Some(way.heading).filter(|&it| it != Vec3::ZERO && may(Verb::Walk));
        let is_free = !crouch && input.buttons == Buttons::NONE && !self.combat.is_busy();
        let would_sprint = hurries && heading.is_some() && self.is_rested;
        self.sprinting = would_sprint && is_free && may(Verb::Sprint);

        input.buttons.set(Buttons::CROUCH, crouch);
        input.buttons.set(Buttons::SPRINT, self.sprinting);
        input.buttons.set(Buttons::JUMP, way.jump && may(Verb::Jump));
        heading.map_or(input, |heading| pacing(input, heading, way.pace))
    }
}
