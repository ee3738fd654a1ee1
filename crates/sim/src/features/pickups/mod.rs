//! Pickups, weapons and stacks of items while they lie in the world, and collecting them.

mod collecting;
pub(crate) mod defs;
pub(crate) mod load;
mod lying;
mod places;

pub(crate) use self::{collecting::*, lying::*};

use gavel_protocol::{Actor, Intent};
use serde::{Deserialize, Serialize};

use crate::{
    Character,
    character::Mechanics::{self, *},
};

/// It competes with the touches and the other requests of the whole tick.
pub(crate) const PICK_UP: Mechanics =
    Queued(Character::passes_gate_living, |world, who, intent| {
        world.features_mut().pickups.requests.push((who, intent));
    });

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// This tick's intents to pick something up.
    requests: Vec<(Actor, Intent)>,
    /// The spawners that something was taken from in the last step.
    collected: Vec<u16>,
}

pub use self::places::PickupPlace;
