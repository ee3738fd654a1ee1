//! The HTTP side. It has a thread of its own, and reads only what the room publishes.

mod listener;
mod page;
mod routes;
mod tls;

pub(crate) use listener::serve;
pub(crate) use page::Page;
pub(crate) use routes::{Identity, Site};
pub(crate) use tls::tls_acceptor;
