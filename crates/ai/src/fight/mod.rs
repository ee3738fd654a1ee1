//! A character with a mind. Its planner says what to do, and its skills do it: they judge
//! weapons, abilities and pickups by their definitions, so it plays any game.

mod aim;
mod arms;
mod dash;
mod deeds;
mod eyes;
mod facts;
mod feel;
mod hands;
mod harm;
mod legs;
mod living;
mod memory;
mod payload;
mod refuge;
mod supplies;
mod tactics;
mod territory;
mod worth;

use std::sync::Arc;

use gavel_protocol::{ClassId, EntityId, EntityKind, EntityView, Life, Refusal, to_metres};
use gavel_sim::defs::{Mind, Verb};
use rand::Rng;

use crate::motion::Timer;
use crate::{Decision, Intention, Senses};
use living::Living;
use memory::Memory;

/// Seconds between requests to respawn, and between thoughts of making one.
const RESPAWN_RETRY: f32 = 3.0;
const RESPAWN_THOUGHT: f32 = 0.15;
/// How many seconds longer it stays dead near an ally who can revive.
const HOPE: f32 = 2.5;
/// How far it goes to help an ally, in metres.
const RESCUE_RANGE: f32 = 20.0;

#[derive(Debug)]
pub(crate) struct Fighter {
    mind: Arc<Mind>,
    memory: Memory,
    /// The last body that it had.
    body: Option<(Life, Option<EntityId>)>,
    living: Option<Living>,
    next_respawn_thought: Timer,
}

impl Fighter {
    pub fn new(mind: Arc<Mind>) -> Self {
        let (memory, next_respawn_thought) = Default::default();
        Self { mind, memory, body: None, living: None, next_respawn_thought }
    }

    pub fn change_mind(&mut self, mind: Arc<Mind>) {
        (self.mind, self.living) = (mind, None);
    }

    /// The game's definitions may have been numbered anew.
    pub fn forget_ids(&mut self) {
        (self.memory.supplies, self.living) = Default::default();
    }

    pub fn intention(&self) -> Option<Intention> {
        let agenda = self.living.as_ref()?.agenda();
        let goal = self.mind.goals[agenda.goal()?].name.clone();
        let plan = agenda.plan().map(|id| self.mind.actions[id].name.clone()).collect();
        Some(Intention { goal, plan })
    }

    pub fn wants_view(&self) -> bool {
        self.living.as_ref().map_or(self.next_respawn_thought.is_due(), Living::wants_view)
    }

    pub fn watched(&self) -> [Option<EntityId>; 2] {
        self.living.as_ref().map_or([None; 2], Living::watched)
    }

    pub fn refused(&mut self, refusal: &Refusal) {
        if let Some(living) = &mut self.living {
            living.refused(refusal);
        }
    }

    pub fn think(&mut self, senses: &Senses, rng: &mut impl Rng) -> Decision {
        let (me, rate) = (senses.me, senses.rules.tick_rate());
        self.memory.now += f64::from(rate.seconds(1));
        if me.is_alive() {
            let body = Some((me.life(), me.entity()));
            if std::mem::replace(&mut self.body, body) != body {
                self.memory.begin_life(senses);
                self.living = None;
            }
            self.next_respawn_thought = Timer::default();
            let living = self.living.get_or_insert_with(|| Living::new(&self.mind, senses, rng));
            return living.think(&self.mind, &mut self.memory, senses, rng);
        }
        let mut decision = Decision::default();
        if self.living.take().is_none() && self.next_respawn_thought.tick() {
            let is_time = is_time_to_respawn(senses);
            let pause = if is_time { RESPAWN_RETRY } else { RESPAWN_THOUGHT };
            self.next_respawn_thought = Timer::new(pause, rate);
            decision.intents.extend(is_time.then(|| Verb::Respawn.intent()));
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
        senses
            .info
            .and_then(|it| it.respawn_at)
            .is_some_and(|at| senses.me.clock().has_reached(at.after(ticks)))
    };
    has_waited(0.0)
        && senses.may(Verb::Respawn.id())
        && (has_waited(HOPE) || nearest(senses, RESCUE_RANGE, is_rescuer) == [None])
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
