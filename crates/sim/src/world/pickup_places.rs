//! Where a level offers things to take, and which were just taken.

use glam::Vec3;

use super::{
    World,
    items::{Collectible, Item},
};
use crate::{Game, secrets::Product};

/// A `[[pickup]]`, or a spawner of pickups or weapons.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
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
            let name = spawner.makes.iter().find_map(|product| match *product {
                Product::Pickup(pickup) => Some(self.rules.pickups.name(pickup)),
                Product::Weapon(weapon) => Some(self.rules.weapons.name(weapon)),
                Product::Character(_) | Product::Loose(_) => None,
            })?;
            Some(PickupPlace { number, name, at: spawner.at })
        })
    }
}

impl World {
    /// The numbers of the places that something was taken from in the last step.
    pub fn places_collected(&self) -> &[u16] {
        &self.scratch.collected
    }
}

impl Item {
    /// The spawner that put it where it lies.
    pub fn place(&self) -> Option<u16> {
        match &self.thing {
            _ if self.is_drop => None,
            Collectible::Pickup { home, .. } => *home,
            Collectible::Weapon(weapon) => weapon.home,
            Collectible::Stack { .. } => None,
        }
    }
}
