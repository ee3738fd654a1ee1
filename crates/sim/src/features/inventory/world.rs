//! Items entering and leaving an inventory, and being worn and used.

use gavel_protocol::{Actor, Blocker, BlockerKind, Cause, Event, Intent, ItemId, Preference};

use super::key_items::leave_gift;
use crate::{
    PlayerState,
    character::{Instigator, Verdict, only, refuse},
    defs::Verb,
    features::pickups::{self, Collectible},
    world::{Hit, World},
};

/// How fast what does not fit falls from a character, in metres a second.
const FUMBLE_SPEED: f32 = 1.0;

/// With nobody there to take it, a gift that the match may need is left where it can be had.
pub(crate) fn give(world: &mut World, to: Option<Actor>, item: ItemId, count: u16, cause: Cause) {
    let prop = if let Cause::Prop(prop) = cause { Some(prop) } else { None };
    match to {
        None => leave_gift(world, world.instigator_of(None), item, count, prop),
        // One who goes to watch keeps its body until the tick's deaths are declared.
        Some(who) if who.player.and_then(|it| world.info(it)).is_some_and(|it| it.spectator) => {
            leave_gift(world, world.instigator_of(to), item, count, None);
        }
        Some(who) => give_items(world, who, item, count),
    }
}

/// Gives what fits, and returns how many did.
pub(crate) fn add_items(world: &mut World, who: Actor, item: ItemId, count: u16) -> u16 {
    let Some(own) = world.player_state_of(who) else { return 0 };
    let (held, added) = (own.count(item), own.room_for(item, &world.game.rules).min(count));
    if added == 0 {
        return 0;
    }
    let wears = own.prefers(Preference::AutoEquip) && rival_of(world, item, own).is_none();
    world.change_player_state(who, Event::ItemsChanged { who, item, count: held + added });
    if wears && may_equip(world, who) {
        wear(world, who, item).ok();
    }
    added
}

/// What does not fit falls to the ground, so that no reward is lost to a full inventory.
fn give_items(world: &mut World, who: Actor, item: ItemId, count: u16) {
    let count = count - add_items(world, who, item, count);
    if count > 0 && !world.game.rules.items[item].key_item {
        toss(world, who, Collectible::Stack { item, count }, FUMBLE_SPEED);
    }
}

/// Takes up to `count`, and returns how many it took.
pub(crate) fn take_items(world: &mut World, who: Actor, item: ItemId, count: u16) -> u16 {
    let held = world.player_state_of(who).map_or(0, |own| own.count(item));
    let taken = held.min(count);
    if taken == held {
        take_off(world, who, item).ok();
    }
    if taken > 0 {
        world.change_player_state(who, Event::ItemsChanged { who, item, count: held - taken });
    }
    taken
}

/// The item is checked again, as late commands can commit several uses in one tick.
pub(crate) fn finish_use(world: &mut World, by: Instigator, item: ItemId) {
    let game = world.game.clone();
    let Some(usage) = &game.rules.items[item].usage else { return };
    if world.player_state_of(by.actor).is_some_and(|own| own.count(item) > 0) {
        if usage.consumed {
            take_items(world, by.actor, item, 1);
        }
        world.apply_hit(&Hit::direct(by, Some(by), Cause::Item(item), 1), &usage.outcomes);
    }
}

/// It replaces whatever is worn in its slot.
fn wear(world: &mut World, who: Actor, item: ItemId) -> Result<(), Blocker> {
    let (rules, name) = (&world.game.rules, world.game.rules.items.name(item));
    let held = world.facts(Some(who)).who.filter(|(_, own)| own.count(item) > 0);
    let (_, own) = held.ok_or_else(|| Blocker::new(BlockerKind::NotOwned, name))?;
    if rules.items[item].equipment.is_none() {
        return Err(Blocker::new(BlockerKind::Target, "equipment"));
    }
    if own.wears(item) {
        return Err(Blocker::new(BlockerKind::NoEffect, name));
    }

    if let Some(rival) = rival_of(world, item, own) {
        take_off(world, who, rival)?;
    }
    world.change_player_state(who, Event::Equipped { who, item, worn: true });
    world.with_character(who, |character, cx| character.dress(cx));
    Ok(())
}

fn take_off(world: &mut World, who: Actor, item: ItemId) -> Result<(), Blocker> {
    if !world.player_state_of(who).is_some_and(|own| own.wears(item)) {
        return Err(Blocker::new(BlockerKind::NoEffect, world.game.rules.items.name(item)));
    }
    world.change_player_state(who, Event::Equipped { who, item, worn: false });
    world.with_character(who, |character, cx| character.undress(item, cx));
    Ok(())
}

pub(crate) fn equip(world: &mut World, who: Actor, intent: Intent) -> Verdict {
    only(wear(world, who, ItemId(intent.subject)))
}

pub(crate) fn unequip(world: &mut World, who: Actor, intent: Intent) -> Verdict {
    only(take_off(world, who, ItemId(intent.subject)))
}

/// Throws ahead as many as the intent's detail says, or with 0 a stack.
pub(crate) fn discard(world: &mut World, who: Actor, intent: Intent) -> Verdict {
    let (item, speed) = (ItemId(intent.subject), world.game.secrets.drops.throw_speed);
    let def = &world.game.rules.items[item];
    if def.key_item {
        return refuse(BlockerKind::Target, "not a key item");
    }
    let wanted = match intent.detail {
        0 => def.stack,
        count => count.try_into().unwrap_or(u16::MAX),
    };
    let count = take_items(world, who, item, wanted);
    if count == 0 {
        return refuse(BlockerKind::NotOwned, world.game.rules.items.name(item));
    }
    toss(world, who, Collectible::Stack { item, count }, speed);
    Ok(())
}

/// What is worn in the slot that `item` would take.
fn rival_of(world: &World, item: ItemId, own: &PlayerState) -> Option<ItemId> {
    let slot = world.game.rules.items[item].equipment.as_ref()?.slot;
    own.equipment(&world.game.rules).find(|(_, worn)| worn.slot == slot).map(|(item, _)| item)
}

fn may_equip(world: &World, who: Actor) -> bool {
    let (gate, facts) = (Verb::EquipItem.id(), world.facts(Some(who)));
    facts.who.is_some_and(|(character, _)| character.gate_living_in(gate, facts).is_empty())
}

fn toss(world: &mut World, who: Actor, thing: Collectible, speed: f32) {
    if let Some(yaw) = world.character_of(who).map(|it| it.yaw()) {
        pickups::let_fall(world, who.into(), thing, yaw, speed);
    }
}
