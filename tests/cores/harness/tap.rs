//! A transport that keeps a copy of all that one client is sent.

use std::time::Duration;

use gavel_protocol::Close;
use gavel_server::core::{ConnectionId, Transport};

use super::link::Links;

#[derive(Debug, Default, PartialEq)]
pub struct Tapped {
    pub datagrams: Vec<Vec<u8>>,
    /// Each write, with its time.
    pub stream: Vec<(Duration, Vec<u8>)>,
}

pub(super) struct Tap<'a> {
    pub links: &'a mut Links,
    /// For the first client.
    pub copy: Option<&'a mut Tapped>,
}

impl Tap<'_> {
    fn copy_for(&mut self, id: ConnectionId) -> Option<&mut Tapped> {
        self.copy.as_deref_mut().filter(|_| id == super::connection(0))
    }
}

impl Transport for Tap<'_> {
    fn max_datagram(&self, id: ConnectionId) -> usize {
        self.links.max_datagram(id)
    }

    fn rtt(&self, id: ConnectionId) -> Duration {
        self.links.rtt(id)
    }

    fn send_datagram(&mut self, id: ConnectionId, datagram: &[u8]) {
        if let Some(copy) = self.copy_for(id) {
            copy.datagrams.push(datagram.to_vec());
        }
        self.links.send_datagram(id, datagram)
    }

    fn write_stream(&mut self, id: ConnectionId, bytes: &[u8]) -> usize {
        let now = self.links.now;
        if let Some(copy) = self.copy_for(id) {
            copy.stream.push((now, bytes.to_vec()));
        }
        self.links.write_stream(id, bytes)
    }

    fn close(&mut self, id: ConnectionId, close: &Close) {
        self.links.close(id, close);
    }
}
