//! Pickups, weapons and stacks of items while they lie in the world, and collecting them.

mod collecting;
pub(crate) mod defs;
pub(crate) mod load;
mod lying;
mod places;

pub(crate) use self::{collecting::*, lying::*};

use gavel_protocol::{Actor, Intent};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// This tick's intents to pick something up.
    requests: Vec<(Actor, Intent)>,
    /// The spawners that something was taken from in the last step.
    collected: Vec<u16>,
}

pub use self::places::PickupPlace;
