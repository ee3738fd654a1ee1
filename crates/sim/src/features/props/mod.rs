//! Props: the named things of a level that move, or that characters use, touch or sit on.

mod attachment;
pub(crate) mod cue;
pub(crate) mod defs;
mod interaction;
pub(crate) mod load;
pub(crate) mod mechanism;
mod perception;
mod plan;
mod reach;
mod reload;
mod survey;
mod touch;
mod world;

pub(crate) use self::{attachment::PropAttachment, interaction::HeldUse, reload::*, world::*};

pub use self::{
    attachment::Cover,
    interaction::PropUse,
    perception::{Askers, Presence},
    survey::{Operation, PropStop, Survey},
};
