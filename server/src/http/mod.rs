//! The HTTP side. It has a thread of its own, and reads only what the room publishes.

mod listener;
mod routes;

pub(crate) use listener::serve;
pub(crate) use routes::{Identity, Site};
