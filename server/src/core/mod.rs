//! One room's sessions and replication, with no socket and no clock.

mod transport;

pub use transport::{ConnectionId, Transport};
