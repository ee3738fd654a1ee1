//! Accepts connections within the limits, reads each one's hello, and hands it to its room.

use std::{sync::Arc, time::Duration};

use gavel_protocol::{
    Close, CloseReason,
    stream::{Hello, HelloReader},
};
use gavel_quic::{Peer, Port};
use quinn_proto::{ConnectionError, Dir, Incoming, StreamId};
use tokio::time::{Instant, MissedTickBehavior, interval, timeout, timeout_at};

use super::{
    Admission, ClientConnection,
    admission::{LimitReached, Slot},
    connection::{LINGER, close_now},
    web::{self, Session},
};
use crate::{
    heartbeat::Heartbeat, join_auth::JoinAuth, log_limit::LogLimit, metrics::AcceptMetrics,
    rooms::Arrival,
};

/// Handshakes are costly and share a thread with ticks, so they start no closer together than this.
const HANDSHAKE_SPACING: Duration = Duration::from_millis(1);
/// Any QUIC path carries more. A client that accepts less could not be sent a view.
const MIN_DATAGRAM_BYTES: usize = 1024;

pub(crate) struct Acceptor {
    pub admission: Arc<Admission>,
    pub handshake_timeout: Duration,
    pub hello_timeout: Duration,
    pub port: Arc<Port>,
    pub join_auth: JoinAuth,
    pub metrics: AcceptMetrics,
    pub refusals: LogLimit,
}

/// A connection whose client has opened its stream.
struct Opened {
    peer: Peer,
    stream: StreamId,
    session: Option<Session>,
}

impl Acceptor {
    /// Never ends.
    pub async fn run(self) {
        let this = Arc::new(self);
        let mut pace = interval(HANDSHAKE_SPACING);
        pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            this.admission.heartbeat.beat(Instant::now().into_std());
            if let Ok(attempt) = timeout(Heartbeat::STALL / 8, this.port.next_incoming()).await
                && this.try_admit(attempt)
            {
                pace.tick().await;
            }
            tokio::task::consume_budget().await;
        }
    }

    /// Returns whether a handshake began.
    fn try_admit(self: &Arc<Self>, attempt: Incoming) -> bool {
        // A source address is easily forged. Until the client has echoed a token it gets no slot,
        // so nobody can use up the server's places, or another's, without being reachable.
        if !attempt.remote_address_validated() {
            self.port.retry(attempt);
            return false;
        }
        let (address, now) = (attempt.remote_address(), Instant::now().into_std());
        let full = match self.admission.admit(
            address.ip(),
            self.join_auth.rooms.largest_max_players(),
            now,
        ) {
            Ok(slot) => {
                tokio::spawn(self.clone().accept(attempt, slot));
                return true;
            }
            Err(full) => full,
        };
        // Many who share an address may come at once. The rest get in when they ask again.
        if full != LimitReached::Server
            && self.join_auth.requires_tokens()
            && self.admission.may_clear_soon(address.ip(), now)
        {
            self.metrics.deferred.increment(1);
            self.port.ignore(attempt);
            return false;
        }
        let (counter, limit) = match full {
            LimitReached::Server => (&self.metrics.server_full, "max_connections"),
            LimitReached::Address => (&self.metrics.address_full, "max_connections_per_address"),
            LimitReached::Rate => (&self.metrics.too_often, "max_handshakes_per_address"),
        };
        counter.increment(1);
        if let Some(unlogged) = self.refusals.allows(now) {
            tracing::warn!(%address, limit, unlogged, "refused a connection");
        }
        self.port.refuse(attempt);
        false
    }

    async fn accept(self: Arc<Self>, attempt: Incoming, slot: Slot) {
        let address = attempt.remote_address();
        match self.handshake(attempt).await {
            Ok(opened) => {
                self.metrics.accepted.increment(1);
                self.route_to_room(opened, slot).await;
            }
            Err(Failure::TimedOut) => {
                self.metrics.timed_out.increment(1);
                tracing::debug!(%address, "a handshake took too long");
            }
            Err(Failure::Broken(cause)) => {
                self.metrics.failed.increment(1);
                tracing::debug!(%address, ?cause, "a handshake failed");
            }
        }
    }

    async fn handshake(&self, attempt: Incoming) -> Result<Opened, Failure> {
        let deadline = Instant::now() + self.handshake_timeout;
        let mut peer = self.port.accept(attempt)?;
        let Ok(connected) = timeout_at(deadline, peer.connected()).await else {
            close_now(peer, &CloseReason::HelloTimeout.into());
            return Err(Failure::TimedOut);
        };
        connected?;
        let mut session = None;
        let opening = timeout_at(deadline, open(&mut peer, &mut session)).await;
        let (close, failure) = match opening {
            Ok(Ok(stream)) => return Ok(Opened { peer, stream, session }),
            Ok(Err(fault)) => {
                let detail = fault.to_string();
                (Close::new(CloseReason::Malformed, &detail), Failure::Broken(detail))
            }
            Err(_) => {
                (Close::new(CloseReason::HelloTimeout, "no stream was opened"), Failure::TimedOut)
            }
        };
        if let Some(session) = &session {
            let _ = timeout(LINGER, session.close(&mut peer, &close)).await;
        }
        close_now(peer, &close);
        Err(failure)
    }

    /// Reads the hello, and hands the connection to its room or turns it away.
    async fn route_to_room(&self, Opened { mut peer, stream, session }: Opened, mut slot: Slot) {
        let (address, limit) = (peer.remote_address(), self.hello_timeout);
        let late = |_| {
            Err(Close::new(CloseReason::HelloTimeout, format!("no hello came within {limit:?}")))
        };
        let result = timeout(limit, read_hello(&mut peer, stream)).await.unwrap_or_else(late);
        let authorized = match result {
            Ok((hello, bytes)) => {
                let authorize = self.join_auth.authorize(&hello, address.ip(), &mut slot);
                peer.during(authorize).await.map(|it| (it, bytes))
            }
            Err(close) => Err(close),
        };
        let client = ClientConnection::new(
            peer,
            stream,
            session,
            self.metrics.datagrams_dropped.clone(),
            slot,
        );
        let (client, close) = match authorized {
            Ok(((room, auth), hello)) => {
                let Some(client) = room.receive(Arrival { client, auth, hello }) else { return };
                (client, self.join_auth.no_room(Some(&room.spec.name)))
            }
            Err(close) => (client, close),
        };
        self.metrics.turned_away(close.reason);
        tracing::info!(%address, reason = close.reason.key(), detail = close.detail, "turned away");
        client.close(close).await;
    }
}

