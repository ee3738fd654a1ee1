//! Accepts connections within the limits, reads each one's hello, and hands it to its room.

use std::{sync::Arc, time::Duration};

use gavel_protocol::{
    Close, CloseReason,
    stream::{Hello, HelloReader},
};
use gavel_quic::Peer;
use quinn_proto::{ConnectionError, Dir, Incoming, StreamId};
use tokio::time::{Instant, MissedTickBehavior, interval, timeout, timeout_at};

use super::{
    ClientConnection,
    admission::{LimitReached, Slot},
    connection::{LINGER, close_now},
    web::{self, Session},
};
use crate::{
    Rooms, context::ServerContext, heartbeat::Heartbeat, join_auth, log_limit::LogLimit,
    rooms::Arrival,
};

/// Handshakes are costly and share a thread with ticks, so they start no closer together than this.
const HANDSHAKE_SPACING: Duration = Duration::from_millis(1);
/// Any QUIC path carries more. A client that accepts less could not be sent a view.
const MIN_DATAGRAM_BYTES: usize = 1024;

pub(crate) struct Acceptor {
    rooms: Rooms,
    context: Arc<ServerContext>,
    refusals: LogLimit,
}

/// A connection whose client has opened its stream.
struct Opened {
    peer: Peer,
    stream: StreamId,
    session: Option<Session>,
}

impl Acceptor {
    /// Never ends.
    pub async fn run(rooms: Rooms) {
        let this =
            Arc::new(Self { context: rooms.context.clone(), rooms, refusals: LogLimit::default() });
        let mut pace = interval(HANDSHAKE_SPACING);
        pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            this.context.admission.heartbeat.beat(Instant::now().into_std());
            if let Ok(attempt) =
                timeout(Heartbeat::STALL / 8, this.context.port.next_incoming()).await
                && this.try_admit(attempt)
            {
                pace.tick().await;
            }
            tokio::task::consume_budget().await;
        }
    }

    /// Returns whether a handshake began.
    fn try_admit(self: &Arc<Self>, attempt: Incoming) -> bool {
        let ServerContext { config, port, admission, metrics, .. } = &*self.context;
        // A source address is easily forged. Until the client has echoed a token it gets no slot,
        // so nobody can use up the server's places, or another's, without being reachable.
        if !attempt.remote_address_validated() {
            port.retry(attempt);
            return false;
        }
        let (address, now) = (attempt.remote_address(), Instant::now().into_std());
        let full = match admission.admit(address.ip(), self.rooms.largest_max_players(), now) {
            Ok(slot) => {
                tokio::spawn(self.clone().accept(attempt, slot));
                return true;
            }
            Err(full) => full,
        };
        // Many who share an address may come at once. The rest get in when they ask again.
        if full != LimitReached::Server
            && config.access.requires_tokens()
            && admission.may_clear_soon(address.ip(), now)
        {
            metrics.handshakes_deferred.increment(1);
            port.ignore(attempt);
            return false;
        }
        let (counter, limit) = match full {
            LimitReached::Server => (&metrics.server_full, "max_connections"),
            LimitReached::Address => (&metrics.address_full, "max_connections_per_address"),
            LimitReached::Rate => (&metrics.too_often, "max_handshakes_per_address"),
        };
        counter.increment(1);
        if let Some(unlogged) = self.refusals.allows(now) {
            tracing::warn!(%address, limit, unlogged, "refused a connection");
        }
        port.refuse(attempt);
        false
    }

    async fn accept(self: Arc<Self>, attempt: Incoming, slot: Slot) {
        let address = attempt.remote_address();
        match self.handshake(attempt).await {
            Ok(opened) => {
                self.context.metrics.handshakes_accepted.increment(1);
                self.route_to_room(opened, slot).await;
            }
            Err(Failure::TimedOut) => {
                self.context.metrics.handshakes_timed_out.increment(1);
                tracing::debug!(%address, "a handshake took too long");
            }
            Err(Failure::Broken(cause)) => {
                self.context.metrics.handshakes_failed.increment(1);
                tracing::debug!(%address, ?cause, "a handshake failed");
            }
        }
    }

    async fn handshake(&self, attempt: Incoming) -> Result<Opened, Failure> {
        let deadline = Instant::now() + self.context.config.limits.handshake_timeout;
        let mut peer = self.context.port.accept(attempt)?;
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
        let ServerContext { config, metrics, .. } = &*self.context;
        let (address, limit) = (peer.remote_address(), config.room.hello_timeout);
        let late = |_| {
            Err(Close::new(CloseReason::HelloTimeout, format!("no hello came within {limit:?}")))
        };
        let result = timeout(limit, read_hello(&mut peer, stream)).await.unwrap_or_else(late);
        let authorized = match result {
            Ok((hello, bytes)) => {
                let authorize = join_auth::authorize(&self.rooms, &hello, address.ip(), &mut slot);
                peer.during(authorize).await.map(|it| (it, bytes))
            }
            Err(close) => Err(close),
        };
        let dropped = metrics.datagrams_dropped.clone();
        let client = ClientConnection::new(peer, stream, session, dropped, slot);
        let (client, close) = match authorized {
            Ok(((room, auth), hello)) => {
                let Some(client) = room.receive(Arrival { client, auth, hello }) else { return };
                (client, join_auth::no_room(&self.rooms, Some(&room.spec.name)))
            }
            Err(close) => (client, close),
        };
        metrics.malformed.increment(u64::from(close.reason == CloseReason::Malformed));
        metrics.count_disconnect(close.reason);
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
