//! What can be put in the world.

use gavel_protocol::{
    AreaId, ClassId, EntityDefId, IdSet, ItemId, LooseId, PickupId, TagId, Text, WeaponId,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Affects, Expression, Outcome, Period, Step, interest::Relevance};

/// A definition from which an entity can be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Prefab {
    Plain(EntityDefId),
    /// One that no player owns.
    Character(ClassId),
    Pickup(PickupId),
    Weapon(WeaponId),
    /// So many of an item, lying on the ground.
    Stack(ItemId, u16),
    Loose(LooseId),
    Area(AreaId),
}

/// A kind of plain entity. It stays where it is put.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EntityDef {
    pub name: Text,
    pub tags: IdSet<TagId>,
    /// Of its box, which stands on its position and turns with it.
    pub size: Vec3,
    /// Without it, nothing can hurt it.
    pub health: Option<f32>,
    pub blocks: Blocks,
    /// Those for whom it blocks nothing, and whose shots pass through it.
    pub lets_through: Affects,
    /// They run each `period`, or else once, when one of `strikes` touches it.
    pub steps: Vec<Step>,
    pub period: Option<Period>,
    pub strikes: Affects,
    /// The ticks before its steps can run.
    pub(crate) delay: u32,
    pub(crate) captures: Vec<Expression>,
    /// How near a character must come for hooks to hear of it.
    pub touch: Option<f32>,
    pub(crate) lifetime: Option<u32>,
    pub(crate) relevance: Relevance,
    pub(crate) on_destroyed: Vec<Outcome>,
}

/// What an entity's box stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blocks {
    pub bodies: bool,
    pub shots: bool,
    pub sight: bool,
}
