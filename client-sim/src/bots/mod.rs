//! Headless clients that act only on their view, and the load test made of many of them.

mod bot;
mod fleet;
mod meshes;
mod report;
mod senses;

pub use fleet::{Bots, BotsConfig, Observer, TokenSource};
pub use gavel_ai::Behavior;
pub use report::Report;
pub use senses::senses;
