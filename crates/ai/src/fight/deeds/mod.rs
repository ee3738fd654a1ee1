//! Carries out one step of a plan, by giving orders to the eyes, the legs and the hands.

mod requests;
mod trips;

use gavel_protocol::{ActionId, EntityId, Intent, to_metres};
use gavel_sim::Rules;
use gavel_sim::defs::{Deed, Mind, Verb};
use glam::Vec3;
use rand::Rng;

use super::eyes::Sighting;
use super::facts::Scene;
use super::legs::{Course, Way};
use super::memory::Memory;
use super::supplies::Want;
use super::tactics::Move;
use super::{arms, find};
use crate::Senses;

/// It stays this near an object, so as not to lose sight of it and to be there for the loot.
const OBJECT_DISTANCE: f32 = 5.0;

/// What to do until the next look.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Orders {
    pub course: Course,
    /// The way to look, if it has nothing to aim at.
    pub gaze: Option<Vec3>,
    /// It attacks what it has in its sights.
    pub fights: bool,
    pub helps: bool,
    pub chore: Option<Intent>,
    pub ability: Option<Move>,
}

impl Orders {
    fn go(course: Course) -> Self {
        Self { course, ..Self::default() }
    }
}

/// How a step ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Done,
    Failed,
}

type Progress = Result<Orders, Ending>;

/// All that a step works with.
pub(super) struct Context<'a, 'b> {
    pub mind: &'b Mind,
    pub scene: &'b Scene<'a>,
    pub memory: &'b mut Memory,
    pub senses: &'b Senses<'a>,
    /// How the last course is going.
    pub way: Way,
}

/// A step under way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub action: usize,
    pub deed: Deed,
    /// The place of the item that it is going for.
    pub place: Option<usize>,
    /// When it asked for what the step is about, or got to where that is.
    pub acted: Option<f64>,
    deadline: f64,
    /// Where it is going, and by when it should be there.
    trip: Option<(Vec3, f64)>,
    target: Option<EntityId>,
}

impl Task {
    pub fn new(action: usize, mind: &Mind, now: f64) -> Self {
        let (deed, deadline) = (mind.actions[action].deed, mind.actions[action].timeout);
        let deadline = now + f64::from(deadline);
        Self { action, deed, place: None, acted: None, deadline, trip: None, target: None }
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
            return Err(if self.deed == Deed::Wait { Ending::Done } else { Ending::Failed });
        }
        let mut orders = match self.deed {
            Deed::Patrol => self.patrol(cx, rng)?,
            Deed::Investigate => self.investigate(cx)?,
            Deed::Chase => self.chase(cx)?,
            Deed::Attack => self.attack(cx.scene.enemy, cx)?,
            Deed::Break => self.attack(cx.scene.object, cx)?,
            Deed::Reload => reload(cx)?,
            Deed::FetchWeapon => self.fetch(Want::Weapon, cx)?,
            Deed::FetchHealth => self.fetch(Want::Health, cx)?,
            Deed::FetchItem => self.fetch(Want::Anything, cx)?,
            Deed::TakeCover => self.take_cover(cx, rng)?,
            Deed::Flee => self.flee(cx, rng)?,
            Deed::HealAlly => self.heal_ally(cx)?,
            Deed::Return => self.go_back(cx)?,
            Deed::Use(ability, whom) => self.use_ability(ability, whom, cx)?,
            Deed::Ask { action, subject, prop, target } => {
                self.ask(Intent::new(action).with_subject(subject), prop, target, cx)?
            }
            _ => Orders::default(),
        };
        orders.fights = self.deed == Deed::Break
            || cx.mind.actions[self.action].fights && cx.scene.enemy.is_some();
        Ok(orders)
    }

    /// Lets go of what a step that failed was about, so that the next try is at something else.
    pub fn abandon(&self, memory: &mut Memory) {
        match (self.deed, self.place, self.trip) {
            (_, Some(place), _) => memory.supplies.shun(place, memory.now),
            (Deed::Patrol, _, Some((to, _))) => memory.territory.strike_off(to, memory.now),
            (Deed::Investigate, ..) => memory.noise = None,
            (Deed::Chase, ..) => memory.enemy = None,
            _ => {}
        }
    }

    fn attack(&mut self, quarry: Option<Sighting>, cx: &Context) -> Progress {
        let is_dead =
            |id| find(cx.senses, id).map_or(self.deed == Deed::Break, |it| it.health == 0);
        if self.target.is_some_and(is_dead) {
            return Err(Ending::Done);
        }
        let quarry = quarry.ok_or(Ending::Failed)?;
        if self.target.replace(quarry.body.id) != Some(quarry.body.id) {
            self.deadline = cx.memory.now + f64::from(cx.mind.actions[self.action].timeout);
        }
        Ok(Orders::go(duel(quarry, cx)))
    }

    fn heal_ally(&mut self, cx: &Context) -> Progress {
        let Some(patient) = cx.scene.patient else {
            return Err(if self.target.is_some() { Ending::Done } else { Ending::Failed });
        };
        self.target = Some(patient.body.id);
        let course = match cx.scene.enemy {
            Some(enemy) if patient.is_in_reach => duel(enemy, cx),
            _ => self.head_for(to_metres(patient.body.position), 1.0, cx)?.unwrap_or_default(),
        };
        Ok(Orders { helps: true, ..Orders::go(course) })
    }
}

/// It goes on with whatever it was doing with its legs.
fn reload(cx: &Context) -> Progress {
    let is_loaded = cx.senses.me.held_weapon().is_some_and(|it| it.magazine() != Some(0));
    if is_loaded && !arms::is_low(cx.senses) {
        return Err(Ending::Done);
    }
    let course = cx.scene.enemy.map_or(Course::AsBefore, |enemy| duel(enemy, cx));
    let distance = cx.scene.enemy.map(|it| it.distance);
    let chore = arms::tend(distance, cx.senses).or_else(|| arms::reload(cx.senses));
    Ok(Orders { chore, ..Orders::go(course) })
}

fn duel(quarry: Sighting, cx: &Context) -> Course {
    let liked = cx.scene.liked_distance.unwrap_or(quarry.distance);
    let liked = if quarry.mark.is_object { liked.min(OBJECT_DISTANCE) } else { liked };
    Course::Around { centre: to_metres(quarry.body.position), radius: liked }
}
