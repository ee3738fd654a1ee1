//! Runs a game's Luau scripts on Gavel's game API.
//!
//! Give [`luau`] to [`Modes::with_scripts`](gavel_sim::Modes::with_scripts). A call has no file,
//! clock or chance but the world's, its work is bounded, and nothing lasts in the VM.

mod analysis;
mod api;
mod convert;
mod definitions;
mod failure;
mod freeze;
mod handle;
mod hooks;
mod host;
mod names;
mod program;
mod rewrite;
mod sandbox;
mod state;
mod vm;

pub use self::{
    definitions::{reference, type_definitions},
    program::luau,
};

/// The built-in modes, and scripts.
pub fn modes() -> gavel_sim::Modes {
    gavel_sim::Modes::default().with_scripts(luau)
}
