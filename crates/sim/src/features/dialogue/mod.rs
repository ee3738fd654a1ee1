//! Conversations with props, along a graph of lines and choices.

pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::world::*;
