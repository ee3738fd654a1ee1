//! Menus, photo mode, the journal, the map and the settings.

mod character;
pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::{character::PhotoCamera, world::*};
