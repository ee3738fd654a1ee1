//! Gavel's client core, its QUIC driver and the load test.

#[cfg(feature = "bots")]
pub mod bots;
mod core;
#[cfg(feature = "quic")]
pub mod quic;

pub use crate::core::{ClientConfig, ClientCore, ClientStats, ClientStatus, IntentError};
