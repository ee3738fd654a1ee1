//! Spawners, which keep the level stocked.

pub(crate) mod defs;
pub(crate) mod load;
mod reload;
mod world;

pub(crate) use self::{reload::*, world::*};
