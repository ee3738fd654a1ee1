//! Remembers where it has seen items, and chooses which are worth the trip.

use gavel_protocol::{EntityKind, EntityView, Intent, WeaponId, to_metres};
use gavel_sim::defs::{PickupRules, Verb};
use glam::Vec3;
use rand::Rng;

use super::targeting::ViewCone;
use super::{harm, utility};
use crate::Senses;

/// With this many items remembered, a new one replaces the one seen longest ago.
const MAX_PLACES: usize = 128;
/// Each update tests the line of sight to this many items that it did not know of.
const SIGHT_TESTS: usize = 4;
/// Things of a kind within this many metres of each other are in one place.
const SAME_PLACE: f32 = 1.0;
/// It can tell that a place is empty from this many metres.
const EMPTY_SIGHT_RANGE: f32 = 15.0;
/// A thing that comes into sight may take this many seconds to come into its view.
const VIEW_DELAY: f64 = 1.2;
/// The seconds after which it expects an empty place to have filled.
const REFILL: f64 = 25.0;
/// A place that is empty this often in a row was only where something fell.
const MAX_MISSES: u8 = 3;
/// The seconds for which it ignores what it failed to get.
const IGNORE_SECONDS: f64 = 40.0;
/// How far it goes for something that it needs utterly, in metres.
const LONGEST_TRIP: f32 = 120.0;
/// Anything of use is taken to be worth this much more, so that it tops up.
const BASE_UTILITY: f32 = 0.15;
/// Each metre of climb counts as this many, with a mesh and without.
const CLIMB_COST: f32 = 2.0;
const BLIND_CLIMB_COST: f32 = 8.0;
/// What it is already going for seems to be at this share of its distance.
const COMMITMENT: f32 = 0.5;
/// It steps aside, even in a duel, for something this many metres off and worth this much.
const AT_HAND: f32 = 5.0;
const WANTED: f32 = 0.25;
/// Sight of a thing on the ground is judged this far above it.
const LIFT: Vec3 = Vec3::new(0.0, 0.2, 0.0);

/// What it may be looking for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Want {
    Weapon,
    Health,
    Anything,
}

#[derive(Clone, Debug)]
struct KnownItem {
    /// As it was last seen.
    item: EntityView,
    at: Vec3,
    seen: f64,
    /// Since when it has looked empty.
    doubted: Option<f64>,
    misses: u8,
    empty_until: f64,
    ignored_until: f64,
}

#[derive(Debug, Default)]
pub(super) struct ItemMemory {
    places: Vec<KnownItem>,
    /// By [`Want`]: the best place to go to.
    best: [Option<usize>; 3],
    pub is_any_at_hand: bool,
    /// When it last looked.
    updated_at: f64,
    /// The last weapon that it ran dry. A view does not tell that one from a full one.
    spent: Option<WeaponId>,
}

impl ItemMemory {
    pub fn best(&self, want: Want) -> Option<usize> {
        self.best[want as usize]
    }

    pub fn position(&self, place: usize) -> Vec3 {
        self.places[place].at
    }

    pub fn is_empty(&self, place: usize, now: f64) -> bool {
        self.places[place].empty_until > now
    }

    pub fn ignore(&mut self, place: usize, now: f64) {
        self.places[place].ignored_until = now + IGNORE_SECONDS;
        self.best.iter_mut().for_each(|best| *best = best.filter(|&it| it != place));
    }

    /// Asks for what it has come for, if touching does not take that.
    pub fn pick_up_intent(&self, place: usize, senses: &Senses) -> Option<Intent> {
        let (Senses { rules, me, info, .. }, KnownItem { item, at, .. }) =
            (senses, &self.places[place]);
        // Only players take things by touch.
        let is_due = !(utility::pickup_rules(item, rules)?.by_touch && info.is_some())
            && at.distance(me.position()) < PickupRules::REACH * 0.75
            && senses.space().is_clear(me.eye(rules), *at + LIFT);
        is_due.then(|| Verb::PickUp.intent().with_target(item.id))
    }

