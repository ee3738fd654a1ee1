//! Weapons, and the slots that carry them.

use gavel_protocol::{AbilityId, SlotId, Text};
use serde::{Deserialize, Serialize};

use crate::defs::PickupRules;

/// A class of slot, such as big guns.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SlotDef {
    pub count: u8,
    /// Its weapons are thrown with their own key, and never held.
    pub thrown: bool,
}

/// A kind of weapon. Ammunition and the refire timer belong to each instance.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WeaponDef {
    pub name: Text,
    pub slot: SlotId,
    pub attack: AbilityId,
    /// Without it the weapon has no reserve, and refills go straight to the magazine.
    pub reload: Option<AbilityId>,
    /// Without it the weapon needs no ammunition.
    pub magazine: Option<u16>,
    pub(crate) reserve: u16,
    pub max_reserve: u16,
    /// Holding the trigger keeps it attacking.
    pub automatic: bool,
    /// The time from one attack's start to the next.
    pub refire: crate::defs::Period,
    /// The ticks from taking it in hand to its first use.
    pub(crate) equip: u32,
    pub guard: Option<Guard>,
    pub recoil: Recoil,
    pub pickup_rules: PickupRules,
    pub on_death: DropPolicy,
    pub(crate) on_leave: DropPolicy,
}

/// What becomes of a weapon whose carrier is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum DropPolicy {
    Drop,
    /// It comes into the next life as it is.
    Keep,
    /// It leaves the match, and its spawner may issue another.
    Pool,
}

/// How a weapon blocks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Guard {
    /// The share of a hit that it stops.
    pub(crate) share: f32,
    /// It covers this far to each side of the aim.
    pub(crate) half_angle: f32,
    /// Stamina for each point stopped.
    pub(crate) stamina_cost: f32,
}

/// How firing on throws a weapon's aim off. Angles are in degrees.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recoil {
    /// How far right and up the aim has been kicked after each shot.
    pub(crate) pattern: Vec<glam::Vec2>,
    /// The spread that each shot adds.
    pub(crate) bloom: f32,
    pub(crate) max_bloom: f32,
    /// The ticks that it takes to come to rest from its worst.
    pub(crate) settle: u32,
}
