//! Things that an inventory holds.

use gavel_protocol::{AbilityId, EffectId, EquipmentSlotId, IdSet, TagId, Text};
use serde::{Deserialize, Serialize};

use crate::defs::{Outcome, PickupRules};

/// The most of one kind that a character holds.
pub(crate) const MAX_COUNT: u16 = 9999;

/// A kind of item.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ItemDef {
    pub name: Text,
    pub description: Option<Text>,
    /// How many make one stack, which takes one slot.
    pub stack: u16,
    /// It takes no slot and cannot be discarded. One stack is the most that is held.
    pub key_item: bool,
    pub equipment: Option<Equipment>,
    pub usage: Option<Usage>,
    /// How a stack of it behaves on the ground.
    pub(crate) pickup_rules: PickupRules,
}

/// What an item does while it is worn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Equipment {
    pub slot: EquipmentSlotId,
    pub tags: IdSet<TagId>,
    /// All are endless.
    pub effects: Vec<EffectId>,
}

/// What using an item does.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Usage {
    /// It has the gate, the timing and the states.
    pub ability: AbilityId,
    /// One is spent at the commit.
    pub consumed: bool,
    pub outcomes: Vec<Outcome>,
}
