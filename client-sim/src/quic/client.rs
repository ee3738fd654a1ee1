//! Drives a client core over a connection, and reconnects when the connection is lost.

use std::{future::poll_fn, mem, pin::Pin, task::Poll, time::Duration};

use gavel_protocol::{Close, CloseReason};
use tokio::time::{Instant, Sleep, sleep, sleep_until};

use super::{ConnectError, Dialer, Transport, connection::Connection, dialer::random};
use crate::{ClientCore, ClientStatus, backoff::Backoff};

/// How long [`QuicClient::exchange`] waits while the core has no command due.
const IDLE_WAIT: Duration = Duration::from_millis(250);
/// For each step of an attempt to resume. QUIC and TCP repeat an unanswered handshake ever more
/// slowly, so a fresh one finds a server sooner.
const ATTEMPT_TIMEOUT: Duration = Duration::from_millis(2500);

type Attempt = Pin<Box<dyn Future<Output = Result<Connection, ConnectError>> + Send>>;

/// A client core with its connection, which it makes again if that is lost. Dropping it leaves
/// the game.
///
/// Call [`QuicClient::exchange`] in a loop, and use the core between calls. The connection moves
/// only within them.
pub struct QuicClient {
    core: ClientCore,
    dialer: Dialer,
    state: ConnectionState,
    backoff: Backoff,
    origin: Instant,
    /// Kept between calls, because most waits end early and have the same deadline as the last.
    timer: Pin<Box<Sleep>>,
    _fine_timers: gavel_quic::FineTimers,
}

#[derive(Default)]
enum ConnectionState {
    Connected(Connection),
    Dialing(Attempt),
    #[default]
    Disconnected,
}

impl QuicClient {
    pub(super) fn new(core: ClientCore, dialer: Dialer, connection: Connection) -> Self {
        let origin = Instant::now();
        let timer = Box::pin(sleep_until(origin));
        Self {
            core,
            dialer,
            state: ConnectionState::Connected(connection),
            backoff: Backoff::default(),
            origin,
            timer,
            _fine_timers: gavel_quic::FineTimers::hold(),
        }
    }

    pub fn core(&self) -> &ClientCore {
        &self.core
    }

    pub fn core_mut(&mut self) -> &mut ClientCore {
        &mut self.core
    }

    /// What carries its connection, while it has one. That is never [`Transport::Auto`].
    pub fn transport(&self) -> Option<Transport> {
        match &self.state {
            ConnectionState::Connected(connection) => Some(connection.transport()),
            _ => None,
        }
    }

    /// The time to give the core.
    pub fn now(&self) -> Duration {
        self.origin.elapsed()
    }

    /// Sends the core's output, then waits until the server sends something or the core's next
    /// command is due. Fails once the connection has ended for good. It is safe to cancel.
    pub async fn exchange(&mut self) -> Result<(), Close> {
        self.sync_status()?;
        let now = self.now();
        let mut wake = self.origin + now + IDLE_WAIT;
        if let ConnectionState::Connected(connection) = &mut self.state {
            connection.send(&mut self.core, self.origin, now);
            if self.core.can_resume() && connection.is_dead(self.origin + now) {
                self.core.handle_close(Close::new(
                    CloseReason::ConnectionLost,
                    "the server stopped answering",
                ));
                return self.sync_status();
            }
            wake = connection.next_wake().map_or(wake, |due| wake.min(due));
        }
        wake = self.core.next_wake(now).map_or(wake, |due| wake.min(self.origin + due));
        if self.timer.deadline() != wake {
            self.timer.as_mut().reset(wake);
        }
        self.wait().await;
        self.sync_status()
    }

    async fn wait(&mut self) {
        let dialed = match &mut self.state {
            ConnectionState::Connected(connection) => {
                poll_fn(|cx| match connection.poll_incoming(cx) {
                    Poll::Pending => self.timer.as_mut().poll(cx),
                    ready => ready,
                })
                .await;
                return connection.receive(&mut self.core, self.origin);
            }
            ConnectionState::Dialing(attempt) => tokio::select! {
                biased;
                dialed = attempt => dialed,
                () = &mut self.timer => return,
            },
            ConnectionState::Disconnected => return,
        };
        self.state = ConnectionState::Disconnected;
        let ClientStatus::Resuming(cause) = self.core.status() else { return };
        match dialed {
            Ok(connection) => self.state = ConnectionState::Connected(connection),
            Err(error) => {
                tracing::debug!(%error, "an attempt to resume failed");
                let close = self.dialer.final_close(error).unwrap_or_else(|| cause.clone());
                self.core.handle_close(close);
            }
        }
    }

    /// Ends the connection of a closed core, and reconnects if it can resume.
    fn sync_status(&mut self) -> Result<(), Close> {
        let close = match self.core.status() {
            ClientStatus::Closed(close) => close.clone(),
            ClientStatus::Playing => {
                self.backoff.reset();
                return Ok(());
            }
            _ => return Ok(()),
        };
        if let ConnectionState::Connected(connection) = mem::take(&mut self.state) {
            connection.close(&close);
        }
        let chance = random::<1>().map_or(0.0, |[byte]| f32::from(byte) / 255.0);
        let backoff = self.backoff.next(self.now(), self.core.resume_for(), chance);
        let Some(backoff) = backoff.filter(|_| self.core.resume()) else { return Err(close) };
        let dialer = self.dialer.clone();
        self.state = ConnectionState::Dialing(Box::pin(async move {
            sleep(backoff).await;
            dialer.open_connection(ATTEMPT_TIMEOUT).await
        }));
        Ok(())
    }
}

impl Drop for QuicClient {
    fn drop(&mut self) {
        if let ConnectionState::Connected(connection) = mem::take(&mut self.state) {
            connection.close(&CloseReason::Left.into());
            self.dialer.linger();
        }
    }
}
