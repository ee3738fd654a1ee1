//! A connection as QUIC would give it: datagrams at the link's mercy, and a reliable stream with
//! a finite window.

use std::{collections::VecDeque, time::Duration};

use gavel_client_sim::{
    ClientCore,
    link::{Impairment, Lane, Throttle},
};
use gavel_protocol::Close;
use gavel_server::core::{ConnectionId, ServerCore, Transport};

/// What a link does to packets, in each direction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Faults {
    pub delay: Duration,
    /// Each datagram waits up to this much longer, so they reorder.
    pub jitter: Duration,
    pub loss: f64,
    pub duplicates: f64,
}

/// Stream bytes on their way, in order.
#[derive(Default)]
struct Stream(VecDeque<(Duration, Vec<u8>)>);

impl Stream {
    fn push(&mut self, at: Duration, bytes: &[u8]) {
        self.0.push_back((at, bytes.to_vec()));
    }

    fn pop(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.0.pop_front_if(|(at, _)| *at <= now).map(|(_, bytes)| bytes)
    }
}

pub struct Link {
    pub faults: Faults,
    /// The mean length of a run of lost datagrams.
    pub burst: f64,
    /// Datagrams are lost, and streams wait.
    pub blackout: bool,
    /// The client's datagrams wait, to arrive all at once.
    pub uplink_held: bool,
    /// Bytes of datagrams a second towards the client.
    pub throttle: Option<u32>,
    pub max_datagram: usize,
    /// Stream bytes that the server may write before the client reads them.
    pub window: usize,
    /// Every close that the server asked for.
    pub closes: Vec<Close>,
    unread: usize,
    up: Lane,
    down: Lane,
    stream_up: Stream,
    stream_down: Stream,
}

impl Link {
    pub(super) fn new(seed: u64, faults: Faults) -> Self {
        Self {
            faults,
            burst: 1.0,
            blackout: false,
            uplink_held: false,
            throttle: None,
            max_datagram: 1200,
            window: 16 << 10,
            closes: Vec::new(),
            unread: 0,
            up: Lane::new(seed),
            down: Lane::new(!seed),
            stream_up: Stream::default(),
            stream_down: Stream::default(),
        }
    }

    pub fn send_datagram_up(&mut self, datagram: &[u8], now: Duration) {
        self.transmit(now);
        self.up.send(datagram.to_vec(), now);
    }

    pub fn send_stream_up(&mut self, bytes: &[u8], now: Duration) {
        self.stream_up.push(now + self.faults.delay, bytes);
    }

    pub(super) fn deliver_up(&mut self, id: ConnectionId, server: &mut ServerCore, now: Duration) {
        while !self.blackout
            && let Some(bytes) = self.stream_up.pop(now)
        {
            server.handle_stream(id, &bytes);
        }
        while !self.uplink_held
            && let Some(datagram) = self.up.receive(now)
        {
            server.handle_datagram(id, &datagram, now);
        }
    }

    /// Passes on to the lanes whatever a test has changed.
    pub(super) fn transmit(&mut self, now: Duration) {
        let mut it = Impairment::default();
        Faults { delay: it.delay, jitter: it.jitter, loss: it.loss, duplicates: it.duplicates } =
            self.faults;
        (it.burst, it.blackout) = (self.burst, self.blackout);
        self.up.impair(it, now);
        it.throttle = self.throttle.map(Throttle::new);
        self.down.impair(it, now);
    }

    /// Returns whether anything arrived. The client's clock reads `local`.
    pub(super) fn deliver_down(
        &mut self,
        client: &mut ClientCore,
        now: Duration,
        local: Duration,
    ) -> bool {
        let mut arrived = false;
        while !self.blackout
            && let Some(bytes) = self.stream_down.pop(now)
        {
            self.unread -= bytes.len();
            client.handle_stream(&bytes, local);
            arrived = true;
        }
        while let Some(datagram) = self.down.receive(now) {
            client.handle_datagram(&datagram, local);
            arrived = true;
        }
        if let Some(close) = self.closes.first() {
            client.handle_close(Close::from_wire(
                close.reason.code().into(),
                close.detail.as_bytes(),
            ));
        }
        arrived
    }
}

#[derive(Default)]
pub(super) struct Links {
    pub all: Vec<Link>,
    pub now: Duration,
}

impl Transport for Links {
    fn max_datagram(&self, id: ConnectionId) -> usize {
        self.all[id.0 as usize].max_datagram
    }

    fn rtt(&self, id: ConnectionId) -> Duration {
        let faults = self.all[id.0 as usize].faults;
        2 * faults.delay + faults.jitter
    }

    fn send_datagram(&mut self, id: ConnectionId, datagram: &[u8]) {
        let link = &mut self.all[id.0 as usize];
        assert!(datagram.len() <= link.max_datagram && link.closes.is_empty());
        link.transmit(self.now);
        link.down.send(datagram.to_vec(), self.now);
    }

    fn write_stream(&mut self, id: ConnectionId, bytes: &[u8]) -> usize {
        let link = &mut self.all[id.0 as usize];
        let taken = bytes.len().min(link.window.saturating_sub(link.unread));
        if taken > 0 {
            link.unread += taken;
            link.stream_down.push(self.now + link.faults.delay, &bytes[..taken]);
        }
        taken
    }

    fn close(&mut self, id: ConnectionId, close: &Close) {
        self.all[id.0 as usize].closes.push(close.clone());
    }
}
