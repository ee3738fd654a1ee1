//! How players reach rooms: QUIC and WebSocket, with one admission and one way into a room.

mod accept;
mod admission;
mod connection;
pub(crate) mod quic;
mod transport;
pub(crate) mod websocket;

pub(crate) use accept::Acceptor;
pub(crate) use admission::{Admission, Slot, Source};
pub(crate) use connection::{ClientConnection, Received};
pub(crate) use transport::RoomTransport;
pub(crate) use websocket::WebSockets;
