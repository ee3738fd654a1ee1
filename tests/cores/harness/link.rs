//! A connection as QUIC would give it: datagrams at the link's mercy, and a reliable stream with
//! a finite window.

use std::{collections::VecDeque, time::Duration};

use gavel_client_sim::ClientCore;
use gavel_protocol::Close;
use gavel_server::core::{ConnectionId, ServerCore, Transport};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Datagrams that wait for a throttled link, or for a reader. One more drops the oldest.
const SEND_QUEUE_BYTES: usize = 2048;
const RECEIVE_QUEUE_DATAGRAMS: usize = 1024;

/// What a link does to packets, in each direction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Faults {
    pub delay: Duration,
    /// Each datagram waits up to this much longer, so they reorder.
    pub jitter: Duration,
    pub loss: f64,
    pub duplicates: f64,
}

/// Packets on their way, in order of arrival.
#[derive(Default)]
struct Lane(VecDeque<(Duration, Vec<u8>)>);

impl Lane {
    fn push(&mut self, at: Duration, bytes: &[u8]) {
        self.0.insert(self.0.partition_point(|(other, _)| *other <= at), (at, bytes.to_vec()));
    }

    fn push_in_order(&mut self, at: Duration, bytes: &[u8]) {
        self.push(self.0.back().map_or(at, |(last, _)| at.max(*last)), bytes);
    }

    fn pop(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.0.pop_front_if(|(at, _)| *at <= now).map(|(_, bytes)| bytes)
    }
}

pub struct Link {
    pub faults: Faults,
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
    send_queue: VecDeque<Vec<u8>>,
    busy_until: Duration,
    up: Lane,
    down: Lane,
    stream_up: Lane,
    stream_down: Lane,
    rng: Pcg64Mcg,
}

impl Link {
    pub(super) fn new(seed: u64, faults: Faults) -> Self {
        Self {
            faults,
            blackout: false,
            uplink_held: false,
            throttle: None,
            max_datagram: 1200,
            window: 16 << 10,
            closes: Vec::new(),
            unread: 0,
            send_queue: VecDeque::new(),
            busy_until: Duration::ZERO,
            up: Lane::default(),
            down: Lane::default(),
            stream_up: Lane::default(),
            stream_down: Lane::default(),
            rng: Pcg64Mcg::seed_from_u64(seed),
        }
    }

    pub fn send_datagram_up(&mut self, datagram: &[u8], now: Duration) {
        for at in self.arrivals(now) {
            self.up.push(at, datagram);
        }
    }

    pub fn send_stream_up(&mut self, bytes: &[u8], now: Duration) {
        self.stream_up.push_in_order(now + self.faults.delay, bytes);
    }

    pub(super) fn deliver_up(&mut self, id: ConnectionId, server: &mut ServerCore, now: Duration) {
        while !self.blackout
            && let Some(bytes) = self.stream_up.pop(now)
        {
            server.handle_stream(id, &bytes);
        }
        while !self.uplink_held
            && let Some(datagram) = self.up.pop(now)
        {
            server.handle_datagram(id, &datagram, now);
        }
    }

    /// Moves queued datagrams onto the wire, as fast as the throttle allows.
    pub(super) fn transmit(&mut self, now: Duration) {
        while self.busy_until <= now
            && let Some(datagram) = self.send_queue.pop_front()
        {
            let takes = |rate| Duration::from_secs(datagram.len() as u64) / rate;
            self.busy_until = now + self.throttle.map_or(Duration::ZERO, takes);
            for at in self.arrivals(self.busy_until) {
                self.down.push(at, &datagram);
            }
            self.down.0.drain(..self.down.0.len().saturating_sub(RECEIVE_QUEUE_DATAGRAMS));
        }
    }

    /// Returns whether anything arrived. The client's clock reads `local`.
    pub(super) fn deliver_down(
        &mut self,
        client: &mut ClientCore,
        now: Duration,
        local: Duration,
    ) -> bool {
        let waiting = self.stream_down.0.len() + self.down.0.len();
        while !self.blackout
            && let Some(bytes) = self.stream_down.pop(now)
        {
            self.unread -= bytes.len();
            client.handle_stream(&bytes, local);
        }
        while let Some(datagram) = self.down.pop(now) {
            client.handle_datagram(&datagram, local);
        }
        if let Some(close) = self.closes.first() {
            client.handle_close(Close::from_wire(
                close.reason.code().into(),
                close.detail.as_bytes(),
            ));
        }
        waiting > self.stream_down.0.len() + self.down.0.len()
    }

    fn arrivals(&mut self, now: Duration) -> Vec<Duration> {
        let Faults { delay, jitter, loss, duplicates } = self.faults;
        let lost = self.blackout || self.rng.random_bool(loss);
        let copies = if lost { 0 } else { 1 + u8::from(self.rng.random_bool(duplicates)) };
        (0..copies).map(|_| now + delay + jitter.mul_f64(self.rng.random())).collect()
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
        link.send_queue.push_back(datagram.to_vec());
        while link.send_queue.iter().map(Vec::len).sum::<usize>() > SEND_QUEUE_BYTES {
            link.send_queue.pop_front();
        }
        link.transmit(self.now);
    }

    fn write_stream(&mut self, id: ConnectionId, bytes: &[u8]) -> usize {
        let link = &mut self.all[id.0 as usize];
        let taken = bytes.len().min(link.window.saturating_sub(link.unread));
        if taken > 0 {
            link.unread += taken;
            link.stream_down.push_in_order(self.now + link.faults.delay, &bytes[..taken]);
        }
        taken
    }

    fn close(&mut self, id: ConnectionId, close: &Close) {
        self.all[id.0 as usize].closes.push(close.clone());
    }
}
