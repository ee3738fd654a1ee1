//! Where a level offers things to take, and which were just taken.

use glam::Vec3;

use super::lying::{Collectible, Lying};
use crate::{
    Game,
    defs::Prefab,
    world::{Entity, World},
};

/// A `[[pickup]]`, or a spawner of pickups or weapons.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PickupPlace<'a> {
    /// What [`World::places_collected`] calls it.
    pub number: u16,
    /// The first pickup or weapon that it makes.
    pub name: &'a str,
    pub at: Vec3,
}

impl Game {
    /// All of them, whether or not they can be reached.
    pub fn pickup_places(&self) -> impl Iterator<Item = PickupPlace<'_>> {
        (0..).zip(&self.secrets.places.spawners).filter_map(|(number, spawner)| {
            let name = spawner.makes.iter().find_map(|prefab| match *prefab {
                Prefab::Pickup(pickup) => Some(self.rules.pickups.name(pickup)),
                Prefab::Weapon(weapon) => Some(self.rules.weapons.name(weapon)),
                _ => None,
            })?;
            Some(PickupPlace { number, name, at: spawner.at })
        })
    }
}

impl World {
    /// The numbers of the places that something was taken from in the last step.
    pub fn places_collected(&self) -> &[u16] {
        &self.features().pickups.collected
    }
}

/// The spawner that put it where it lies.
pub(super) fn place_of(entity: &Entity, lying: &Lying) -> Option<u16> {
    match &lying.thing {
        _ if lying.is_drop => None,
        Collectible::Weapon(weapon) => weapon.spawner,
        Collectible::Pickup(_) | Collectible::Stack { .. } => entity.spawner,
    }
}
