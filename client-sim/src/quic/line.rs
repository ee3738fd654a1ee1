//! Moves bytes between a client core and one connection.

use std::time::Duration;

use bytes::Bytes;
use gavel_protocol::{Close, CloseReason};
use quinn::{Connection, ConnectionError, RecvStream, SendStream};
use tokio::time::Instant;

use crate::ClientCore;

/// A server that has died says nothing, and the idle timeout is long. Silence is counted in looks,
/// so that a stall of this process is not held against the server.
const LOOK_PERIOD: Duration = Duration::from_millis(500);
const MAX_SILENT_LOOKS: u32 = 8;

pub(super) struct Line {
    connection: Connection,
    send: SendStream,
    /// `None` once the server has finished the stream, as it does just before it closes.
    recv: Option<RecvStream>,
    unsent: Vec<u8>,
    looked_at: Instant,
    packets: u64,
    silent_looks: u32,
}

impl Line {
    pub fn new(connection: Connection, (send, recv): (SendStream, RecvStream)) -> Self {
        let (unsent, packets, silent_looks) = Default::default();
        Self {
            connection,
            send,
            recv: Some(recv),
            unsent,
            looked_at: Instant::now(),
            packets,
            silent_looks,
        }
    }

    /// Takes what the core has to say.
    pub fn gather(&mut self, core: &mut ClientCore, now: Duration) {
        while let Some(datagram) = core.poll_datagram(now) {
            // A connection that has ended is noticed on reading, and any other failure is a loss.
            let _ = self.connection.send_datagram(datagram.into());
        }
        while let Some(bytes) = core.poll_stream() {
            self.unsent.extend(bytes);
        }
    }

    /// Resolves when something has come or gone. It is safe to cancel.
    pub async fn carry(&mut self, core: &mut ClientCore, origin: Instant) {
        tokio::select! {
            biased;
            chunk = read(&mut self.recv) => match chunk {
                Some(bytes) => core.handle_stream(&bytes, origin.elapsed()),
                None => self.recv = None,
            },
            datagram = self.connection.read_datagram() => match datagram {
                Ok(bytes) => core.handle_datagram(&bytes, origin.elapsed()),
                Err(error) => core.handle_close(to_close(&error)),
            },
            taken = self.send.write(&self.unsent), if !self.unsent.is_empty() => {
                self.unsent.drain(..taken.unwrap_or(self.unsent.len()));
            }
        }
    }

    /// Whether not even a keep-alive has been answered for four seconds.
    pub fn is_dead(&mut self, now: Instant) -> bool {
        if now >= self.looked_at + LOOK_PERIOD {
            let packets = self.connection.stats().udp_rx.datagrams;
            self.silent_looks = if packets == self.packets { self.silent_looks + 1 } else { 0 };
            (self.looked_at, self.packets) = (now, packets);
        }
        self.silent_looks >= MAX_SILENT_LOOKS
    }

    pub fn close(self, close: &Close) {
        self.connection.close(close.reason.code().into(), close.detail.as_bytes());
    }
}

/// The stream's next bytes, or `None` at its end. Never resolves if it has already ended.
async fn read(stream: &mut Option<RecvStream>) -> Option<Bytes> {
    let Some(stream) = stream else { return std::future::pending().await };
    Some(stream.read_chunk(usize::MAX, true).await.ok()??.bytes)
}

pub(super) fn to_close(error: &ConnectionError) -> Close {
    match error {
        ConnectionError::ApplicationClosed(close) => {
            Close::from_wire(close.error_code.into_inner(), &close.reason)
        }
        error => Close::new(CloseReason::ConnectionLost, error.to_string()),
    }
}
