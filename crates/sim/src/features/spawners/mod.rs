//! Spawners, which make things in the level and replace them.

pub(crate) mod defs;
pub(crate) mod load;
mod reload;
mod world;

pub(crate) use self::{reload::*, world::*};
