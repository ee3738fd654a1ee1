//! Items: holding, wearing, using and discarding them.

mod character;
pub(crate) mod defs;
mod key_items;
pub(crate) mod load;
mod world;

pub(crate) use self::{character::has_item_for, key_items::*, world::*};

use std::collections::BTreeMap;

use gavel_protocol::PlayerId;
use glam::IVec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// Where each holder of a key item last stood safely.
    footings: BTreeMap<PlayerId, IVec3>,
}
