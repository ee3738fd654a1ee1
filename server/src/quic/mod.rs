//! The QUIC transport: one endpoint, who is let in, and moving each room's bytes.

mod accept;
mod admission;
mod endpoint;
mod link;
mod links;
mod share;
mod web;

pub(crate) use accept::Acceptor;
pub(crate) use admission::{Admission, Slot};
pub(crate) use endpoint::{bind, open};
pub(crate) use link::{Link, Received, close_code};
pub(crate) use links::Links;
