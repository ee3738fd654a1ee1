//! Moves bytes between one client core and its connection.

use std::{pin::Pin, time::Duration};

use bytes::Bytes;
use gavel_protocol::{Close, CloseReason};
use quinn::{Connection, ConnectionError, RecvStream, SendStream};
use tokio::time::{Instant, Sleep, sleep_until};

use crate::{ClientCore, ClientStatus};

/// How long [`QuicClient::exchange`] waits while the core has no command due.
const IDLE_WAIT: Duration = Duration::from_millis(250);

/// A client core with its connection. Dropping it leaves the game.
///
/// Call [`QuicClient::exchange`] in a loop, and use the core between calls.
pub struct QuicClient {
    core: ClientCore,
    connection: Connection,
    send: SendStream,
    /// `None` once the server has finished the stream, as it does just before it closes.
    recv: Option<RecvStream>,
    unsent: Vec<u8>,
    origin: Instant,
    /// Kept between calls, because most waits end early and have the same deadline as the last.
    alarm: Pin<Box<Sleep>>,
}

impl QuicClient {
    pub(super) fn new(
        core: ClientCore,
        (send, recv): (SendStream, RecvStream),
        connection: Connection,
    ) -> Self {
        let origin = Instant::now();
        let alarm = Box::pin(sleep_until(origin));
        Self { core, connection, send, recv: Some(recv), unsent: Vec::new(), origin, alarm }
    }

    pub fn core(&self) -> &ClientCore {
        &self.core
    }

    pub fn core_mut(&mut self) -> &mut ClientCore {
        &mut self.core
    }

    /// The time to give the core.
    pub fn now(&self) -> Duration {
        self.origin.elapsed()
    }

    /// Sends what the core has to say, then waits until the server sends something or the core's
    /// next command is due. Fails once the connection has ended. It is safe to cancel.
    pub async fn exchange(&mut self) -> Result<(), Close> {
        self.check_open()?;
        let now = self.now();
        while let Some(datagram) = self.core.poll_datagram(now) {
            // A connection that has ended is noticed below, and any other failure is a loss.
            let _ = self.connection.send_datagram(datagram.into());
        }
        while let Some(bytes) = self.core.poll_stream() {
            self.unsent.extend(bytes);
        }
        let wake = self.origin + self.core.next_wake(now).unwrap_or(now + IDLE_WAIT);
        if self.alarm.deadline() != wake {
            self.alarm.as_mut().reset(wake);
        }
        self.wait().await;
        self.check_open()
    }

    async fn wait(&mut self) {
        tokio::select! {
            biased;
            chunk = read(&mut self.recv) => match chunk {
                Some(bytes) => self.core.handle_stream(&bytes, self.origin.elapsed()),
                None => self.recv = None,
            },
            datagram = self.connection.read_datagram() => match datagram {
                Ok(bytes) => self.core.handle_datagram(&bytes, self.origin.elapsed()),
                Err(error) => self.core.handle_close(to_close(&error)),
            },
            taken = self.send.write(&self.unsent), if !self.unsent.is_empty() => {
                self.unsent.drain(..taken.unwrap_or(self.unsent.len()));
            }
            () = &mut self.alarm => {}
        }
    }

    fn check_open(&self) -> Result<(), Close> {
        let ClientStatus::Closed(close) = self.core.status() else { return Ok(()) };
        self.connection.close(close.reason.code().into(), close.detail.as_bytes());
        Err(close.clone())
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
