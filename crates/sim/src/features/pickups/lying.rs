//! Pickups, weapons and stacks of items while they lie in the world.

use std::sync::Arc;

use gavel_protocol::{
    Angle, EntityId, EntityKind, EntityView, Event, ItemId, PickupId, TeamId, Tick, look_direction,
};
use glam::Vec3;
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::{
    Audience, Character, Rules, Weapon,
    defs::{PickupRules, Relevance},
    features::weapons,
    movement::Body,
    variant::Variant,
    world::{Before, Entity, Owner, World},
};

/// How long whoever dropped a thing does not take it back by touch.
const IGNORE_DROPPER_SECONDS: f32 = 1.0;
/// How fast things spill from the dead, in metres a second.
const SPILL_SPEED: f32 = 2.0;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Collectible {
    Pickup(PickupId),
    Weapon(Weapon),
    Stack { item: ItemId, count: u16 },
}

impl Collectible {
    pub fn pickup_rules<'r>(&self, rules: &'r Rules) -> &'r PickupRules {
        match self {
            Self::Pickup(pickup) => &rules.pickups[*pickup].pickup_rules,
            Self::Weapon(weapon) => &rules.weapons[weapon.def()].pickup_rules,
            Self::Stack { item, .. } => &rules.items[*item].pickup_rules,
        }
    }
}

/// A collectible as an entity.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lying {
    pub thing: Collectible,
    /// Who dropped it, and until when.
    pub(super) ignores: Option<(EntityId, Tick)>,
    pub is_drop: bool,
}

impl Lying {
    pub fn fill_view(&self, view: &mut EntityView, rules: &Rules) -> Relevance {
        let relevance;
        (view.kind, view.def, relevance) = match &self.thing {
            Collectible::Pickup(it) => (EntityKind::Pickup, it.0, rules.pickups[*it].relevance),
            Collectible::Weapon(it) => (EntityKind::Weapon, it.def().0, Relevance::Sight),
            Collectible::Stack { item, .. } => (EntityKind::Stack, item.0, Relevance::Sight),
        };
        relevance
    }
}

/// A pickup is relevant to its spawner's team, though its view shows none.
pub(crate) fn team_of(world: &World, entity: &Entity) -> Option<TeamId> {
    Lying::of(&entity.kind).filter(|it| matches!(it.thing, Collectible::Pickup(_)))?;
    world.game.secrets.places.spawners.get(usize::from(entity.spawner?))?.team
}

pub(crate) fn place(world: &mut World, thing: Collectible, body: Body) -> EntityId {
    let expires_at =
        thing.pickup_rules(&world.game.rules).expires_after.map(|it| world.tick().after(it));
    place_until(world, thing, body, expires_at)
}

pub(crate) fn place_until(
    world: &mut World,
    thing: Collectible,
    body: Body,
    expires_at: Option<Tick>,
) -> EntityId {
    let lying = Lying { thing, ignores: None, is_drop: false };
    world.entities_mut().insert(Entity { expires_at, ..Entity::new(lying, body) })
}

pub(crate) fn drop_loot(world: &mut World, owner: Owner) {
    let game = Arc::clone(&world.game);
    let Some(class) = world.character_of(owner).map(Character::class) else { return };
    for loot in &game.secrets.loot[class] {
        if world.rng().random::<f32>() < loot.chance {
            spill(world, owner, Collectible::Pickup(loot.pickup));
        }
    }
}

/// Has it fall from the dead, in any direction.
pub(crate) fn spill(world: &mut World, owner: Owner, thing: Collectible) {
    let yaw = Angle::from(world.rng().random::<u16>());
    let_fall(world, owner, thing, yaw, SPILL_SPEED);
}

pub(crate) fn let_fall(
    world: &mut World,
    owner: Owner,
    thing: Collectible,
    yaw: Angle,
    speed: f32,
) {
    let Some(character) = world.character_of(owner).filter(|it| it.entity().is_some()) else {
        return dispose(world, thing);
    };
    let (game, now) = (Arc::clone(&world.game), world.tick());
    let from = character.hitbox(owner.player(), &game.rules);
    let who = from.who.actor;
    if let Collectible::Weapon(weapon) = &thing {
        let event = Event::WeaponDropped { who, weapon: weapon.def() };
        world.emit(Audience::Witnesses(who.entity), event);
    }
    let Some(mut body) = Body::item_at(world.space(), from.centre()) else {
        return dispose(world, thing);
    };
    body.push((look_direction(yaw, Angle::default()) + Vec3::Y * 0.5) * speed);
    make_room_for_a_drop(world);
    let lasts =
        thing.pickup_rules(&game.rules).expires_after.unwrap_or(game.secrets.drops.expires_after);
    let ignores = Some((who.entity, now.after(game.rules.tick_rate.ticks(IGNORE_DROPPER_SECONDS))));
    let entity = Entity::new(Lying { thing, ignores, is_drop: true }, body);
    world.entities_mut().insert(Entity { expires_at: Some(now.after(lasts)), ..entity });
}

fn make_room_for_a_drop(world: &mut World) {
    let drops = world.entity_table().all::<Lying>().filter(|(.., it)| it.is_drop);
    let drops: Vec<EntityId> = drops.map(|(id, ..)| id).collect();
    if let Some(&oldest) = drops.first().filter(|_| drops.len() >= world.game.secrets.drops.cap) {
        world.remove_entity(oldest);
        world.note_limit(1);
    }
}

pub(crate) fn move_items(world: &mut World) {
    // By then the clock of anybody who might take a weapon has passed that time too.
    let (now, lag) = (world.tick(), world.game.rules.max_input_lag());
    for id in world.entity_table().ids::<Lying>() {
        world.step_as_item(id);
        let Some(entity) = world.entities_mut().get_mut(id) else { continue };
        if let Some(Lying { thing, ignores, .. }) = Lying::of_mut(&mut entity.kind) {
            ignores.take_if(|(_, until)| now.has_reached(*until));
            if let Collectible::Weapon(weapon) = thing {
                weapon.cool(now.before(lag));
            }
        }
        if entity.has_expired(now) {
            world.remove_entity(id);
        }
    }
}

pub(crate) fn dispose(world: &mut World, thing: Collectible) {
    if let Collectible::Weapon(weapon) = thing {
        weapons::return_weapon(world, weapon);
    }
}

/// After a reload, one that is inside the level, with no room beside it, goes back where it came from.
pub(crate) fn migrate(world: &mut World, before: &Before) {
    let game = Arc::clone(&world.game);
    for id in world.entity_table().ids::<Lying>() {
        if let Some(Lying { thing: Collectible::Weapon(weapon), .. }) =
            world.entities_mut().state_mut(id)
        {
            weapon.migrate(&game.rules);
        }
        if !world.resettle_as_item(id, before) {
            world.remove_entity(id);
        }
    }
}

impl World {
    /// How many are held, and how many lie in the world.
    pub fn items_at_large(&self, item: ItemId) -> (u64, u64) {
        let held = self.records().map(|(_, it)| u64::from(it.player_state.count(item)));
        let lying = self.entity_table().all::<Lying>().filter_map(|(.., it)| match it.thing {
            Collectible::Stack { item: of, count } if of == item => Some(u64::from(count)),
            _ => None,
        });
        (held.sum(), lying.sum())
    }
}
