//! Weapons entering and leaving a character. A weapon is in one place at a time: a pool, the world
//! or a character. These are the only moves to and from a pool.

use gavel_protocol::{Actor, Blocker, BlockerKind, ClassId, Event, Intent, WeaponId, WeaponResult};

use super::loadout::WeaponPickup;
use crate::{
    Weapon,
    character::{Verdict, refuse},
    defs::{DropPolicy, WeaponDef},
    features::{
        pickups::{self, Collectible, Lying},
        spawners,
    },
    world::{Audience, Before, Owner, World},
};

/// How fast a weapon that was swapped out is tossed aside, in metres a second.
const TOSS_SPEED: f32 = 1.5;

impl World {
    /// Those that are carried, or lie in the world.
    pub fn weapons_at_large(&self) -> u64 {
        let carried = self.records().map(|(_, it)| it.character.weapons().len());
        let lying = self.entity_table().all::<Lying>();
        let lying = lying.filter(|(.., it)| matches!(it.thing, Collectible::Weapon(_)));
        (carried.sum::<usize>() + lying.count()) as u64
    }
}

/// A new weapon, full: the only way that one is reset.
pub(crate) fn issue(world: &mut World, id: WeaponId) -> Weapon {
    world.tally_mut().weapons_issued += 1;
    Weapon::new(id, &world.game.rules)
}

pub(crate) fn return_weapon(world: &mut World, weapon: Weapon) {
    world.tally_mut().weapons_returned += 1;
    spawners::release(world, weapon.spawner);
}

/// Sends each of a character's weapons to its fate.
pub(crate) fn release_weapons(
    world: &mut World,
    owner: Owner,
    fate: impl Fn(&WeaponDef) -> DropPolicy,
) {
    let game = world.game.clone();
    let fate = |weapon: &Weapon| fate(&game.rules.weapons[weapon.def()]);
    let shed = world.with_character(owner, |character, cx| {
        character.give_up_all(cx, |it| fate(it) != DropPolicy::Keep)
    });
    for weapon in shed.unwrap_or_default() {
        match fate(&weapon) {
            DropPolicy::Drop => pickups::spill(world, owner, Collectible::Weapon(weapon)),
            _ => return_weapon(world, weapon),
        }
    }
}

/// What was kept from the last life, if the class is the same, and as much of the class's
/// own weapons as the slots then hold.
pub(crate) fn outfit(world: &mut World, owner: Owner, class: ClassId) -> Vec<Weapon> {
    if world.character_of(owner).is_some_and(|it| it.class() != class) {
        release_weapons(world, owner, |_| DropPolicy::Pool);
    }
    let game = world.game.clone();
    let (rules, loadout) = (&game.rules, &game.rules.classes[class].weapons);
    let mut weapons = world
        .with_character(owner, |character, cx| character.give_up_all(cx, |_| true))
        .unwrap_or_default();
    for &id in loadout {
        let slot = rules.weapons[id].slot;
        let peers = weapons.iter().filter(|it| rules.weapons[it.def()].slot == slot).count();
        if peers < usize::from(rules.slots[slot].count) && weapons.iter().all(|it| it.def() != id) {
            weapons.push(issue(world, id));
        }
    }
    weapons.sort_by_key(|it| loadout.iter().position(|&id| id == it.def()).unwrap_or(usize::MAX));
    weapons
}

/// A new one, taken as if `who` had reached for it.
pub(crate) fn give(world: &mut World, who: Actor, def: WeaponId) -> Result<(), Blocker> {
    let rules = &world.game.rules;
    rules.weapons.find(def)?;
    let mut weapon = Weapon::new(def, rules);
    let Some(plan) = world.character_of(who).map(|it| it.meet(&weapon, true, rules)).transpose()?
    else {
        return Ok(());
    };
    if plan.result == WeaponResult::Refilled {
        world.with_character(who, |character, cx| character.refill_from(&mut weapon, cx.rules));
    } else {
        let weapon = issue(world, def);
        hand_over(world, who, weapon, plan);
    }
    let event = Event::WeaponTaken { who, weapon: def, result: plan.result };
    world.emit(Audience::Witnesses(who.entity), event);
    Ok(())
}

/// Puts a weapon in the slots of `who`, as `plan` says.
pub(crate) fn hand_over(world: &mut World, who: Actor, weapon: Weapon, plan: WeaponPickup) {
    if let Some(displaced) = plan.displaced {
        throw_away(world, who, displaced, TOSS_SPEED);
    }
    world.with_character(who, |character, cx| {
        let def = weapon.def();
        character.stow(weapon, cx);
        if plan.result == WeaponResult::Accepted {
            character.take_in_hand(Some(def), cx);
        }
    });
}

/// Throws a carried weapon ahead.
pub(crate) fn discard(world: &mut World, who: Actor, intent: Intent) -> Verdict {
    let id = WeaponId(intent.subject);
    if world.record_in_life(who).is_none_or(|it| it.character.weapon(id).is_none()) {
        return refuse(BlockerKind::NotOwned, world.game.rules.weapons.name(id));
    }
    throw_away(world, who, id, world.game.secrets.drops.throw_speed);
    Ok(())
}

fn throw_away(world: &mut World, who: Actor, id: WeaponId, speed: f32) {
    let thrown = world
        .with_character(who, |character, cx| Some((character.give_up(id, cx)?, character.yaw())));
    if let Some((weapon, yaw)) = thrown.flatten() {
        pickups::let_fall(world, who.into(), Collectible::Weapon(weapon), yaw, speed);
    }
}

/// Counts as returned the weapons whose definitions a reload has removed.
pub(crate) fn write_off_lost(world: &mut World, before: &Before) {
    world.tally_mut().weapons_returned +=
        before.world.weapons_at_large() - world.weapons_at_large();
}
