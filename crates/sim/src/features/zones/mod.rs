//! A level's named points and zones, and who is in a zone or touches an entity.

pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::world::*;
