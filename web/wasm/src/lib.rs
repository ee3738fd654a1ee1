//! The client core for the browser. Views cross to the page as JSON, and `Tsify` gives their types.

mod client;
mod hud;
mod scene;

pub use client::Client;
