//! The HTTP side. It has a thread of its own, reads only what the rooms publish, and hands
//! WebSockets to the acceptor.

mod connections;
mod cors;
mod listener;
mod page;
mod ports;
mod replay_server;
mod routes;

pub(crate) use page::Page;
pub(crate) use ports::Listeners;
pub use replay_server::ReplayServer;
pub(crate) use routes::PublicRoutes;
