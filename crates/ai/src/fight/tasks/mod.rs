//! Runs one step of a plan, by giving orders to targeting, locomotion and combat.

mod abilities;
mod objective;
mod travel;

use gavel_protocol::{ActionId, EntityId, Intent, to_metres};
use gavel_sim::Rules;
use gavel_sim::defs::{Deed, Mind, Verb};
use glam::Vec3;
use rand::Rng;

use super::facts::Observation;
use super::items::Want;
use super::locomotion::MoveGoal;
use super::memory::Memory;
use super::tactics::AbilityUse;
use super::targeting::Sighting;
use super::{find, weapons};
use crate::{Senses, nav::Status};

/// It stays this near an object, so as not to lose sight of it and to be there for the loot.
const OBJECT_DISTANCE: f32 = 5.0;

/// What to do until the next update.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Orders {
    pub move_goal: MoveGoal,
    /// The way to look, if it has nothing to aim at.
    pub gaze: Option<Vec3>,
    /// It attacks what it has in its sights.
    pub fights: bool,
    pub helps: bool,
    pub side_intent: Option<Intent>,
    pub ability: Option<AbilityUse>,
}

impl Orders {
    fn go(move_goal: MoveGoal) -> Self {
        Self { move_goal, ..Self::default() }
    }
}

/// How a step ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TaskResult {
    Done,
    Failed,
}

type Progress = Result<Orders, TaskResult>;

/// All that a step works with.
pub(super) struct Context<'a, 'b> {
    pub mind: &'b Mind,
    pub observed: &'b Observation<'a>,
    pub memory: &'b mut Memory,
    pub senses: &'b Senses<'a>,
    /// The progress towards the last movement goal, if there is a mesh to tell by.
    pub status: Option<Status>,
}

/// A step under way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub action: usize,
    pub deed: Deed,
    /// The index of the known item that it is going for.
    pub place: Option<usize>,
    /// When it asked for what the step is about, or got to where that is.
    pub acted: Option<f64>,
    deadline: f64,
    /// Where it is going, and by when it should be there.
    trip: Option<(Vec3, f64)>,
    target: Option<EntityId>,
    objective: Option<gavel_protocol::WidgetId>,
}

impl Task {
    pub fn new(action: usize, mind: &Mind, now: f64) -> Self {
        let (deed, deadline) = (mind.actions[action].deed, mind.actions[action].timeout);
        let deadline = now + f64::from(deadline);
        Self {
            action,
            deed,
            place: None,
            acted: None,
            deadline,
            trip: None,
            target: None,
            objective: None,
        }
    }

    /// Whether `action` is the very thing that this step asks the game for.
    pub fn asks_for(&self, action: ActionId, rules: &Rules) -> bool {
        let is = |verb: Verb| action == verb.id();
        match self.deed {
            Deed::Attack | Deed::Break => is(Verb::Fire),
            Deed::Reload => is(Verb::Reload),
            Deed::FetchWeapon | Deed::FetchHealth | Deed::FetchItem => is(Verb::PickUp),
            Deed::HealAlly => is(Verb::UseAbility),
            Deed::Use(id, _) => is(Verb::UseAbility) || action == rules.abilities()[id].gate,
            Deed::Ask { action: asked, .. } => action == asked,
            Deed::Wait => false,
            Deed::Objective => [Verb::Walk, Verb::UseMarker, Verb::StartDialogue, Verb::UsePuzzle]
                .into_iter()
                .any(is),
            _ => is(Verb::Walk),
        }
    }

    /// Whether asking for `intent` is all that this step has to do.
    pub fn is_answered_by(&self, intent: &Intent) -> bool {
        let asked = (intent.action, intent.subject);
        match self.deed {
            Deed::Use(ability, _) => asked == (Verb::UseAbility.id(), ability.0),
            Deed::Ask { action, subject, .. } => asked == (action, subject),
            _ => false,
        }
    }

