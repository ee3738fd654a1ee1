//! What the page's HUD shows besides the view model's.

mod plan;
mod plates;

pub use self::{
    plan::plan,
    plates::{Plate, plates},
};
