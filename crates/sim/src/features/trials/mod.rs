//! Challenges that set one player against a goal, a clock, or both.

pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::world::*;
