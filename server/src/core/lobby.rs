//! Connections that are not players yet.

use std::collections::BTreeMap;

use gavel_protocol::stream::{Hello, HelloReader, StreamError};

use super::{ConnectionId, Pass, conduct::Conduct};

#[derive(Debug)]
pub(super) struct Guest {
    pub conduct: Conduct,
    pub pass: Pass,
    pub stream: HelloReader,
    pub hello: Option<Hello>,
    /// Counted in ticks, so that a stall of the server is not held against it.
    pub ticks_waited: u32,
    /// Its place in the order of arrival.
    number: u64,
}

impl Guest {
    pub fn read(&mut self, bytes: &[u8]) -> Result<(), StreamError> {
        self.hello = self.stream.read(bytes)?.or(self.hello.take());
        Ok(())
    }
}

#[derive(Debug, Default)]
pub(super) struct Lobby {
    pub guests: BTreeMap<ConnectionId, Guest>,
    arrivals: u64,
}

impl Lobby {
    pub fn enter(&mut self, connection: ConnectionId, pass: Pass, conduct: Conduct) {
        self.arrivals += 1;
        let (stream, number) = (HelloReader::default(), self.arrivals);
        self.guests.insert(
            connection,
            Guest { conduct, pass, stream, hello: None, ticks_waited: 0, number },
        );
    }

    /// The one to close to make room. An honest client says hello within a round trip, so it is
    /// the one that has been silent for longest.
    pub fn least_promising(&self) -> Option<ConnectionId> {
        let worst =
            self.guests.iter().min_by_key(|(_, guest)| (guest.hello.is_some(), guest.number));
        worst.map(|(&connection, _)| connection)
    }

    /// Removes those that have said hello or waited `patience` ticks, in their order of arrival.
    pub fn tick(&mut self, patience: u32) -> Vec<(ConnectionId, Guest)> {
        let done = self.guests.extract_if(.., |_, guest| {
            guest.ticks_waited += 1;
            guest.hello.is_some() || guest.ticks_waited > patience
        });
        let mut done: Vec<_> = done.collect();
        done.sort_by_key(|(_, guest)| guest.number);
        done
    }
}
