//! Runs a [`ClientCore`](crate::ClientCore) over QUIC, on a tokio runtime.

mod client;
mod connection;
mod dialer;
mod impaired;
mod levels;
mod trust;

pub use client::QuicClient;
pub use dialer::{ConnectError, Dialer, Target};
pub use impaired::ImpairedLink;
pub use levels::LevelCache;
pub use trust::Trust;
