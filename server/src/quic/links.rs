//! A room's links, as the transport that its core sends through.

use std::{
    collections::BTreeMap,
    net::IpAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use gavel_protocol::Close;
use gavel_quic::Port;
use tokio::{task::JoinSet, time::sleep_until};

use super::{Link, Received};
use crate::{
    core::{ConnectionId, Transport},
    meters::LinkMeters,
};

/// Between the turns of a link that is downloading.
const BULK_TURN: Duration = Duration::from_millis(3);
/// Between any link's, in a room that ticks slowly. QUIC expects an acknowledgement within 25 ms.
const LONGEST_TURN: Duration = Duration::from_millis(20);

pub(crate) struct Links {
    room: String,
    port: Arc<Port>,
    open: BTreeMap<ConnectionId, Box<Link>>,
    /// Each still holds its slot, so admission bounds these too.
    closing: JoinSet<()>,
    next_id: u64,
    is_any_downloading: bool,
    meters: LinkMeters,
}

impl Links {
    pub fn new(room: &str, port: Arc<Port>, meters: LinkMeters) -> Self {
        Self {
            room: room.to_owned(),
            port,
            open: BTreeMap::new(),
            closing: JoinSet::new(),
            next_id: 0,
            is_any_downloading: false,
            meters,
        }
    }

    pub fn add(&mut self, link: Link, identity: Option<&str>) -> ConnectionId {
        let id = ConnectionId(self.next_id);
        self.next_id += 1;
        let (room, address) = (&self.room, link.address());
        tracing::info!(room, connection = id.0, %address, identity, "connected");
        self.open.insert(id, Box::new(link));
        id
    }

    /// Hands over what every client has sent since the last tick, and forgets those that are gone.
    pub fn begin_tick(&mut self, mut deliver: impl FnMut(ConnectionId, Received)) {
        while self.closing.try_join_next().is_some() {}
        if !self.open.is_empty() {
            self.port.read();
        }
        let now = Instant::now();
        let ended = self.open.iter_mut().filter_map(|(&id, link)| {
            Some((id, link.begin_tick(now, |received| deliver(id, received)).err()?))
        });
        for (id, close) in ended.collect::<Vec<_>>() {
            deliver(id, Received::Gone(close.reason));
            self.forget(id, &close).into_iter().for_each(|link| link.abandon(&close));
        }
    }

    /// The connections that have moved to another address since the last call.
    pub fn take_migrations(&mut self) -> Vec<(ConnectionId, IpAddr)> {
        self.open.iter_mut().filter_map(|(&id, link)| Some((id, link.take_migration()?))).collect()
    }

    /// Sends all that the tick has queued.
    pub fn end_tick(&mut self) {
        self.is_any_downloading = false;
        for link in self.open.values_mut() {
            link.send(Instant::now());
            self.is_any_downloading |= link.is_downloading();
        }
    }

    /// Sleeps until the next tick, but for the turns that cannot wait so long.
    pub async fn tend_until(&mut self, next_tick: Instant) {
        let mut all_due = Instant::now() + LONGEST_TURN;
        loop {
            let due = if self.is_any_downloading { Instant::now() + BULK_TURN } else { all_due };
            if due >= next_tick || self.open.is_empty() {
                return sleep_until(next_tick.into()).await;
            }
            sleep_until(due.into()).await;
            let now = Instant::now();
            let are_all_due = now >= all_due;
            for link in self.open.values_mut().filter(|it| are_all_due || it.is_downloading()) {
                link.receive(now);
                link.send(now);
            }
            if are_all_due {
                all_due = now + LONGEST_TURN;
            }
        }
    }

    /// Waits until every close has been sent.
    pub async fn finish_closing(&mut self) {
        while self.closing.join_next().await.is_some() {}
    }

    fn forget(&mut self, id: ConnectionId, close: &Close) -> Option<Link> {
        let (room, link) = (&self.room, self.open.remove(&id)?);
        self.meters.ended(close.reason);
        let (address, reason, detail) = (link.address(), close.reason.key(), close.detail.as_str());
        tracing::info!(room, connection = id.0, %address, reason, detail, "disconnected");
        Some(*link)
    }
}

impl Transport for Links {
    fn max_datagram(&self, connection: ConnectionId) -> usize {
        self.open.get(&connection).map_or(0, |link| link.max_datagram())
    }

    fn rtt(&self, connection: ConnectionId) -> Duration {
        self.open.get(&connection).map_or(Duration::ZERO, |link| link.rtt())
    }

    fn send_datagram(&mut self, connection: ConnectionId, datagram: &[u8]) {
        if self.open.get_mut(&connection).is_some_and(|link| !link.queue_datagram(datagram)) {
            self.meters.datagrams_withheld.increment(1);
        }
    }

    fn write_stream(&mut self, connection: ConnectionId, bytes: &[u8]) -> usize {
        self.open.get_mut(&connection).map_or(0, |link| link.write_stream(bytes))
    }

    fn close(&mut self, connection: ConnectionId, close: &Close) {
        if let Some(link) = self.forget(connection, close) {
            self.closing.spawn(link.close(close.clone()));
        }
    }
}
