//! Locks that open to a sequence of symbols.

pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::world::*;
