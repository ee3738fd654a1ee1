//! The HTTP side. It has a thread of its own, and reads only what the rooms publish.

mod connections;
mod listener;
mod page;
mod ports;
mod routes;
mod theatre;
mod tls;

pub(crate) use page::Page;
pub(crate) use ports::Listeners;
pub(crate) use routes::Site;
pub use theatre::Theatre;
