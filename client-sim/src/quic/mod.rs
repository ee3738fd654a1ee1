//! Runs a [`ClientCore`](crate::ClientCore) over QUIC or a WebSocket, on a tokio runtime.

mod client;
mod connection;
mod dialer;
mod error;
mod hosts;
mod impaired;
mod info;
mod levels;
mod race;
mod site;
mod sockets;
mod transport;
mod trust;
mod url;

pub use client::QuicClient;
pub use dialer::{Dialer, Target};
pub use error::ConnectError;
pub(crate) use hosts::resolve;
pub use impaired::ImpairedLink;
#[doc(hidden)]
pub use info::ServerInfo;
pub use levels::LevelCache;
pub use transport::Transport;
pub use trust::Trust;
