//! Gavel's client core, its QUIC driver and the load test.

mod core;

pub use crate::core::{ClientConfig, ClientCore, ClientStats, ClientStatus, IntentError};
