//! Runs a [`ClientCore`](crate::ClientCore) over QUIC, on a tokio runtime.

mod client;
mod connection;
mod dialer;
mod impaired;
mod trust;

pub use client::QuicClient;
pub use dialer::{ConnectError, Dialer, Target};
pub use impaired::LinkControl;
pub use trust::Trust;
