//! Runs a [`ClientCore`](crate::ClientCore) over QUIC, on a tokio runtime.

mod client;
mod dialer;
mod trust;

pub use client::QuicClient;
pub use dialer::{ConnectError, Dialer, Target};
pub use trust::Trust;
