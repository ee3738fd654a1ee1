//! What the core needs from a network.

use std::{fmt, time::Duration};

use gavel_protocol::Close;

/// Names a connection. The driver picks it, and never uses one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub u64);

impl fmt::Display for ConnectionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Carries a room's bytes. A connection is datagrams plus one bidirectional stream, which the
/// client opens. No method may block, and each must tolerate a connection that is already gone.
pub trait Transport {
    /// The largest datagram that can be sent now. It may fall mid-connection.
    fn max_datagram(&self, connection: ConnectionId) -> usize;

    /// The round trip as the transport measures it.
    fn rtt(&self, connection: ConnectionId) -> Duration;

    /// Sends a datagram or drops it. When congested, drop the oldest: only the newest matters.
    fn send_datagram(&mut self, connection: ConnectionId, datagram: &[u8]);

    /// Returns how many of `bytes` the stream took. The core keeps the rest, within a bound, and
    /// offers them again on the next tick.
    fn write_stream(&mut self, connection: ConnectionId, bytes: &[u8]) -> usize;

    /// Ends the connection. The core has forgotten it by then, and ignores what still arrives.
    fn close(&mut self, connection: ConnectionId, close: &Close);
}
