//! One client's QUIC connection. Its room drives it at each tick, and never waits for it.

use std::{
    collections::VecDeque,
    net::IpAddr,
    time::{Duration, Instant},
};

use bytes::{Buf, Bytes};
use gavel_protocol::{Close, CloseReason};
use gavel_quic::Peer;
use metrics::Counter;
use quinn_proto::{Connection, ConnectionError, StreamId, VarInt};
use tokio::time::{timeout, timeout_at};

use super::{
    fairness::StreamFairness,
    web::{self, Session},
};
use crate::net::Received;

/// How long a close waits for the client to acknowledge the stream.
pub(super) const LINGER: Duration = Duration::from_secs(1);
/// The datagrams that may wait for a tick. An honest client sends one a tick, and each repeats
/// what the ones before it said.
const MAX_INBOX: usize = 64;
/// A connection that sends this much at once is downloading, for at least this long.
const BULK_BYTES: usize = 4 << 10;
const BULK_SPAN: Duration = Duration::from_millis(500);

pub(crate) struct QuicLink {
    pub peer: Peer,
    /// Its address at the last check.
    known_address: IpAddr,
    stream: StreamId,
    /// The WebTransport session of a browser.
    session: Option<Box<Session>>,
    datagram_header: &'static [u8],
    /// As of this tick's beginning.
    pub max_datagram: usize,
    /// With the time of arrival: clients set their clocks by how early their commands come.
    inbox: VecDeque<(Instant, Bytes)>,
    dropped: Counter,
    /// What quinn reports as free when no datagram is queued.
    empty_outbox: usize,
    fairness: StreamFairness,
    datagrams_allowed: bool,
    bulk_until: Option<Instant>,
}

impl QuicLink {
    pub(super) fn new(
        mut peer: Peer,
        stream: StreamId,
        session: Option<Session>,
        dropped: Counter,
    ) -> Self {
        Self {
            empty_outbox: peer.datagrams().send_buffer_space(),
            known_address: peer.remote_address().ip(),
            peer,
            stream,
            datagram_header: if session.is_some() { web::DATAGRAM_HEADER } else { &[] },
            session: session.map(Box::new),
            max_datagram: 0,
            inbox: VecDeque::new(),
            dropped,
            fairness: StreamFairness::default(),
            datagrams_allowed: true,
            bulk_until: None,
        }
    }

    /// The next bytes of the stream, before it has a room.
    pub async fn read_stream(&mut self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.peer.until(|peer| {
            let is_open = peer.read(self.stream, |more| bytes.extend_from_slice(more));
            (!is_open || !bytes.is_empty()).then_some(())
        });
        read.await.ok().and(Some(bytes)).filter(|it| !it.is_empty())
    }

    /// Its address, if that has changed since the last call.
    pub fn take_migration(&mut self) -> Option<IpAddr> {
        let address = self.peer.remote_address().ip();
        (std::mem::replace(&mut self.known_address, address) != address).then_some(address)
    }

    /// Whether its packets are paced so closely that a turn in each tick would slow them.
    pub fn is_downloading(&self) -> bool {
        self.bulk_until.is_some()
    }

    /// Hands over all that arrived since the last tick, or says how the connection ended.
    pub fn begin_tick(
        &mut self,
        now: Instant,
        mut deliver: impl FnMut(Received),
    ) -> Result<(), Close> {
        self.receive(now);
        for (arrived, bytes) in self.inbox.drain(..) {
            deliver(Received::Datagram { bytes: &bytes, arrived });
        }
        let is_open = self.peer.read(self.stream, |bytes| deliver(Received::Stream(bytes)));
        if let Some(close) = self.close_reason(is_open) {
            return Err(close);
        }
        if self.has_queued_datagrams() {
            // The acknowledgements just read may let them go.
            self.send(now);
        }
        let max_size = self.peer.datagrams().max_size().unwrap_or(0);
        self.max_datagram = max_size.saturating_sub(self.datagram_header.len());
        let queued = self.has_queued_datagrams();
        self.datagrams_allowed = self.fairness.allows_datagrams(queued);
        Ok(())
    }

    pub fn receive(&mut self, now: Instant) {
        let keep = |connection: &mut Connection, arrived| {
            while let Some(mut datagram) = connection.datagrams().recv() {
                if datagram.starts_with(self.datagram_header) && self.inbox.len() < MAX_INBOX {
                    datagram.advance(self.datagram_header.len());
                    self.inbox.push_back((arrived, datagram));
                } else {
                    self.dropped.increment(1);
                }
            }
        };
        self.peer.receive(now, keep);
    }

    /// Sends what was queued: a tick's acknowledgements, events and snapshot share a packet.
    pub fn send(&mut self, now: Instant) {
        self.bulk_until.take_if(|until| *until < now);
        if self.peer.send(now) >= BULK_BYTES {
            self.bulk_until = Some(now + BULK_SPAN);
        }
    }

    /// Returns whether the datagram was queued. It pushes out the oldest if there is no room.
    pub fn queue_datagram(&mut self, datagram: &[u8]) -> bool {
        let whole = || [self.datagram_header, datagram].concat().into();
        self.datagrams_allowed && self.peer.datagrams().send(whole(), true).is_ok()
    }

    pub fn write_stream(&mut self, bytes: &[u8]) -> usize {
        self.peer.write(self.stream, bytes).unwrap_or(0)
    }

    /// A close discards what the client has yet to acknowledge, so the stream is drained first.
    pub async fn close(mut self, close: Close) {
        let deadline = tokio::time::Instant::now() + LINGER;
        let drain_timeout = if self.session.is_some() { LINGER / 2 } else { LINGER };
        let is_stuck = timeout(drain_timeout, self.peer.finish(self.stream)).await.is_err();
        if let Some(session) = &self.session {
            if is_stuck {
                // The reason needs room in the send window that the stream fills.
                let _ = self.peer.send_stream(self.stream).reset(VarInt::from_u32(0));
            }
            let _ = timeout_at(deadline, session.close(&mut self.peer, &close)).await;
        }
        close_now(self.peer, &close);
    }

    /// For a connection that the client has ended.
    pub fn abandon(self, close: &Close) {
        match self.session {
            Some(_) => self.peer.close(web::H3_NO_ERROR, ""),
            None => close_now(self.peer, close),
        }
    }

    fn has_queued_datagrams(&mut self) -> bool {
        self.peer.datagrams().send_buffer_space() < self.empty_outbox
    }

    fn close_reason(&mut self, is_stream_open: bool) -> Option<Close> {
        let poll_close = self.session.as_mut().and_then(|it| it.poll_close(&mut self.peer));
        poll_close.or_else(|| match self.peer.close_reason() {
            // A browser's code is HTTP/3's, and no `CloseReason`.
            Some(ConnectionError::ApplicationClosed(_)) if self.session.is_some() => {
                Some(web::page_gone())
            }
            Some(ConnectionError::ApplicationClosed(by_client)) => {
                Some(Close::from_wire(by_client.error_code.into_inner(), &by_client.reason))
            }
            Some(error) => Some(Close::new(CloseReason::ConnectionLost, error.to_string())),
            // A browser ends its streams as it closes, and its reason may come after.
            None if is_stream_open || self.session.is_some() => None,
            None => Some(Close::new(CloseReason::Left, "the client ended its stream")),
        })
    }
}

pub(crate) fn close_code(reason: CloseReason) -> VarInt {
    reason.code().into()
}

pub(super) fn close_now(peer: Peer, close: &Close) {
    peer.close(close_code(close.reason), &close.detail);
}
