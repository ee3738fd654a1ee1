//! Things that fly, and run their steps where they burst.

pub(crate) mod defs;
pub(crate) mod flight;
pub(crate) mod load;
mod world;

use serde::{Deserialize, Serialize};

pub(crate) use self::world::*;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// Since they were last trimmed.
    launched: usize,
}
