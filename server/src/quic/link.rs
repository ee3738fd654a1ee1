//! One client's connection, used without ever waiting.

use std::{
    net::SocketAddr,
    pin::pin,
    task::{Context, Poll, Waker},
    time::Duration,
};

use gavel_protocol::{Close, CloseReason};
use metrics::Counter;
use quinn::{Connection, ConnectionError, RecvStream, SendStream, VarInt};
use tokio::time::{Instant, timeout, timeout_at};

use super::{
    admission::Slot,
    inbox::Inbox,
    share::Share,
    web::{self, Session},
};

/// How long a close waits for the client to acknowledge the stream.
pub(super) const LINGER: Duration = Duration::from_secs(1);

pub(crate) struct Link {
    connection: Connection,
    send: SendStream,
    recv: RecvStream,
    /// A browser has one.
    session: Option<Box<Session>>,
    datagram_header: &'static [u8],
    inbox: Inbox,
    /// What quinn reports as free when no datagram is queued.
    empty_outbox: usize,
    share: Share,
    datagrams_allowed: bool,
    _slot: Slot,
}

/// Something that a client sent or did.
pub(crate) enum Received<'a> {
    Datagram { bytes: &'a [u8], arrived: Instant },
    Stream(&'a [u8]),
    Gone(CloseReason),
}

impl Link {
    pub(super) fn new(
        connection: Connection,
        stream: (SendStream, RecvStream),
        session: Option<Session>,
        dropped: Counter,
        slot: Slot,
    ) -> Self {
        let datagram_header = if session.is_some() { web::DATAGRAM_HEADER } else { &[] };
        Self {
            inbox: Inbox::open(connection.clone(), datagram_header, dropped),
            empty_outbox: connection.datagram_send_buffer_space(),
            connection,
            send: stream.0,
            recv: stream.1,
            session: session.map(Box::new),
            datagram_header,
            share: Share::default(),
            datagrams_allowed: true,
            _slot: slot,
        }
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.connection.remote_address()
    }

    pub(super) fn max_datagram(&self) -> usize {
        self.connection.max_datagram_size().unwrap_or(0).saturating_sub(self.datagram_header.len())
    }

    pub(super) fn rtt(&self) -> Duration {
        self.connection.rtt()
    }

    /// Hands over all that arrived since the last tick, or says how the connection ended.
    pub(super) fn begin_tick(&mut self, mut deliver: impl FnMut(Received)) -> Result<(), Close> {
        for (arrived, bytes) in self.inbox.drain() {
            deliver(Received::Datagram { bytes: &bytes, arrived });
        }
        while let Some(chunk) = at_once(self.recv.read_chunk(usize::MAX, true)) {
            match chunk {
                Ok(Some(chunk)) => deliver(Received::Stream(&chunk.bytes)),
                Ok(None) | Err(_) => return Err(self.ending()),
            }
        }
        let queued = self.connection.datagram_send_buffer_space() < self.empty_outbox;
        self.datagrams_allowed = self.share.allows_datagrams(queued);
        Ok(())
    }

    /// Returns whether the datagram was queued.
    pub(super) fn send_datagram(&mut self, datagram: &[u8]) -> bool {
        self.datagrams_allowed
            && self
                .connection
                .send_datagram([self.datagram_header, datagram].concat().into())
                .is_ok()
    }

    pub(super) fn write_stream(&mut self, bytes: &[u8]) -> usize {
        at_once(self.send.write(bytes)).and_then(Result::ok).unwrap_or(0)
    }

    /// While data is waiting, quinn subjects the close to congestion control, and once closed it
    /// reads no acknowledgements: the reason might never leave. So the stream is drained first.
    pub(super) async fn close(mut self, close: Close) {
        let deadline = Instant::now() + LINGER;
        let patience = if self.session.is_some() { LINGER / 2 } else { LINGER };
        let is_stuck =
            self.send.finish().is_ok() && timeout(patience, self.send.stopped()).await.is_err();
        if let Some(session) = &mut self.session {
            if is_stuck {
                // The reason needs room in the send window that the stream fills.
                let _ = self.send.reset(VarInt::from_u32(0));
            }
            let _ = timeout_at(deadline, session.close(&close)).await;
        }
        close_now(&self.connection, &close);
    }

    fn ending(&self) -> Close {
        let farewell = self.session.as_deref().and_then(Session::farewell);
        let close = farewell.unwrap_or_else(|| match self.connection.close_reason() {
            Some(ConnectionError::ApplicationClosed(by_client)) => {
                Close::from_wire(by_client.error_code.into_inner(), &by_client.reason)
            }
            Some(error) => Close::new(CloseReason::ConnectionLost, error.to_string()),
            None => Close::new(CloseReason::Left, "the client ended its stream"),
        });
        close_now(&self.connection, &close);
        close
    }
}

impl Drop for Link {
    /// quinn's own close on drop has code 0, which would tell the player that they left.
    fn drop(&mut self) {
        close_now(&self.connection, &Close::new(CloseReason::RoomClosed, "a fault ended it"));
    }
}

pub(crate) fn close_code(reason: CloseReason) -> VarInt {
    reason.code().into()
}

/// Does nothing to a connection that has already ended.
pub(super) fn close_now(connection: &Connection, close: &Close) {
    connection.close(close_code(close.reason), close.detail.as_bytes());
}

/// The future's result, if it has one without waiting.
fn at_once<T>(future: impl Future<Output = T>) -> Option<T> {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    }
}
