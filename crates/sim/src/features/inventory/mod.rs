//! Items: holding, wearing, using and discarding them.

mod character;
pub(crate) mod defs;
mod key_items;
pub(crate) mod load;
mod world;

pub(crate) use self::{character::has_item_for, key_items::*, world::*};

use std::collections::BTreeMap;

use gavel_protocol::{ItemId, PlayerId};
use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{
    Character,
    character::{
        Mechanics::{self, *},
        only,
    },
    defs::Verb,
};

pub(crate) const USE_ITEM: Mechanics =
    Predicted(|me, it, cx| me.use_item(Verb::UseItem, ItemId(it.subject), cx));
pub(crate) const CONSUME: Mechanics =
    Predicted(|me, it, cx| me.use_item(Verb::Consume, ItemId(it.subject), cx));
pub(crate) const EQUIP: Mechanics =
    Served(Character::may_rearrange, |world, who, it| only(wear(world, who, ItemId(it.subject))));
pub(crate) const UNEQUIP: Mechanics = Served(Character::may_rearrange, |world, who, it| {
    only(take_off(world, who, ItemId(it.subject)))
});
pub(crate) const DISCARD: Mechanics =
    Served(Character::may_rearrange, |world, who, it| only(discard_items(world, who, it)));

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// Where each holder of a key item last stood safely.
    footings: BTreeMap<PlayerId, IVec3>,
}
