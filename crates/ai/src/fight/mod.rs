//! The combat AI. Its planner says what to do, and the other modules do it. They judge weapons,
//! abilities and pickups by their definitions, so it plays any game.

mod aim;
mod avoidance;
mod choices;
mod combat;
mod cover;
mod dash;
mod detour;
mod facts;
mod harm;
mod items;
mod life;
mod locomotion;
mod memory;
mod objectives;
mod patrol;
mod payload;
mod tactics;
mod targeting;
mod tasks;
mod utility;
mod weapons;

use std::sync::Arc;

use gavel_protocol::{ClassId, EntityId, EntityKind, EntityView, Life, to_metres};
use gavel_sim::defs::{Mind, Verb};
use rand::Rng;

use crate::motion::Timer;
use crate::{Decision, Intention, Senses};
use life::LifeController;
use memory::Memory;

/// Seconds between requests to respawn, and between checks of whether to make one.
const RESPAWN_RETRY: f32 = 3.0;
const RESPAWN_CHECK: f32 = 0.15;
/// How many seconds longer it stays dead near an ally who can revive.
const REVIVE_WAIT: f32 = 2.5;
/// How far it goes to help an ally, in metres.
const RESCUE_RANGE: f32 = 20.0;

#[derive(Debug)]
pub(crate) struct Fighter {
    mind: Arc<Mind>,
    memory: Memory,
    /// The last body that it had.
    body: Option<(Life, Option<EntityId>)>,
    /// None while it is dead.
    pub life: Option<LifeController>,
    next_respawn_check: Timer,
    choices: choices::Choices,
}

impl Fighter {
    pub fn new(mind: Arc<Mind>) -> Self {
        let (memory, next_respawn_check, choices) = Default::default();
        Self { mind, memory, body: None, life: None, next_respawn_check, choices }
    }

    pub fn change_mind(&mut self, mind: Arc<Mind>) {
        (self.mind, self.life) = (mind, None);
    }

    /// The game's definitions may have been renumbered by a reload.
    pub fn forget_ids(&mut self) {
        (self.memory.items, self.life) = Default::default();
    }

    pub fn intention(&self) -> Option<Intention> {
        let planner = &self.life.as_ref()?.planner;
        let goal = self.mind.goals[planner.goal()?].name.clone();
        let plan = planner.plan().map(|id| self.mind.actions[id].name.clone()).collect();
        Some(Intention { goal, plan })
    }

    pub fn wants_view(&self) -> bool {
        self.life.as_ref().map_or(self.next_respawn_check.is_due(), LifeController::wants_view)
    }

    pub fn think(&mut self, senses: &Senses, rng: &mut impl Rng) -> Decision {
        let mut decision = self.control_body(senses, rng);
        decision.intents.extend(self.choices.think(senses, rng));
        decision
    }

    fn control_body(&mut self, senses: &Senses, rng: &mut impl Rng) -> Decision {
        let (me, rate) = (senses.me, senses.rules.tick_rate());
        self.memory.now += f64::from(rate.seconds(1));
        if me.is_alive() {
            let body = Some((me.life(), me.entity()));
            if std::mem::replace(&mut self.body, body) != body {
                self.memory.begin_life(senses);
                self.life = None;
            }
            self.next_respawn_check = Timer::default();
            let life =
                self.life.get_or_insert_with(|| LifeController::new(&self.mind, senses, rng));
            return life.think(&self.mind, &mut self.memory, senses, rng);
        }
        let mut decision = Decision::default();
        if self.life.take().is_none() && self.next_respawn_check.tick() {
            let is_time = is_time_to_respawn(senses);
            let pause = if is_time { RESPAWN_RETRY } else { RESPAWN_CHECK };
            self.next_respawn_check = Timer::new(pause, rate);
            decision.intents.extend(is_time.then(|| Verb::Respawn.intent()));
        }
        decision
    }
}

fn is_time_to_respawn(senses: &Senses) -> bool {
    let is_rescuer = |it: &EntityView| {
        it.health > 0
            && is_ally(it, senses)
            && utility::class_revives(ClassId(it.def), senses.rules)
    };
    let respawn_at = senses.info.and_then(|it| it.respawn_at);
    let has_waited = |seconds| {
        let ticks = senses.rules.tick_rate().ticks(seconds);
        respawn_at.is_some_and(|at| senses.me.clock().has_reached(at.after(ticks)))
    };
    has_waited(0.0)
        && senses.may(Verb::Respawn.id())
        && (has_waited(REVIVE_WAIT) || nearest(senses, RESCUE_RANGE, is_rescuer) == [None])
}

fn find<'a>(senses: &Senses<'a>, id: EntityId) -> Option<&'a EntityView> {
    let index = senses.entities.binary_search_by_key(&id, |entity| entity.id).ok()?;
    senses.entities.get(index)
}

/// Whether it is something else of the bot's team.
fn is_ally(entity: &EntityView, senses: &Senses) -> bool {
    senses.side().is_with(gavel_sim::Allegiance::of(entity))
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
