//! Weapons: carrying, firing, reloading, throwing and dropping them.

mod attacks;
pub(crate) mod defs;
pub(crate) mod load;
mod loadout;
mod weapon;
mod world;

pub(crate) use self::{
    loadout::{Loadout, WeaponPickup},
    world::*,
};

use gavel_protocol::WeaponId;

use crate::{
    Character,
    character::Mechanics::{self, *},
};

pub(crate) const FIRE: Mechanics = Predicted(|me, _, cx| me.attack(cx));
pub(crate) const MELEE: Mechanics = Predicted(|me, _, cx| me.strike(cx));
pub(crate) const RELOAD: Mechanics = Predicted(|me, _, cx| me.reload(cx));
pub(crate) const EQUIP: Mechanics = Predicted(|me, it, cx| me.equip(WeaponId(it.subject), cx));
pub(crate) const UNEQUIP: Mechanics = Predicted(|me, _, cx| me.unequip(cx));
pub(crate) const CYCLE: Mechanics = Predicted(|me, it, cx| me.cycle(it.subject == 0, cx));
pub(crate) const DISCARD: Mechanics = Served(Character::ask_to_discard, discard);

pub use self::weapon::Weapon;
