//! Datagrams and a stream over a WebSocket. It serves Gavel's own crates, and is no part of what a
//! release promises.
//!
//! A task runs the socket. Its owner holds a [`Peer`], and shares only bounded queues with that
//! task, so it never waits for the network. TCP would deliver every datagram however late, so
//! datagrams are refused while pings show a queue anywhere on the path.

#![doc(hidden)]

mod codec;
mod peer;
mod pump;
mod window;

use std::{sync::Arc, time::Duration};

use gavel_protocol::Close;
pub use peer::{Inbox, Peer};
use tokio::io::{AsyncRead, AsyncWrite};
pub use tungstenite::protocol::Role;

pub struct Config {
    pub role: Role,
    /// The silence after which the connection counts as lost.
    pub idle_timeout: Duration,
    /// How much later than the least round trip a pong may be before datagrams are refused.
    pub max_queue_delay: Duration,
    /// With this much of the stream waiting for the owner, the socket is not read.
    pub stream_receive_bytes: usize,
    /// The socket is read no faster, which bounds what a flood of empty frames or pings can cost.
    pub max_bytes_per_second: usize,
    /// What the other end is told if the [`Peer`] is dropped while open.
    pub close_on_drop: Close,
}

/// Takes a socket whose upgrade is done. The future must be spawned, and ends with the socket.
pub fn open<S: AsyncRead + AsyncWrite + Unpin>(
    socket: S,
    config: Config,
) -> (Peer, impl Future<Output = ()>) {
    let shared = Arc::new(peer::Shared::new(&config));
    let peer = Peer::new(shared.clone(), config.close_on_drop.clone());
    (peer, pump::Pump::new(socket, shared, config))
}
