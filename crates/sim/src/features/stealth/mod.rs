//! Hiding, heart rate and breath.

pub(crate) mod defs;
pub(crate) mod load;
mod vitals;
mod world;

pub(crate) use self::{vitals::Vitals, world::*};

use std::collections::BTreeMap;

use gavel_protocol::PropId;
use serde::{Deserialize, Serialize};

use crate::{
    Cover,
    character::Mechanics::{self, *},
    world::Owner,
};

pub(crate) const HIDE: Mechanics = Predicted(|me, it, cx| me.occupy(PropId(it.subject), true, cx));
pub(crate) const UNHIDE: Mechanics = Predicted(|me, _, cx| me.ask_to_vacate(true, cx));
pub(crate) const PEEK: Mechanics = Predicted(|me, _, cx| me.take_cover(Cover::Peeking, cx));
pub(crate) const STOP_PEEKING: Mechanics = Predicted(|me, _, cx| me.ease_cover(Cover::Peeking, cx));
pub(crate) const HOLD_BREATH: Mechanics =
    Predicted(|me, _, cx| me.take_cover(Cover::HoldingBreath, cx));
pub(crate) const RELEASE_BREATH: Mechanics =
    Predicted(|me, _, cx| me.ease_cover(Cover::HoldingBreath, cx));

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// For each who has hidden: the ticks until it is next heard to breathe.
    breath_in: BTreeMap<Owner, u32>,
}