    pub fn pursue(&mut self, cx: &mut Context, rng: &mut impl Rng) -> Progress {
        if cx.memory.now >= self.deadline {
            let is_done = self.deed == Deed::Wait;
            return Err(if is_done { TaskResult::Done } else { TaskResult::Failed });
        }
        let mut orders = match self.deed {
            Deed::Patrol => self.patrol(cx, rng)?,
            Deed::Investigate => self.investigate(cx)?,
            Deed::Chase => self.chase(cx)?,
            Deed::Attack => self.attack(cx.observed.enemy, cx)?,
            Deed::Break => self.attack(cx.observed.object, cx)?,
            Deed::Reload => reload(cx)?,
            Deed::FetchWeapon => self.fetch(Want::Weapon, cx)?,
            Deed::FetchHealth => self.fetch(Want::Health, cx)?,
            Deed::FetchItem => self.fetch(Want::Anything, cx)?,
            Deed::TakeCover => self.take_cover(cx, rng)?,
            Deed::Flee => self.flee(cx, rng)?,
            Deed::HealAlly => self.heal_ally(cx)?,
            Deed::Return => self.travel(cx.memory.patrol.post, 1.0, cx)?,
            Deed::Use(ability, whom) => self.use_ability(ability, whom, cx)?,
            Deed::Ask { action, subject, prop, target } => {
                self.ask(Intent::new(action).with_subject(subject), prop, target, cx)?
            }
            Deed::Objective => self.play_objective(cx, rng)?,
            Deed::Wait => Orders::default(),
        };
        orders.fights = self.deed == Deed::Break
            || cx.mind.actions[self.action].fights && cx.observed.enemy.is_some();
        Ok(orders)
    }

    /// Forgets the target of a step that failed, so that the next try picks another.
    pub fn abandon(&self, memory: &mut Memory) {
        match (self.deed, self.place, self.trip) {
            (_, Some(place), _) => memory.items.ignore(place, memory.now),
            (Deed::Patrol, _, Some((to, _))) => memory.patrol.mark_visited(to, memory.now),
            (Deed::Investigate, ..) => memory.noise = None,
            (Deed::Chase, ..) => memory.enemy = None,
            _ => {}
        }
    }

    fn attack(&mut self, opponent: Option<Sighting>, cx: &Context) -> Progress {
        let is_dead =
            |id| find(cx.senses, id).map_or(self.deed == Deed::Break, |it| it.health == 0);
        if self.target.is_some_and(is_dead) {
            return Err(TaskResult::Done);
        }
        let opponent = opponent.ok_or(TaskResult::Failed)?;
        if self.target.replace(opponent.body.id) != Some(opponent.body.id) {
            self.deadline = cx.memory.now + f64::from(cx.mind.actions[self.action].timeout);
        }
        Ok(Orders::go(duel(opponent, cx)))
    }

    fn heal_ally(&mut self, cx: &Context) -> Progress {
        let Some(heal_target) = cx.observed.heal_target else {
            return Err(if self.target.is_some() { TaskResult::Done } else { TaskResult::Failed });
        };
        self.target = Some(heal_target.body.id);
        let move_goal = match cx.observed.enemy {
            Some(enemy) if heal_target.is_in_reach => duel(enemy, cx),
            _ => self.head_for(to_metres(heal_target.body.position), 1.0, cx)?.unwrap_or_default(),
        };
        Ok(Orders { helps: true, ..Orders::go(move_goal) })
    }
}

/// It keeps moving as it was.
fn reload(cx: &Context) -> Progress {
    if weapons::is_loaded(cx.senses) && !weapons::is_low(cx.senses) {
        return Err(TaskResult::Done);
    }
    let move_goal = cx.observed.enemy.map_or(MoveGoal::AsBefore, |enemy| duel(enemy, cx));
    let distance = cx.observed.enemy.map(|it| it.distance);
    let reload = || weapons::is_low(cx.senses).then(|| Verb::Reload.intent());
    let side_intent = weapons::manage(distance, cx.senses).or_else(reload);
    Ok(Orders { side_intent, ..Orders::go(move_goal) })
}

fn duel(opponent: Sighting, cx: &Context) -> MoveGoal {
    let liked = cx.observed.preferred_range.unwrap_or(opponent.distance);
    let liked = if opponent.contact.is_object { liked.min(OBJECT_DISTANCE) } else { liked };
    MoveGoal::Around { centre: to_metres(opponent.body.position), radius: liked }
}
