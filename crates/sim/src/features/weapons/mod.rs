//! Weapons: carrying, firing, reloading, throwing and dropping them.

mod attacks;
pub(crate) mod defs;
pub(crate) mod load;
mod loadout;
mod recoil;
mod weapon;
mod world;

pub(crate) use self::{
    loadout::{Loadout, WeaponPickup},
    world::*,
};

pub use self::weapon::Weapon;
