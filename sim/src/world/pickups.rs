//! Pickups, and the one door for collecting them.

use std::sync::Arc;

use gavel_protocol::{Cause, EntityId, EntityKind, EntityView, Event, Tick, to_metres};
use glam::Vec3;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::{Audience, World, hits::Hit};
use crate::{
    Character, Game, Rules,
    character::Instigator,
    defs::{Outcome, PickupDef, Verb},
    game::PickupPlace,
};

/// Sight is judged from this far above the floor, which would otherwise hide all that lies on it.
const LIFT: Vec3 = Vec3::new(0.0, 0.3, 0.0);

/// What is at each of the level's pickup places.
#[derive(Serialize, Deserialize)]
pub(super) struct Pickups(Vec<Stock>);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Stock {
    There(EntityId),
    BackAt(Tick),
}

impl Pickups {
    pub fn new(game: &Game, now: Tick) -> Self {
        Self(vec![Stock::BackAt(now); game.secrets.pickup_places.len()])
    }

    pub fn has(&self, entity: EntityId) -> bool {
        self.0.contains(&Stock::There(entity))
    }

    pub fn views(&self, game: &Game) -> impl Iterator<Item = EntityView> {
        self.0.iter().zip(&game.secrets.pickup_places).filter_map(|(stock, place)| match *stock {
            Stock::There(id) => {
                Some(EntityView::new(id, EntityKind::Pickup, place.pickup.0, place.position))
            }
            Stock::BackAt(_) => None,
        })
    }
}

impl World {
    pub(super) fn return_pickups(&mut self) {
        for index in 0..self.state.pickups.0.len() {
            if matches!(self.state.pickups.0[index], Stock::BackAt(at) if self.state.tick.has_reached(at))
            {
                self.state.pickups.0[index] = Stock::There(self.new_entity());
            }
        }
    }

    pub(super) fn collect_touched(&mut self) {
        let game = Arc::clone(&self.game);
        for (index, place) in game.secrets.pickup_places.iter().enumerate() {
            let def = &game.rules.pickups[place.pickup];
            if let Stock::There(_) = self.state.pickups.0[index]
                && let Some(winner) = self.nearest_taker(def, to_metres(place.position) + LIFT)
            {
                self.collect(winner, index, place, def);
            }
        }
    }

    /// Claims and applies in one step, so that no two can get it.
    fn collect(&mut self, by: Instigator, index: usize, place: &PickupPlace, def: &PickupDef) {
        self.state.pickups.0[index] = Stock::BackAt(self.state.tick.after(def.returns_after));
        let (who, pickup) = (by.actor, place.pickup);
        self.tell(Audience::Witnesses(who.entity), Event::Collected { who, pickup });
        self.land(&Hit::direct(by, None, Cause::Pickup(pickup), 1), &def.outcomes);
    }

    /// The nearest who touches it, may take it and would gain by it; the seed settles a tie.
    fn nearest_taker(&mut self, def: &PickupDef, at: Vec3) -> Option<Instigator> {
        let mut takers: Vec<(f32, Instigator)> = Vec::new();
        for index in 0..self.scratch.silhouettes.len() {
            let body = self.scratch.silhouettes[index];
            let is_eligible = body.nearest_to(at).distance_squared(at) <= def.radius * def.radius
                && self.act(body.who.actor, |character, cx| {
                    character.may(Verb::PickUp.id(), cx)
                        && character.has_health(cx.rules)
                        && def
                            .outcomes
                            .iter()
                            .any(|outcome| would_matter(outcome, character, cx.rules))
                        && body.is_in_sight_of(at, cx.rules)
                }) == Some(true);
            takers.extend(is_eligible.then(|| (body.feet.distance_squared(at), body.who)));
        }
        let nearest = takers.iter().map(|(distance, _)| *distance).reduce(f32::min)?;
        takers.retain(|(distance, _)| *distance == nearest);
        takers.choose(&mut self.state.rng).map(|(_, who)| *who)
    }
}

fn would_matter(outcome: &Outcome, character: &Character, rules: &Rules) -> bool {
    match *outcome {
        Outcome::Restore { pool, .. } => character.has_room_in(pool, rules),
        Outcome::Ammo { .. } => character.weapons().iter().any(|weapon| weapon.room(rules) > 0),
        Outcome::Apply(effect) => character.accepts(effect, rules),
        _ => true,
    }
}
