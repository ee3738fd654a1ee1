//! One client core, and as many connections in turn as it takes to keep it playing.

use std::{future::poll_fn, pin::Pin, task::Poll, time::Duration};

use gavel_protocol::{Close, CloseReason};
use tokio::time::{Instant, Sleep, sleep, sleep_until, timeout};

use super::{ConnectError, Dialer, dialer::random, line::Line};
use crate::{ClientCore, ClientStatus};

/// How long [`QuicClient::exchange`] waits while the core has no command due.
const IDLE_WAIT: Duration = Duration::from_millis(250);
/// The pause before an attempt to resume doubles from the first to the longest, less up to half
/// by chance, so that a room's players do not all come at once.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// QUIC repeats an unanswered handshake ever more slowly, so a fresh one finds a server sooner.
const ATTEMPT_TIMEOUT: Duration = Duration::from_millis(2500);

type Attempt = Pin<Box<dyn Future<Output = Option<Result<Line, ConnectError>>> + Send>>;

/// A client core with its connection, which it makes again if that is lost. Dropping it leaves
/// the game.
///
/// Call [`QuicClient::exchange`] in a loop, and use the core between calls. The connection moves
/// only within them.
pub struct QuicClient {
    core: ClientCore,
    dialer: Dialer,
    wire: Wire,
    /// Since when it has not been playing, and how many attempts it has made.
    away: Option<(Instant, u32)>,
    origin: Instant,
    /// Kept between calls, because most waits end early and have the same deadline as the last.
    alarm: Pin<Box<Sleep>>,
}

enum Wire {
    Up(Line),
    Dialing(Attempt),
    Down,
}

impl QuicClient {
    pub(super) fn new(core: ClientCore, dialer: Dialer, line: Line) -> Self {
        let origin = Instant::now();
        let alarm = Box::pin(sleep_until(origin));
        Self { core, dialer, wire: Wire::Up(line), away: None, origin, alarm }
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
    /// next command is due. Fails once the connection has ended for good. It is safe to cancel.
    pub async fn exchange(&mut self) -> Result<(), Close> {
        self.follow_status()?;
        let now = self.now();
        let mut wake = self.origin + now + IDLE_WAIT;
        if let Wire::Up(line) = &mut self.wire {
            line.send(&mut self.core, self.origin, now);
            if self.core.can_resume() && line.is_dead(self.origin + now) {
                self.core.handle_close(Close::new(
                    CloseReason::ConnectionLost,
                    "the server stopped answering",
                ));
                return self.follow_status();
            }
            wake = line.next_timeout().map_or(wake, |due| wake.min(due));
        }
        wake = self.core.next_wake(now).map_or(wake, |due| wake.min(self.origin + due));
        if self.alarm.deadline() != wake {
            self.alarm.as_mut().reset(wake);
        }
        self.wait().await;
        self.follow_status()
    }

    async fn wait(&mut self) {
        let dialed = match &mut self.wire {
            Wire::Up(line) => {
                poll_fn(|cx| match line.poll_mail(cx) {
                    Poll::Pending => self.alarm.as_mut().poll(cx),
                    ready => ready,
                })
                .await;
                return line.receive(&mut self.core, self.origin);
            }
            Wire::Dialing(attempt) => tokio::select! {
                biased;
                dialed = attempt => dialed,
                () = &mut self.alarm => return,
            },
            Wire::Down => return,
        };
        self.wire = Wire::Down;
        let ClientStatus::Resuming(cause) = self.core.status() else { return };
        match dialed {
            Some(Ok(line)) => self.wire = Wire::Up(line),
            Some(Err(error @ (ConnectError::WrongCertificate | ConnectError::Untrusted(_)))) => {
                self.core.handle_close(Close::new(CloseReason::Unknown, error.to_string()));
            }
            _ => self.core.handle_close(cause.clone()),
        }
    }

    /// Ends the connection of a core that is closed, and begins the next if there is a point.
    fn follow_status(&mut self) -> Result<(), Close> {
        let close = match self.core.status() {
            ClientStatus::Closed(close) => close.clone(),
            status => {
                self.away = self.away.filter(|_| *status != ClientStatus::Playing);
                return Ok(());
            }
        };
        if let Wire::Up(line) = std::mem::replace(&mut self.wire, Wire::Down) {
            line.close(&close);
        }
        let (since, attempts) = self.away.get_or_insert_with(|| (Instant::now(), 0));
        if since.elapsed() >= self.core.resume_for() || !self.core.resume() {
            return Err(close);
        }
        let chance = random::<1>().map_or(0.0, |[byte]| f32::from(byte) / 512.0);
        let pause =
            (FIRST_PAUSE * (1 << (*attempts).min(8))).min(LONGEST_PAUSE).mul_f32(1.0 - chance);
        *attempts += 1;
        let dialer = self.dialer.clone();
        self.wire = Wire::Dialing(Box::pin(async move {
            sleep(pause).await;
            timeout(ATTEMPT_TIMEOUT, dialer.open_line()).await.ok()
        }));
        Ok(())
    }
}

impl Drop for QuicClient {
    fn drop(&mut self) {
        if let Wire::Up(line) = std::mem::replace(&mut self.wire, Wire::Down) {
            line.close(&CloseReason::Left.into());
            self.dialer.linger();
        }
    }
}
