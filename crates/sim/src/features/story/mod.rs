//! What dialogues, puzzles, trials and cutscenes share. One that is under way is kept by name, and ends
//! if the game has no such definition.

mod character;
pub(crate) mod defs;
mod describe;
pub(crate) mod load;
mod world;

pub(crate) use self::{describe::*, world::*};
