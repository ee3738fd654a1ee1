//! A room's connections, as the transport that its core sends through.

use std::{
    collections::BTreeMap,
    net::IpAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use gavel_protocol::Close;
use tokio::{task::JoinSet, time::sleep_until};

use super::{ClientConnection, Received};
use crate::{
    context::ServerContext,
    core::{ConnectionId, Transport},
};

/// How often a connection that is downloading is driven.
const DOWNLOAD_PERIOD: Duration = Duration::from_millis(3);
/// The longest that any connection goes undriven, in a room that ticks slowly. QUIC expects an
/// acknowledgement within 25 ms.
const MAX_IDLE_PERIOD: Duration = Duration::from_millis(20);

pub(crate) struct RoomTransport {
    room: String,
    context: Arc<ServerContext>,
    open: BTreeMap<ConnectionId, Box<ClientConnection>>,
    /// Each still holds its slot, so admission bounds these too.
    closing: JoinSet<()>,
    next_id: u64,
    is_any_downloading: bool,
}

impl RoomTransport {
    pub fn new(room: &str, context: Arc<ServerContext>) -> Self {
        let (room, open, closing) = (room.to_owned(), BTreeMap::new(), JoinSet::new());
        Self { room, context, open, closing, next_id: 0, is_any_downloading: false }
    }

    pub fn add(&mut self, client: ClientConnection, identity: Option<&str>) -> ConnectionId {
        let id = ConnectionId(self.next_id);
        self.next_id += 1;
        let (room, address, transport) = (&self.room, client.address(), client.transport());
        tracing::info!(room, connection = id.0, %address, transport, identity, "connected");
        self.open.insert(id, Box::new(client));
        id
    }

    /// Hands over what every client has sent since the last tick, and forgets those that are gone.
    pub fn begin_tick(&mut self, mut deliver: impl FnMut(ConnectionId, Received)) {
        while self.closing.try_join_next().is_some() {}
        if !self.open.is_empty() {
            self.context.port.read();
        }
        let now = Instant::now();
        let ended = self.open.iter_mut().filter_map(|(&id, client)| {
            Some((id, client.begin_tick(now, |received| deliver(id, received)).err()?))
        });
        for (id, close) in ended.collect::<Vec<_>>() {
            deliver(id, Received::Gone(close.reason));
            self.remove(id, &close).into_iter().for_each(|client| client.abandon(&close));
        }
    }

    /// The connections that have moved to another address since the last call.
    pub fn take_migrations(&mut self) -> Vec<(ConnectionId, IpAddr)> {
        self.open
            .iter_mut()
            .filter_map(|(&id, client)| Some((id, client.take_migration()?)))
            .collect()
    }

    /// Sends all that the tick has queued.
    pub fn end_tick(&mut self) {
        self.is_any_downloading = false;
        for client in self.open.values_mut() {
            client.send(Instant::now());
            self.is_any_downloading |= client.is_downloading();
        }
    }

    /// Sleeps until the next tick, but drives the connections that cannot wait so long.
    pub async fn drive_until(&mut self, next_tick: Instant) {
        let mut all_due = Instant::now() + MAX_IDLE_PERIOD;
        loop {
            let due =
                if self.is_any_downloading { Instant::now() + DOWNLOAD_PERIOD } else { all_due };
            if due >= next_tick || self.open.is_empty() {
                return sleep_until(next_tick.into()).await;
            }
            sleep_until(due.into()).await;
            let now = Instant::now();
            let are_all_due = now >= all_due;
            for client in self.open.values_mut().filter(|it| are_all_due || it.is_downloading()) {
                client.drive(now);
            }
            if are_all_due {
                all_due = now + MAX_IDLE_PERIOD;
            }
        }
    }

    /// Waits until every close has been sent.
    pub async fn finish_closing(&mut self) {
        while self.closing.join_next().await.is_some() {}
    }

    fn remove(&mut self, id: ConnectionId, close: &Close) -> Option<ClientConnection> {
        let (room, client) = (&self.room, self.open.remove(&id)?);
        self.context.metrics.count_disconnect(close.reason);
        let (address, reason, detail) =
            (client.address(), close.reason.key(), close.detail.as_str());
        tracing::info!(room, connection = id.0, %address, reason, detail, "disconnected");
        Some(*client)
    }
}

impl Transport for RoomTransport {
    fn max_datagram(&self, connection: ConnectionId) -> usize {
        self.open.get(&connection).map_or(0, |client| client.max_datagram())
    }

    fn rtt(&self, connection: ConnectionId) -> Duration {
        self.open.get(&connection).map_or(Duration::ZERO, |client| client.rtt())
    }

    fn send_datagram(&mut self, connection: ConnectionId, datagram: &[u8]) {
        if self.open.get_mut(&connection).is_some_and(|client| !client.queue_datagram(datagram)) {
            self.context.metrics.datagrams_withheld.increment(1);
        }
    }

    fn write_stream(&mut self, connection: ConnectionId, bytes: &[u8]) -> usize {
        self.open.get_mut(&connection).map_or(0, |client| client.write_stream(bytes))
    }

    fn close(&mut self, connection: ConnectionId, close: &Close) {
        if let Some(client) = self.remove(connection, close) {
            self.closing.spawn(client.close(close.clone()));
        }
    }
}
