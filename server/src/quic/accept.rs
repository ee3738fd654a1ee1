//! Turns connection attempts into links, within the limits.

use std::{sync::Arc, time::Duration};

use gavel_protocol::{Close, CloseReason};
use quinn::{Connection, Endpoint, Incoming, RecvStream, SendStream};
use tokio::{
    sync::mpsc,
    time::{Instant, MissedTickBehavior, interval, timeout, timeout_at},
};

use super::{
    Admission, Link,
    admission::{Full, Slot},
    link::{LINGER, close_now},
    web::{self, Session},
};
use crate::meters::AcceptMeters;

/// Handshakes are costly and share the tick's thread, so they start no closer together than this.
const HANDSHAKE_SPACING: Duration = Duration::from_millis(1);
/// Any QUIC path carries more. A client that accepts less could not be sent a view.
const MIN_DATAGRAM_BYTES: usize = 1024;

pub(crate) struct Acceptor {
    pub admission: Arc<Admission>,
    pub handshake_timeout: Duration,
    /// Each link in it holds a slot, so admission bounds it.
    pub arrivals: mpsc::UnboundedSender<Link>,
    pub meters: AcceptMeters,
}

impl Acceptor {
    /// Runs until the endpoint is closed, or its socket fails.
    pub async fn run(self, endpoint: Endpoint) {
        let this = Arc::new(self);
        let mut pace = interval(HANDSHAKE_SPACING);
        pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while let Some(attempt) = endpoint.accept().await {
            if this.consider(attempt) {
                pace.tick().await;
            }
            tokio::task::consume_budget().await;
        }
    }

    /// Returns whether a handshake began.
    fn consider(self: &Arc<Self>, attempt: Incoming) -> bool {
        // A source address is easily forged. Until the client has echoed a token it gets no slot,
        // so nobody can use up the server's places, or another's, without being reachable.
        if !attempt.remote_address_validated() {
            let _ = attempt.retry();
            return false;
        }
        match self.admission.admit(attempt.remote_address().ip()) {
            Ok(slot) => {
                tokio::spawn(self.clone().welcome(attempt, slot));
                true
            }
            Err(full) => {
                match full {
                    Full::Server => self.meters.server_full.increment(1),
                    Full::Address => self.meters.address_full.increment(1),
                }
                attempt.refuse();
                false
            }
        }
    }

    async fn welcome(self: Arc<Self>, attempt: Incoming, slot: Slot) {
        let address = attempt.remote_address();
        match self.handshake(attempt, slot).await {
            Ok(link) => {
                self.meters.accepted.increment(1);
                let _ = self.arrivals.send(link);
            }
            Err(Failure::TimedOut) => {
                self.meters.timed_out.increment(1);
                tracing::debug!(%address, "a handshake took too long");
            }
            Err(Failure::Broken(cause)) => {
                self.meters.failed.increment(1);
                tracing::debug!(%address, ?cause, "a handshake failed");
            }
        }
    }

    async fn handshake(&self, attempt: Incoming, slot: Slot) -> Result<Link, Failure> {
        let deadline = Instant::now() + self.handshake_timeout;
        let connection = timeout_at(deadline, attempt).await.map_err(|_| Failure::TimedOut)??;
        let mut session = None;
        let opening = timeout_at(deadline, open(&connection, &mut session)).await;
        let (close, failure) = match opening {
            Ok(Ok(stream)) => {
                let dropped = self.meters.datagrams_dropped.clone();
                return Ok(Link::new(connection, stream, session, dropped, slot));
            }
            Ok(Err(fault)) => {
                let detail = fault.to_string();
                (Close::new(CloseReason::Malformed, &detail), Failure::Broken(detail))
            }
            Err(_) => {
                (Close::new(CloseReason::HelloTimeout, "no stream was opened"), Failure::TimedOut)
            }
        };
        if let Some(session) = &mut session {
            let _ = timeout(LINGER, session.close(&close)).await;
        }
        close_now(&connection, &close);
        Err(failure)
    }
}

/// Waits for the client's stream. A browser's session is left in `session` however that ends.
async fn open(
    connection: &Connection,
    session: &mut Option<Session>,
) -> Result<(SendStream, RecvStream), web::Fault> {
    let is_web = web::is_spoken_on(connection);
    let least = MIN_DATAGRAM_BYTES + if is_web { web::DATAGRAM_HEADER.len() } else { 0 };
    if connection.max_datagram_size() < Some(least) {
        return Err(format!("a client must accept datagrams of {least} bytes").into());
    }
    if is_web {
        session.insert(Session::accept(connection).await?).accept_stream().await
    } else {
        Ok(connection.accept_bi().await?)
    }
}

enum Failure {
    TimedOut,
    Broken(String),
}

impl From<quinn::ConnectionError> for Failure {
    fn from(error: quinn::ConnectionError) -> Self {
        Self::Broken(error.to_string())
    }
}
