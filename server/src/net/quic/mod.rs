//! The QUIC transport: one endpoint, for native clients and for WebTransport.

mod endpoint;
mod fairness;
mod handshake;
mod link;
mod web;

pub(crate) use endpoint::{bind, open};
pub(crate) use handshake::accept_all;
pub(crate) use link::{QuicLink, close_code};
