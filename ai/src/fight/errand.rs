//! Where to go: to a pickup that it needs, toward an enemy, or just somewhere else.

use gavel_protocol::{EntityId, EntityKind, EntityView, PickupId, to_metres};
use glam::Vec3;
use rand::Rng;

use super::{eyes::nearest_enemies, find, worth};
use crate::Senses;
use crate::motion::Timer;

/// The least benefit for which it goes to a pickup, and for which it leaves a duel to do so.
const WANTED: f32 = 0.25;
const URGENT: f32 = 0.55;
/// How far it goes for a pickup that it needs utterly, in metres.
const LONGEST_TRIP: f32 = 60.0;
/// It cannot plan a way up, so each metre of climb counts as this many.
const CLIMB_COST: f32 = 8.0;
/// A trip is given up after this many times its length at a walk.
const PATIENCE: f32 = 2.0;
const ARRIVED: f32 = 1.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Errand {
    pub to: Vec3,
    pub is_urgent: bool,
    pickup: Option<EntityId>,
}

#[derive(Debug, Default)]
pub(super) struct Errands {
    current: Option<Errand>,
    deadline: Timer,
    /// The last pickups that it failed to reach.
    given_up: [Option<EntityId>; 3],
}

impl Errands {
    pub fn tick(&mut self) {
        self.deadline.tick();
    }

    pub fn choose(&mut self, senses: &Senses, in_combat: bool, rng: &mut impl Rng) -> Errand {
        let failed = self.current.take_if(|_| self.deadline.is_out());
        if let Some(Errand { pickup: Some(id), .. }) = failed {
            self.given_up.rotate_right(1);
            self.given_up[0] = Some(id);
        }
        let fetching = self.current.and_then(|errand| find(senses, errand.pickup?));
        if let Some(errand) = fetching.and_then(|pickup| fetch(pickup, senses)) {
            // A pickup is not out of reach just because a duel came first.
            let on_hold = in_combat && !errand.is_urgent;
            return if on_hold { self.begin(errand, senses) } else { errand };
        }
        let underway = |errand: &Errand| {
            errand.pickup.is_none()
                && (errand.to - senses.me.position()).with_y(0.0).length() > ARRIVED
        };
        match (self.best_pickup(senses), self.current.filter(underway)) {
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

    fn best_pickup(&self, senses: &Senses) -> Option<Errand> {
        let pickups = senses.entities.iter().filter(|entity| entity.kind == EntityKind::Pickup);
        let costs =
            pickups.filter(|it| !self.given_up.contains(&Some(it.id))).filter_map(|pickup| {
                let way = to_metres(pickup.position) - senses.me.position();
                let cost = (way.length() + way.y.max(0.0) * CLIMB_COST) / need_of(pickup, senses)?;
                (cost < LONGEST_TRIP).then_some((cost, pickup))
            });
        fetch(costs.min_by(|a, b| a.0.total_cmp(&b.0))?.1, senses)
    }
}

fn need_of(pickup: &EntityView, senses: &Senses) -> Option<f32> {
    let outcomes = &senses.rules.pickups().get(PickupId(pickup.def))?.outcomes;
    Some(worth::benefit(outcomes, true, senses)).filter(|&need| need >= WANTED)
}

fn fetch(pickup: &EntityView, senses: &Senses) -> Option<Errand> {
    let is_urgent = need_of(pickup, senses)? >= URGENT;
    Some(Errand { to: to_metres(pickup.position), is_urgent, pickup: Some(pickup.id) })
}

/// Mostly to where the nearest enemy is, unless the last trip led nowhere.
fn roam(senses: &Senses, may_hunt: bool, rng: &mut impl Rng) -> Errand {
    let (min, max) = senses.rules.level().bounds();
    let to = match nearest_enemies(senses) {
        [Some(enemy)] if may_hunt && rng.random_bool(0.75) => to_metres(enemy.position),
        _ => (min + (max - min) * Vec3::from_array(rng.random())).with_y(senses.me.position().y),
    };
    Errand { to, is_urgent: false, pickup: None }
}
