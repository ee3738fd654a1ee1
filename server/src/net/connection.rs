//! One client's connection, of either transport. Its room drives it at each tick, and never waits
//! for it.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::{Duration, Instant},
};

use gavel_protocol::{Close, CloseReason, websocket::MAX_DATAGRAM_BYTES};

use super::{Slot, quic::QuicLink, websocket::WebSocketLink};

pub(crate) struct ClientConnection {
    link: Link,
    _slot: Slot,
}

pub(super) enum Link {
    Quic(Box<QuicLink>),
    WebSocket(Arc<WebSocketLink>),
}

/// Something that a client sent or did.
pub(crate) enum Received<'a> {
    Datagram { bytes: &'a [u8], arrived: Instant },
    Stream(&'a [u8]),
    Gone(CloseReason),
}

impl Link {
    pub fn address(&self) -> SocketAddr {
        match self {
            Self::Quic(link) => link.peer.remote_address(),
            Self::WebSocket(link) => link.address,
        }
    }

    /// The next bytes of the stream, before it has a room.
    pub async fn read_stream(&mut self) -> Result<Vec<u8>, Close> {
        let ended = || Close::new(CloseReason::Left, "the stream ended before its hello");
        match self {
            Self::Quic(link) => link.read_stream().await.ok_or_else(ended),
            Self::WebSocket(link) => link.peer.read_stream().await,
        }
    }

    /// Keeps it going while something else is awaited.
    pub async fn during<T>(&mut self, work: impl Future<Output = T>) -> T {
        match self {
            Self::Quic(link) => link.peer.during(work).await,
            Self::WebSocket(_) => work.await,
        }
    }
}

impl ClientConnection {
    pub(super) fn new(link: Link, slot: Slot) -> Self {
        Self { link, _slot: slot }
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.link.address()
    }

    /// Its name in logs.
    pub(super) fn transport(&self) -> &'static str {
        match self.link {
            Link::Quic(_) => "quic",
            Link::WebSocket(_) => "websocket",
        }
    }

    pub(super) fn rtt(&self) -> Duration {
        match &self.link {
            Link::Quic(link) => link.peer.rtt(),
            Link::WebSocket(link) => link.peer.rtt(),
        }
    }

    pub(super) fn max_datagram(&self) -> usize {
        match &self.link {
            Link::Quic(link) => link.max_datagram,
            Link::WebSocket(_) => MAX_DATAGRAM_BYTES,
        }
    }

    /// Its address, if that has changed since the last call.
    pub(super) fn take_migration(&mut self) -> Option<IpAddr> {
        match &mut self.link {
            Link::Quic(link) => link.take_migration(),
            Link::WebSocket(_) => None,
        }
    }

    /// Whether it must be driven far more often than at each tick.
    pub(super) fn is_downloading(&self) -> bool {
        matches!(&self.link, Link::Quic(link) if link.is_downloading())
    }

    /// Gives it a turn between ticks. A WebSocket has a task for that.
    pub(super) fn drive(&mut self, now: Instant) {
        if let Link::Quic(link) = &mut self.link {
            link.receive(now);
            link.send(now);
        }
    }

    /// Hands over all that arrived since the last tick, or says how the connection ended.
    pub(super) fn begin_tick(
        &mut self,
        now: Instant,
        deliver: impl FnMut(Received),
    ) -> Result<(), Close> {
        match &mut self.link {
            Link::Quic(link) => link.begin_tick(now, deliver),
            Link::WebSocket(link) => link.begin_tick(deliver),
        }
    }

    /// Returns whether the datagram was queued.
    pub(super) fn queue_datagram(&mut self, datagram: &[u8]) -> bool {
        match &mut self.link {
            Link::Quic(link) => link.queue_datagram(datagram),
            Link::WebSocket(link) => link.peer.queue_datagram(datagram, Instant::now()),
        }
    }

    pub(super) fn write_stream(&mut self, bytes: &[u8]) -> usize {
        match &mut self.link {
            Link::Quic(link) => link.write_stream(bytes),
            Link::WebSocket(link) => link.peer.write_stream(bytes),
        }
    }

    /// Sends what was queued.
    pub(super) fn send(&mut self, now: Instant) {
        match &mut self.link {
            Link::Quic(link) => link.send(now),
            Link::WebSocket(link) => link.peer.flush(),
        }
    }

    /// Sends the rest of the stream and the reason, within about a second.
    pub(super) async fn close(self, close: Close) {
        match self.link {
            Link::Quic(link) => link.close(close).await,
            Link::WebSocket(link) => {
                link.peer.close(&close);
                link.peer.closed().await;
            }
        }
    }

    /// For a connection that the client has ended.
    pub(super) fn abandon(self, close: &Close) {
        if let Link::Quic(link) = self.link {
            link.abandon(close);
        }
    }
}
