//! The QUIC transport: one endpoint, admission, and each room's connections.

mod accept;
mod admission;
mod connection;
mod endpoint;
mod fairness;
mod transport;
mod web;

pub(crate) use accept::Acceptor;
pub(crate) use admission::{Admission, Slot};
pub(crate) use connection::{ClientConnection, Received, close_code};
pub(crate) use endpoint::{bind, open};
pub(crate) use transport::RoomTransport;
