//! Connections that are waiting to be admitted as players.

use std::collections::BTreeMap;

use gavel_protocol::stream::{Hello, HelloReader, StreamError};

use super::{AuthResult, ConnectionId, rate_limit::RateLimiter};

#[derive(Debug)]
pub(super) struct PendingConnection {
    pub limiter: RateLimiter,
    pub auth: AuthResult,
    pub stream: HelloReader,
    pub hello: Option<Hello>,
    /// Counted in ticks, so that a stall of the server is not held against it.
    pub ticks_waited: u32,
    /// Its place in the order of arrival.
    number: u64,
}

impl PendingConnection {
    pub fn read(&mut self, bytes: &[u8]) -> Result<(), StreamError> {
        self.hello = self.stream.read(bytes)?.or(self.hello.take());
        Ok(())
    }
}

#[derive(Debug, Default)]
pub(super) struct PendingConnections {
    pub connections: BTreeMap<ConnectionId, PendingConnection>,
    arrivals: u64,
}

impl PendingConnections {
    pub fn insert(&mut self, connection: ConnectionId, auth: AuthResult, limiter: RateLimiter) {
        self.arrivals += 1;
        let (stream, number) = (HelloReader::default(), self.arrivals);
        let client =
            PendingConnection { limiter, auth, stream, hello: None, ticks_waited: 0, number };
        self.connections.insert(connection, client);
    }

    /// The connection to close when too many are pending. An honest client says hello within a
    /// round trip, so this is the one that has been silent for longest.
    pub fn eviction_candidate(&self) -> Option<ConnectionId> {
        let all = self.connections.iter();
        let worst = all.min_by_key(|(_, client)| (client.hello.is_some(), client.number));
        worst.map(|(&connection, _)| connection)
    }

    /// Removes those that have said hello or waited `timeout_ticks` ticks, in their order of arrival.
    pub fn tick(&mut self, timeout_ticks: u32) -> Vec<(ConnectionId, PendingConnection)> {
        let done = self.connections.extract_if(.., |_, client| {
            client.ticks_waited += 1;
            client.hello.is_some() || client.ticks_waited > timeout_ticks
        });
        let mut done: Vec<_> = done.collect();
        done.sort_by_key(|(_, client)| client.number);
        done
    }
}
