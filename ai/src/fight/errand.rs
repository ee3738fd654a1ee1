//! Where to go: to an item that it needs, to an ally to revive, toward an enemy, or anywhere.

use gavel_protocol::{EntityId, EntityKind, EntityView, Intent, WeaponId, to_metres};
use gavel_sim::defs::{Taking, Verb};
use glam::Vec3;
use rand::Rng;

use super::{find, harm, is_ally, is_enemy, nearest, tactics, worth};
use crate::Senses;
use crate::motion::Timer;

/// The least benefit for which it goes to an item, and for which it leaves a duel to do so.
const WANTED: f32 = 0.25;
const URGENT: f32 = 0.55;
/// How far it goes for an item that it needs utterly, in metres.
const LONGEST_TRIP: f32 = 60.0;
/// It cannot plan a way up, so each metre of climb counts as this many.
const CLIMB_COST: f32 = 8.0;
/// A trip is given up after this many times its length at a walk.
const PATIENCE: f32 = 2.0;
const ARRIVED: f32 = 1.5;
/// It steps aside for an item this many metres off, even in a duel.
const AT_HAND: f32 = 5.0;
/// How far it goes to revive an ally, in metres.
pub(super) const RESCUE_RANGE: f32 = 20.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Errand {
    pub to: Vec3,
    pub is_urgent: bool,
    goal: Option<EntityId>,
}

#[derive(Debug, Default)]
pub(super) struct Errands {
    current: Option<Errand>,
    deadline: Timer,
    /// The last items that it failed to reach.
    given_up: [Option<EntityId>; 3],
    /// The last weapon that it ran dry. A view does not tell that one from a full one.
    spent: Option<WeaponId>,
}

impl Errands {
    pub fn tick(&mut self) {
        self.deadline.tick();
    }

    pub fn choose(&mut self, senses: &Senses, in_combat: bool, rng: &mut impl Rng) -> Errand {
        let spent = senses.me.held_weapon().filter(|it| !harm::has_rounds(it));
        self.spent = spent.map(|it| it.def()).or(self.spent);
        if let Some(rescue) = rescue(senses) {
            return self.begin(rescue, senses);
        }
        let failed = self.current.take_if(|_| self.deadline.is_out());
        if let Some(Errand { goal: Some(id), .. }) = failed {
            self.given_up.rotate_right(1);
            self.given_up[0] = Some(id);
        }
        let fetching = self.current.and_then(|errand| find(senses, errand.goal?));
        if let Some(errand) = fetching.and_then(|item| fetch(item, senses)) {
            // An item is not out of reach just because a duel came first.
            let on_hold = in_combat && !errand.is_urgent;
            return if on_hold { self.begin(errand, senses) } else { errand };
        }
        let underway = |errand: &Errand| {
            errand.goal.is_none()
                && (errand.to - senses.me.position()).with_y(0.0).length() > ARRIVED
        };
        match (self.best_item(senses), self.current.filter(underway)) {
            (Some(errand), _) => self.begin(errand, senses),
            (None, Some(errand)) => errand,
            (None, None) => self.begin(roam(senses, failed.is_none(), rng), senses),
        }
    }

    fn begin(&mut self, errand: Errand, &Senses { rules, me, .. }: &Senses) -> Errand {
        let walk = errand.to.distance(me.position()) / rules.classes()[me.class()].gait.walk_speed;
        self.deadline = Timer::new(1.0 + walk * PATIENCE, rules.tick_rate());
        *self.current.insert(errand)
    }

    /// Asks for the item that it has come for, if touching does not take that.
    pub fn reach_out(&self, senses: &Senses) -> Option<Intent> {
        let Senses { rules, me, .. } = *senses;
        let item = find(senses, self.current?.goal?)?;
        let at = to_metres(item.position);
        let is_due = !worth::taking(item, rules)?.by_touch
            && at.distance(me.position()) < Taking::REACH * 0.75
            && senses.space().is_clear(me.eye(rules), at + Vec3::Y * 0.2);
        is_due.then(|| Verb::PickUp.intent().with_target(item.id))
    }

    fn best_item(&self, senses: &Senses) -> Option<Errand> {
        let is_spent =
            |it: &EntityView| it.kind == EntityKind::Weapon && self.spent == Some(WeaponId(it.def));
        let items = senses.entities.iter().filter(|it| {
            matches!(it.kind, EntityKind::Pickup | EntityKind::Weapon)
                && !self.given_up.contains(&Some(it.id))
                && !is_spent(it)
        });
        let mut best = (LONGEST_TRIP, None);
        for item in items {
            let way = to_metres(item.position) - senses.me.position();
            let length = way.length() + way.y.max(0.0) * CLIMB_COST;
            if length < best.0
                && let Some(need) = need_of(item, senses).filter(|need| length / need < best.0)
            {
                best = (length / need, Some(item));
            }
        }
        fetch(best.1?, senses)
    }
}

fn need_of(item: &EntityView, senses: &Senses) -> Option<f32> {
    worth::of_item(item, senses).filter(|&need| need >= WANTED)
}

fn fetch(item: &EntityView, senses: &Senses) -> Option<Errand> {
    let (need, to) = (need_of(item, senses)?, to_metres(item.position));
    let is_urgent = need >= URGENT || to.distance(senses.me.position()) < AT_HAND;
    Some(Errand { to, is_urgent, goal: Some(item.id) })
}

/// To a dead ally, if it could revive one.
fn rescue(senses: &Senses) -> Option<Errand> {
    let rules = senses.rules;
    senses.me.abilities(rules).iter().find(|&&id| {
        worth::revives(&rules.abilities()[id], rules) && tactics::is_ready(id, senses)
    })?;
    let is_fallen = |it: &EntityView| it.player.is_some() && it.health == 0 && is_ally(it, senses);
    let [fallen] = nearest(senses, RESCUE_RANGE, is_fallen);
    fallen.map(|it| Errand { to: to_metres(it.position), is_urgent: true, goal: Some(it.id) })
}

/// Mostly to where the nearest enemy is, unless the last trip led nowhere.
fn roam(senses: &Senses, may_hunt: bool, rng: &mut impl Rng) -> Errand {
    let (min, max) = senses.rules.level().bounds();
    let to = match nearest(senses, f32::INFINITY, |it| is_enemy(it, senses)) {
        [Some(enemy)] if may_hunt && rng.random_bool(0.75) => to_metres(enemy.position),
        _ => (min + (max - min) * Vec3::from_array(rng.random())).with_y(senses.me.position().y),
    };
    Errand { to, is_urgent: false, goal: None }
}
