//! Cutscenes, which the whole room watches.

pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::world::*;
