//! Hiding, heart rate and breath.

pub(crate) mod defs;
pub(crate) mod load;
mod vitals;
mod world;

pub(crate) use self::{vitals::Vitals, world::*};

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::world::Owner;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// For each who has hidden: the ticks until it is next heard to breathe.
    breath_in: BTreeMap<Owner, u32>,
}
