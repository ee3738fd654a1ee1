//! Props: the named things of a level that move, or that characters use, touch or sit on.

mod attachment;
pub(crate) mod cue;
pub(crate) mod defs;
mod interaction;
pub(crate) mod load;
pub(crate) mod mechanism;
pub(crate) mod motion;
mod reach;
mod reload;
mod touch;
mod world;

pub(crate) use self::{attachment::PropAttachment, interaction::HeldUse, reload::*, world::*};

use gavel_protocol::PropId;

use crate::character::Mechanics::{self, *};

pub(crate) const INTERACT: Mechanics = Served(
    |me, it, cx| me.ask_to_use(*it, cx),
    |world, who, it| use_prop(world, who, PropId(it.subject), None),
);
pub(crate) const HOLD: Mechanics = Predicted(|me, it, cx| me.take_hold(it, cx));
pub(crate) const RELEASE: Mechanics = Predicted(|me, _, cx| me.let_go(cx));
pub(crate) const SIT: Mechanics = Predicted(|me, it, cx| me.occupy(PropId(it.subject), false, cx));
pub(crate) const STAND_UP: Mechanics = Predicted(|me, _, cx| me.ask_to_vacate(false, cx));

pub use self::{attachment::Cover, interaction::PropUse};
