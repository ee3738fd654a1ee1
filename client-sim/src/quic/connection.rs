//! Moves bytes between a client core and one connection.

use std::{
    task::{Context, Poll},
    time::Duration,
};

use gavel_protocol::{Close, CloseReason};
use gavel_quic::Peer;
use quinn_proto::{ConnectionError, StreamId};
use tokio::time::Instant;

use super::Transport;
use crate::ClientCore;

/// A server that has died says nothing, and the idle timeout is long. Silence is counted in checks,
/// so that a stall of this process is not held against the server.
const CHECK_PERIOD: Duration = Duration::from_millis(500);
const MAX_SILENT_CHECKS: u32 = 8;

pub(super) struct Connection {
    link: Link,
    unsent: Vec<u8>,
    checked_at: Instant,
    received: u64,
    silent_checks: u32,
}

enum Link {
    Quic(Peer, StreamId),
    WebSocket(gavel_websocket::Peer),
}

impl Connection {
    pub fn over_quic(peer: Peer, stream: StreamId) -> Self {
        Self::new(Link::Quic(peer, stream))
    }

    pub fn over_websocket(peer: gavel_websocket::Peer) -> Self {
        Self::new(Link::WebSocket(peer))
    }

    fn new(link: Link) -> Self {
        Self { link, unsent: Vec::new(), checked_at: Instant::now(), received: 0, silent_checks: 0 }
    }

    pub fn transport(&self) -> Transport {
        match self.link {
            Link::Quic(..) => Transport::Quic,
            Link::WebSocket(_) => Transport::WebSocket,
        }
    }

    /// Sends the core's output. `now` counts from `origin`.
    pub fn send(&mut self, core: &mut ClientCore, origin: Instant, now: Duration) {
        let moment = (origin + now).into_std();
        while let Some(datagram) = core.poll_datagram(now) {
            // A connection that has ended is noticed on reading, and any other failure is a loss.
            match &mut self.link {
                Link::Quic(peer, _) => _ = peer.datagrams().send(datagram.into(), true),
                Link::WebSocket(peer) => _ = peer.queue_datagram(&datagram, moment),
            }
        }
        while let Some(bytes) = core.poll_stream() {
            self.unsent.extend(bytes);
        }
        if !self.unsent.is_empty() {
            let taken = match &mut self.link {
                Link::Quic(peer, stream) => peer.write(*stream, &self.unsent),
                Link::WebSocket(peer) => Some(peer.write_stream(&self.unsent)),
            };
            self.unsent.drain(..taken.unwrap_or(self.unsent.len()));
        }
        match &mut self.link {
            Link::Quic(peer, _) => _ = peer.send(moment),
            Link::WebSocket(peer) => peer.flush(),
        }
    }

    /// When it must be driven, even if nothing has come.
    pub fn next_wake(&mut self) -> Option<Instant> {
        match &mut self.link {
            Link::Quic(peer, _) => peer.poll_timeout().map(Instant::from),
            Link::WebSocket(_) => None,
        }
    }

    /// Ready when [`Connection::receive`] has something to take in.
    pub fn poll_incoming(&self, cx: &mut Context) -> Poll<()> {
        match &self.link {
            Link::Quic(peer, _) => peer.poll_incoming(cx),
            Link::WebSocket(peer) => peer.poll_incoming(cx),
        }
    }

    /// Gives the core all that has come.
    pub fn receive(&mut self, core: &mut ClientCore, origin: Instant) {
        let moment = Instant::now();
        let now = moment - origin;
        let ended = match &mut self.link {
            Link::Quic(peer, stream) => {
                let mut has_data = false;
                peer.receive(moment.into_std(), |_, _| has_data = true);
                if has_data {
                    peer.read(*stream, |bytes| core.handle_stream(bytes, now));
                    while let Some(datagram) = peer.datagrams().recv() {
                        core.handle_datagram(&datagram, now);
                    }
                }
                peer.close_reason().map(to_close)
            }
            Link::WebSocket(peer) => {
                let (inbox, ended) = peer.receive();
                if !inbox.stream.is_empty() {
                    core.handle_stream(&inbox.stream, now);
                }
                inbox.datagrams.iter().for_each(|(_, it)| core.handle_datagram(it, now));
                ended
            }
        };
        ended.into_iter().for_each(|close| core.handle_close(close));
    }

    /// Whether not even a keep-alive has been answered for four seconds.
    pub fn is_dead(&mut self, now: Instant) -> bool {
        if now >= self.checked_at + CHECK_PERIOD {
            let received = match &self.link {
                Link::Quic(peer, _) => peer.stats().udp_rx.datagrams,
                Link::WebSocket(peer) => peer.bytes_received(),
            };
            self.silent_checks = if received == self.received { self.silent_checks + 1 } else { 0 };
            (self.checked_at, self.received) = (now, received);
        }
        self.silent_checks >= MAX_SILENT_CHECKS
    }

    pub fn close(self, close: &Close) {
        match self.link {
            Link::Quic(peer, _) => peer.close(close.reason.code().into(), &close.detail),
            Link::WebSocket(peer) => peer.close(close),
        }
    }
}

pub(super) fn to_close(error: &ConnectionError) -> Close {
    match error {
        ConnectionError::ApplicationClosed(close) => {
            Close::from_wire(close.error_code.into_inner(), &close.reason)
        }
        error => Close::new(CloseReason::ConnectionLost, error.to_string()),
    }
}
