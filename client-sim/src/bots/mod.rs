//! Headless clients that act only on their view, and the load test made of many of them.

mod bot;
mod fleet;
mod meshes;
mod report;
mod senses;

pub use fleet::{Bots, BotsConfig, Destination, Observer, TokenSource};
pub use gavel_ai::Behavior;
pub use report::{Report, Transports};
pub use senses::senses;
