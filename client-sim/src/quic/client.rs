//! Drives a client core over QUIC, and reconnects when the connection is lost.

use std::{future::poll_fn, mem, pin::Pin, task::Poll, time::Duration};

use gavel_protocol::{Close, CloseReason};
use tokio::time::{Instant, Sleep, sleep, sleep_until, timeout};

use super::{ConnectError, Dialer, connection::Connection, dialer::random};
use crate::{ClientCore, ClientStatus};

/// How long [`QuicClient::exchange`] waits while the core has no command due.
const IDLE_WAIT: Duration = Duration::from_millis(250);
/// The backoff before an attempt to resume doubles from the first value to the longest. Up to half
/// is taken off at random, so that a room's players do not all come at once.
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const MAX_BACKOFF: Duration = Duration::from_secs(1);
/// QUIC repeats an unanswered handshake ever more slowly, so a fresh one finds a server sooner.
const ATTEMPT_TIMEOUT: Duration = Duration::from_millis(2500);

type Attempt = Pin<Box<dyn Future<Output = Option<Result<Connection, ConnectError>>> + Send>>;

/// A client core with its connection, which it makes again if that is lost. Dropping it leaves
/// the game.
///
/// Call [`QuicClient::exchange`] in a loop, and use the core between calls. The connection moves
/// only within them.
pub struct QuicClient {
    core: ClientCore,
    dialer: Dialer,
    state: ConnectionState,
    /// Since when it has not been playing, and how many attempts it has made.
    reconnecting: Option<(Instant, u32)>,
    origin: Instant,
    /// Kept between calls, because most waits end early and have the same deadline as the last.
    timer: Pin<Box<Sleep>>,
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
            reconnecting: None,
            origin,
            timer,
        }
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
            wake = connection.peer.poll_timeout().map_or(wake, |due| wake.min(due.into()));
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
                poll_fn(|cx| match connection.peer.poll_incoming(cx) {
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
            Some(Ok(connection)) => self.state = ConnectionState::Connected(connection),
            Some(Err(error @ (ConnectError::WrongCertificate | ConnectError::Untrusted(_)))) => {
                self.core.handle_close(Close::new(CloseReason::Unknown, error.to_string()));
            }
            _ => self.core.handle_close(cause.clone()),
        }
    }

    /// Ends the connection of a closed core, and reconnects if it can resume.
    fn sync_status(&mut self) -> Result<(), Close> {
        let close = match self.core.status() {
            ClientStatus::Closed(close) => close.clone(),
            status => {
                self.reconnecting = self.reconnecting.filter(|_| *status != ClientStatus::Playing);
                return Ok(());
            }
        };
        if let ConnectionState::Connected(connection) = mem::take(&mut self.state) {
            connection.close(&close);
        }
        let (since, attempts) = self.reconnecting.get_or_insert_with(|| (Instant::now(), 0));
        if since.elapsed() >= self.core.resume_for() || !self.core.resume() {
            return Err(close);
        }
        let chance = random::<1>().map_or(0.0, |[byte]| f32::from(byte) / 512.0);
        let backoff =
            (FIRST_BACKOFF * (1 << (*attempts).min(8))).min(MAX_BACKOFF).mul_f32(1.0 - chance);
        *attempts += 1;
        let dialer = self.dialer.clone();
        self.state = ConnectionState::Dialing(Box::pin(async move {
            sleep(backoff).await;
            timeout(ATTEMPT_TIMEOUT, dialer.open_connection()).await.ok()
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
