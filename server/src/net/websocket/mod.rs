//! The WebSocket transport, for clients that UDP does not reach.

mod link;
mod sockets;
mod upgrade;

pub(super) use link::WebSocketLink;
pub(crate) use sockets::WebSockets;
pub(crate) use upgrade::upgrade;
