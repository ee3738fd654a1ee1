//! Gavel's dedicated server.

pub mod core;
