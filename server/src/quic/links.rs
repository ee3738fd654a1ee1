//! A room's links, as the transport that its core sends through.

use std::{collections::BTreeMap, time::Duration};

use gavel_protocol::Close;
use tokio::task::JoinSet;

use super::{Link, Received};
use crate::{
    core::{ConnectionId, Transport},
    meters::LinkMeters,
};

pub(crate) struct Links {
    room: String,
    open: BTreeMap<ConnectionId, Link>,
    /// Each still holds its slot, so admission bounds these too.
    closing: JoinSet<()>,
    next_id: u64,
    meters: LinkMeters,
}

impl Links {
    pub fn new(room: &str, meters: LinkMeters) -> Self {
        Self {
            room: room.to_owned(),
            open: BTreeMap::new(),
            closing: JoinSet::new(),
            next_id: 0,
            meters,
        }
    }

    pub fn add(&mut self, link: Link, identity: Option<&str>) -> ConnectionId {
        let id = ConnectionId(self.next_id);
        self.next_id += 1;
        let (room, address) = (&self.room, link.address());
        tracing::info!(room, connection = id.0, %address, identity, "connected");
        self.open.insert(id, link);
        id
    }

    /// Hands over what every client has sent since the last tick, and forgets those that are gone.
    pub fn begin_tick(&mut self, mut deliver: impl FnMut(ConnectionId, Received)) {
        while self.closing.try_join_next().is_some() {}
        self.open.retain(|&id, link| {
            let Err(close) = link.begin_tick(|received| deliver(id, received)) else { return true };
            record_end(&self.room, &self.meters, id, link, &close);
            deliver(id, Received::Gone(close.reason));
            false
        });
    }

    /// Waits until every close has been sent.
    pub async fn finish_closing(&mut self) {
        while self.closing.join_next().await.is_some() {}
    }
}

fn record_end(room: &str, meters: &LinkMeters, id: ConnectionId, link: &Link, close: &Close) {
    meters.ended(close.reason);
    let (address, reason, detail) = (link.address(), close.reason.key(), close.detail.as_str());
    tracing::info!(room, connection = id.0, %address, reason, detail, "disconnected");
}

impl Transport for Links {
    fn max_datagram(&self, connection: ConnectionId) -> usize {
        self.open.get(&connection).map_or(0, Link::max_datagram)
    }

    fn rtt(&self, connection: ConnectionId) -> Duration {
        self.open.get(&connection).map_or(Duration::ZERO, Link::rtt)
    }

    fn send_datagram(&mut self, connection: ConnectionId, datagram: &[u8]) {
        if self.open.get_mut(&connection).is_some_and(|link| !link.send_datagram(datagram)) {
            self.meters.datagrams_withheld.increment(1);
        }
    }

    fn write_stream(&mut self, connection: ConnectionId, bytes: &[u8]) -> usize {
        self.open.get_mut(&connection).map_or(0, |link| link.write_stream(bytes))
    }

    fn close(&mut self, connection: ConnectionId, close: &Close) {
        if let Some(link) = self.open.remove(&connection) {
            record_end(&self.room, &self.meters, connection, &link, close);
            self.closing.spawn(link.close(close.clone()));
        }
    }
}
