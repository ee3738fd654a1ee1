//! Moves bytes between a client core and one connection.

use std::time::Duration;

use gavel_protocol::{Close, CloseReason};
use gavel_quic::Peer;
use quinn_proto::{ConnectionError, StreamId};
use tokio::time::Instant;

use crate::ClientCore;

/// A server that has died says nothing, and the idle timeout is long. Silence is counted in checks,
/// so that a stall of this process is not held against the server.
const CHECK_PERIOD: Duration = Duration::from_millis(500);
const MAX_SILENT_CHECKS: u32 = 8;

pub(super) struct Connection {
    pub peer: Peer,
    stream: StreamId,
    unsent: Vec<u8>,
    checked_at: Instant,
    packets: u64,
    silent_checks: u32,
}

impl Connection {
    pub fn new(peer: Peer, stream: StreamId) -> Self {
        let (unsent, packets, silent_checks) = Default::default();
        Self { peer, stream, unsent, checked_at: Instant::now(), packets, silent_checks }
    }

    /// Sends the core's output. `now` counts from `origin`.
    pub fn send(&mut self, core: &mut ClientCore, origin: Instant, now: Duration) {
        while let Some(datagram) = core.poll_datagram(now) {
            // A connection that has ended is noticed on reading, and any other failure is a loss.
            let _ = self.peer.datagrams().send(datagram.into(), true);
        }
        while let Some(bytes) = core.poll_stream() {
            self.unsent.extend(bytes);
        }
        if !self.unsent.is_empty() {
            let taken = self.peer.write(self.stream, &self.unsent);
            self.unsent.drain(..taken.unwrap_or(self.unsent.len()));
        }
        self.peer.send((origin + now).into_std());
    }

    /// Gives the core all that has come.
    pub fn receive(&mut self, core: &mut ClientCore, origin: Instant) {
        let (moment, mut has_data) = (Instant::now(), false);
        self.peer.receive(moment.into_std(), |_, _| has_data = true);
        if has_data {
            let now = moment - origin;
            self.peer.read(self.stream, |bytes| core.handle_stream(bytes, now));
            while let Some(datagram) = self.peer.datagrams().recv() {
                core.handle_datagram(&datagram, now);
            }
        }
        if let Some(error) = self.peer.close_reason() {
            core.handle_close(to_close(error));
        }
    }

    /// Whether not even a keep-alive has been answered for four seconds.
    pub fn is_dead(&mut self, now: Instant) -> bool {
        if now >= self.checked_at + CHECK_PERIOD {
            let packets = self.peer.stats().udp_rx.datagrams;
            self.silent_checks = if packets == self.packets { self.silent_checks + 1 } else { 0 };
            (self.checked_at, self.packets) = (now, packets);
        }
        self.silent_checks >= MAX_SILENT_CHECKS
    }

    pub fn close(self, close: &Close) {
        self.peer.close(close.reason.code().into(), &close.detail);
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