    /// Notes what is there and what has gone, and chooses. It is on its way to `bound_for`.
    pub fn update(
        &mut self,
        view_cone: ViewCone,
        (bound_for, now): (Option<usize>, f64),
        senses: &Senses,
        rng: &mut impl Rng,
    ) {
        let eye = senses.me.eye(senses.rules);
        let (mut tests_left, mut present) = (SIGHT_TESTS, 0_u128);
        // It starts anywhere, so that things behind walls do not always use up the tests.
        let (early, late) = senses.entities.split_at(rng.random_range(0..=senses.entities.len()));
        let all = late.iter().chain(early);
        for item in all.filter(|it| matches!(it.kind, EntityKind::Pickup | EntityKind::Weapon)) {
            let at = to_metres(item.position);
            let known = self.places.iter().position(|it| {
                (it.item.kind, it.item.def) == (item.kind, item.def)
                    && (it.item.id == item.id || it.at.distance_squared(at) < SAME_PLACE.powi(2))
            });
            present |= known.map_or(0, |index| 1 << index);
            let is_expected = known.is_some_and(|index| !self.is_empty(index, now));
            if is_expected || tests_left > 0 && view_cone.covers(at + LIFT) {
                tests_left -= usize::from(!is_expected);
                if is_expected || senses.space().is_clear(eye, at + LIFT) {
                    present |= 1 << self.note(known, item, now);
                }
            }
        }
        for (index, place) in self.places.iter_mut().enumerate() {
            let looks_empty = present >> index & 1 == 0
                && place.empty_until <= now
                && place.at.distance_squared(eye) < EMPTY_SIGHT_RANGE * EMPTY_SIGHT_RANGE
                && senses.space().is_clear(eye, place.at + LIFT);
            place.doubted = looks_empty.then_some(place.doubted.unwrap_or(now));
            let has_vanished = place.seen == self.updated_at;
            if place.doubted.is_some_and(|since| has_vanished || now > since + VIEW_DELAY) {
                place.misses += 1;
                place.empty_until = if place.misses < MAX_MISSES { now + REFILL } else { f64::MAX };
            }
        }
        self.updated_at = now;
        self.choose(bound_for, now, senses);
    }

    fn note(&mut self, known: Option<usize>, item: &EntityView, now: f64) -> usize {
        let (at, ignored_until) =
            (to_metres(item.position), known.map_or(0.0, |it| self.places[it].ignored_until));
        let place = KnownItem {
            item: item.clone(),
            at,
            seen: now,
            doubted: None,
            misses: 0,
            empty_until: 0.0,
            ignored_until,
        };
        if known.is_none() && self.places.len() < MAX_PLACES {
            self.places.push(place);
            return self.places.len() - 1;
        }
        let oldest = || {
            let places = self.places.iter().enumerate();
            places.min_by(|a, b| a.1.seen.total_cmp(&b.1.seen)).map_or(0, |(index, _)| index)
        };
        let index = known.unwrap_or_else(oldest);
        self.places[index] = place;
        index
    }

    fn choose(&mut self, bound_for: Option<usize>, now: f64, senses: &Senses) {
        let spent = senses.me.held_weapon().filter(|it| !harm::has_rounds(it));
        self.spent = spent.map(|it| it.def()).or(self.spent);
        let mut best = [(LONGEST_TRIP, None); 3];
        self.is_any_at_hand = false;
        let climb_cost = if senses.nav.is_some() { CLIMB_COST } else { BLIND_CLIMB_COST };
        for (index, KnownItem { item, at, empty_until, ignored_until, .. }) in
            self.places.iter().enumerate()
        {
            let is_spent =
                item.kind == EntityKind::Weapon && self.spent == Some(WeaponId(item.def));
            if is_spent || empty_until.max(*ignored_until) > now {
                continue;
            }
            let Some(need) = utility::of_item(item, senses).filter(|&need| need > 0.0) else {
                continue;
            };
            let way = *at - senses.me.position();
            let length = way.length() + way.y.max(0.0) * climb_cost;
            let length = length * if bound_for == Some(index) { COMMITMENT } else { 1.0 };
            self.is_any_at_hand |= length < AT_HAND && need >= WANTED;
            let (weapons, heals) = utility::purpose(item, senses.rules);
            let trips = [
                weapons.then_some(length),
                heals.then_some(length),
                Some(length / (need + BASE_UTILITY)),
            ];
            for (best, trip) in best.iter_mut().zip(trips) {
                if let Some(trip) = trip.filter(|&trip| trip < best.0) {
                    *best = (trip, Some(index));
                }
            }
        }
        self.best = best.map(|(_, place)| place);
    }
}
