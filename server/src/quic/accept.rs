//! Turns connection attempts into links, within the limits, and hands each to its room.

use std::{sync::Arc, time::Duration};

use gavel_protocol::{
    Close, CloseReason,
    stream::{Hello, HelloReader},
};
use quinn::{Connection, Endpoint, Incoming, RecvStream, SendStream};
use tokio::time::{Instant, MissedTickBehavior, interval, timeout, timeout_at};

use super::{
    Admission, Link,
    admission::{Full, Slot},
    link::{LINGER, close_now},
    roaming::{Mover, Roaming},
    web::{self, Session},
};
use crate::{door::Door, meters::AcceptMeters, rooms::Arrival};

/// Handshakes are costly and share a thread with ticks, so they start no closer together than this.
const HANDSHAKE_SPACING: Duration = Duration::from_millis(1);
/// Any QUIC path carries more. A client that accepts less could not be sent a view.
const MIN_DATAGRAM_BYTES: usize = 1024;

pub(crate) struct Acceptor {
    pub admission: Arc<Admission>,
    pub handshake_timeout: Duration,
    pub hello_timeout: Duration,
    pub roaming: Arc<Roaming>,
    pub door: Door,
    pub meters: AcceptMeters,
}

/// A connection whose client has opened its stream.
struct Opened {
    connection: Connection,
    stream: (SendStream, RecvStream),
    session: Option<Session>,
    mover: Option<Mover>,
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
        match self.admission.admit(attempt.remote_address().ip(), Instant::now().into_std()) {
            Ok(slot) => {
                tokio::spawn(self.clone().welcome(attempt, slot));
                true
            }
            Err(full) => {
                match full {
                    Full::Server => self.meters.server_full.increment(1),
                    Full::Address => self.meters.address_full.increment(1),
                    Full::Rate => self.meters.too_often.increment(1),
                }
                attempt.refuse();
                false
            }
        }
    }

    async fn welcome(self: Arc<Self>, attempt: Incoming, slot: Slot) {
        let address = attempt.remote_address();
        match self.handshake(attempt).await {
            Ok(opened) => {
                self.meters.accepted.increment(1);
                self.greet(opened, slot).await;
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

    async fn handshake(&self, attempt: Incoming) -> Result<Opened, Failure> {
        let deadline = Instant::now() + self.handshake_timeout;
        let (connecting, mover) = (attempt.accept()?, self.roaming.latest());
        let connection =
            timeout_at(deadline, connecting).await.map_err(|_| Failure::TimedOut)??;
        let mut session = None;
        let opening = timeout_at(deadline, open(&connection, &mut session)).await;
        let (close, failure) = match opening {
            Ok(Ok(stream)) => return Ok(Opened { connection, stream, session, mover }),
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

    /// Reads the hello, and hands the connection to its room or turns it away.
    async fn greet(&self, Opened { connection, mut stream, session, mover }: Opened, slot: Slot) {
        let (address, limit) = (connection.remote_address(), self.hello_timeout);
        let late = |_| {
            Err(Close::new(CloseReason::HelloTimeout, format!("no hello came within {limit:?}")))
        };
        let said = timeout(limit, read_hello(&mut stream.1)).await.unwrap_or_else(late);
        let way = match said {
            Ok((hello, bytes)) => {
                self.door.direct(&hello, address.ip()).await.map(|it| (it, bytes))
            }
            Err(close) => Err(close),
        };
        let link =
            || Link::new(connection, stream, session, self.meters.datagrams_dropped.clone(), slot);
        let (link, close) = match way {
            Ok(((room, pass), hello)) => {
                let _ = mover.map(|it| it.send(room.home.runtime.clone()));
                let arrival = Arrival { link: room.home.prepare(link), pass, hello };
                let Some(link) = room.receive(arrival) else { return };
                (link, self.door.no_room(Some(&room.spec.name)))
            }
            Err(close) => (link(), close),
        };
        self.meters.turned_away(close.reason);
        tracing::info!(%address, reason = close.reason.key(), detail = close.detail, "turned away");
        link.close(close).await;
    }
}

/// Gives the hello, and the bytes that it was read from. The reader bounds those.
async fn read_hello(stream: &mut RecvStream) -> Result<(Hello, Vec<u8>), Close> {
    let (mut reader, mut bytes) = (HelloReader::default(), Vec::new());
    while let Ok(Some(chunk)) = stream.read_chunk(usize::MAX, true).await {
        bytes.extend_from_slice(&chunk.bytes);
        if let Some(hello) = reader.read(&chunk.bytes)? {
            return Ok((hello, bytes));
        }
    }
    Err(Close::new(CloseReason::Left, "the stream ended before its hello"))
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