/// Gives the hello, and the bytes that it was read from. The reader and the stream's window bound those.
async fn read_hello(peer: &mut Peer, stream: StreamId) -> Result<(Hello, Vec<u8>), Close> {
    let (mut reader, mut bytes) = (HelloReader::default(), Vec::new());
    let ended = || Err(Close::new(CloseReason::Left, "the stream ended before its hello"));
    let result = peer.until(|peer| {
        let known = bytes.len();
        let is_open = peer.read(stream, |more| bytes.extend_from_slice(more));
        let hello = reader.read(&bytes[known..]).map_err(Close::from).transpose();
        hello.or_else(|| (!is_open).then(ended))
    });
    Ok((result.await.unwrap_or_else(|_| ended())?, bytes))
}

/// Waits for the client's stream. A browser's session is left in `session` however that ends.
async fn open(peer: &mut Peer, session: &mut Option<Session>) -> Result<StreamId, web::WebError> {
    let is_web = web::is_negotiated(peer);
    let least = MIN_DATAGRAM_BYTES + if is_web { web::DATAGRAM_HEADER.len() } else { 0 };
    if peer.datagrams().max_size() < Some(least) {
        return Err(format!("a client must accept datagrams of {least} bytes").into());
    }
    if is_web {
        session.insert(Session::accept(peer).await?).accept_stream(peer).await
    } else {
        Ok(peer.accept_stream(Dir::Bi).await?)
    }
}

enum Failure {
    TimedOut,
    Broken(String),
}

impl From<ConnectionError> for Failure {
    fn from(error: ConnectionError) -> Self {
        Self::Broken(error.to_string())
    }
}
