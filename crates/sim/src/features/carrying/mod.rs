//! Loose objects, which are lifted, carried and thrown.

mod character;
pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::{
    character::{aim, let_fly, lower},
    world::*,
};

use gavel_protocol::{Actor, Intent};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// This tick's intents to lift something.
    requests: Vec<(Actor, Intent)>,
}

pub use self::character::CarriedObject;
