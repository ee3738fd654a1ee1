//! Accepts connections within the limits, reads each one's hello, and hands it to its room.

use std::{net::SocketAddr, sync::Arc, time::Instant};

use gavel_protocol::{
    Close, CloseReason,
    stream::{Hello, HelloReader},
};
use tokio::time::timeout;

use super::{
    ClientConnection,
    admission::{LimitReached, Slot, Source},
    connection::Link,
};
use crate::{Rooms, context::ServerContext, join_auth, log_limit::LogLimit, rooms::Arrival};

pub(crate) struct Acceptor {
    rooms: Rooms,
    refusals: LogLimit,
}

/// Why a client gets no slot.
pub(super) enum Refusal {
    /// It should ask again soon.
    Deferred,
    Reached(LimitReached),
}

/// Why a handshake gave no connection.
pub(super) enum Failure {
    TimedOut,
    Broken(String),
    /// The server's settings keep it out.
    Forbidden(String),
}

impl Failure {
    pub fn broken(cause: impl ToString) -> Self {
        Self::Broken(cause.to_string())
    }
}

impl Acceptor {
    pub fn new(rooms: Rooms) -> Arc<Self> {
        Arc::new(Self { rooms, refusals: LogLimit::default() })
    }

    pub(super) fn context(&self) -> &ServerContext {
        &self.rooms.context
    }

    pub(super) fn admit(&self, source: Source) -> Result<Slot, Refusal> {
        let (ServerContext { config, admission, metrics, .. }, now) =
            (self.context(), Instant::now());
        admission.admit(source, self.rooms.largest_max_players(), now).map_err(|full| {
            // Many who share an address may come at once. The rest get in when they ask again.
            if full != LimitReached::Server
                && config.access.requires_tokens()
                && admission.may_clear_soon(source, now)
            {
                metrics.handshakes_deferred.increment(1);
                return Refusal::Deferred;
            }
            let (counter, limit) = match full {
                LimitReached::Server => (&metrics.server_full, "max_connections"),
                LimitReached::Address => (&metrics.address_full, "max_connections_per_address"),
                LimitReached::Rate => (&metrics.too_often, "max_handshakes_per_address"),
            };
            counter.increment(1);
            self.log_refusal(source, limit);
            Refusal::Reached(full)
        })
    }

    pub(super) fn log_refusal(&self, Source { address, .. }: Source, limit: &str) {
        if let Some(unlogged) = self.refusals.allows(Instant::now()) {
            tracing::warn!(%address, limit, unlogged, "refused a connection");
        }
    }

    /// Takes a handshake's result on to the room.
    pub(super) async fn accept(
        &self,
        address: SocketAddr,
        link: Result<Link, Failure>,
        slot: Slot,
    ) {
        match link {
            Ok(link) => {
                self.context().metrics.handshakes_accepted.increment(1);
                self.route_to_room(link, slot).await;
            }
            Err(failure) => self.record_failure(address, &failure),
        }
    }

    pub(super) fn record_failure(&self, address: SocketAddr, failure: &Failure) {
        let metrics = &self.context().metrics;
        match failure {
            Failure::TimedOut => {
                metrics.handshakes_timed_out.increment(1);
                tracing::debug!(%address, "a handshake took too long");
            }
            Failure::Broken(cause) => {
                metrics.handshakes_failed.increment(1);
                tracing::debug!(%address, ?cause, "a handshake failed");
            }
            Failure::Forbidden(why) => {
                metrics.handshakes_forbidden.increment(1);
                if let Some(unlogged) = self.refusals.allows(Instant::now()) {
                    tracing::warn!(%address, why, unlogged, "refused a connection");
                }
            }
        }
    }

    /// Reads the hello, and hands the connection to its room or turns it away.
    async fn route_to_room(&self, mut link: Link, mut slot: Slot) {
        let ServerContext { config, metrics, .. } = self.context();
        let (address, limit) = (link.address(), config.room.hello_timeout);
        let late = |_| {
            Err(Close::new(CloseReason::HelloTimeout, format!("no hello came within {limit:?}")))
        };
        let authorized = match timeout(limit, read_hello(&mut link)).await.unwrap_or_else(late) {
            Ok((hello, bytes)) => {
                let authorize = join_auth::authorize(&self.rooms, &hello, address.ip(), &mut slot);
                link.during(authorize).await.map(|it| (it, bytes))
            }
            Err(close) => Err(close),
        };
        let client = ClientConnection::new(link, slot);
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
async fn read_hello(link: &mut Link) -> Result<(Hello, Vec<u8>), Close> {
    let (mut reader, mut bytes) = (HelloReader::default(), Vec::new());
    loop {
        let more = link.read_stream().await?;
        bytes.extend_from_slice(&more);
        if let Some(hello) = reader.read(&more)? {
            return Ok((hello, bytes));
        }
    }
}
