//! Tells hooks who enters and leaves a zone, and who touches an entity.

use std::{collections::BTreeSet, sync::Arc};

use gavel_protocol::{Actor, EntityId, PlaceId, PlayerId};
use serde::{Deserialize, Serialize};

use super::defs::Place;
use crate::{
    Game, Hook, Match, World,
    character::Hitbox,
    defs::Table,
    world::{Listener, Plain},
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Trigger {
    Zone(PlaceId),
    Entity(EntityId),
}

/// Who was in what at the last tick. It is shared with a savepoint.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State(Arc<BTreeSet<(Trigger, EntityId, Option<PlayerId>)>>);

fn can_enter(body: &Hitbox) -> bool {
    body.alive && !body.object
}

pub(crate) fn step(world: &mut World) {
    world.refresh_hitboxes();
    let (game, bodies) = (&world.game, world.hitboxes().iter().filter(|it| can_enter(it)));
    let entry = |trigger, body: &Hitbox| (trigger, body.who.actor.entity, body.who.actor.player);
    let mut now = BTreeSet::new();
    for (id, zone) in game.places().iter().filter(|(_, it)| it.shape.is_some()) {
        let inside = bodies.clone().filter(|it| zone.contains(it.feet));
        now.extend(inside.map(|it| entry(Trigger::Zone(id), it)));
    }
    for (id, entity, plain) in world.entity_table().all::<Plain>() {
        let (Some(reach), at) = (game.rules.entities[plain.def].touch, entity.spot()) else {
            continue;
        };
        let near = bodies.clone().filter(|it| it.nearest_to(at).distance(at) <= reach);
        // What is carried touches nobody.
        let touching =
            near.filter(|it| entity.parent.is_none() && it.is_reachable_from(at, world.space()));
        now.extend(touching.map(|it| entry(Trigger::Entity(id), it)));
    }

    let now = Arc::new(now);
    let before = std::mem::replace(&mut world.features_mut().zones.0, Arc::clone(&now));
    for &(trigger, entity, player) in before.difference(&now) {
        if let Trigger::Zone(zone) = trigger {
            world.notify(Listener::Mode, Hook::Exit(Actor { entity, player }, zone));
        }
    }
    // Whoever is first in the list must not always get there first.
    let mut entering: Vec<_> = now.difference(&before).copied().collect();
    entering.sort_by_cached_key(|&(_, entity, _)| world.draw_lot(&[entity]));
    for (trigger, entity, player) in entering {
        let who = Actor { entity, player };
        match trigger {
            Trigger::Zone(zone) => world.notify(Listener::Mode, Hook::Enter(who, zone)),
            Trigger::Entity(touched) => {
                for listener in world.listeners_of(touched) {
                    world.notify(listener, Hook::Touch(who, touched));
                }
            }
        }
    }
}

impl Game {
    /// The level's points and zones.
    pub fn places(&self) -> &Table<PlaceId, Place> {
        &self.secrets.named_places
    }
}

impl World {
    /// The living characters whose feet are in a zone.
    pub fn occupants(&self, zone: PlaceId) -> impl Iterator<Item = Actor> {
        let zone = self.game.places().get(zone);
        let is_in = move |it: &Hitbox| can_enter(it) && zone.is_some_and(|z| z.contains(it.feet));
        self.current_hitboxes().filter(is_in).map(|it| it.who.actor)
    }
}

impl Match<'_> {
    /// See [`World::occupants`].
    pub fn occupants(&self, zone: PlaceId) -> impl Iterator<Item = Actor> {
        self.world.occupants(zone)
    }
}
