//! Lasting areas: clouds, fires and the level's hazards.

pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::world::*;
