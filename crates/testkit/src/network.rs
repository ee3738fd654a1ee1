//! Connections as QUIC gives them: datagrams at the mercy of the link, and a reliable stream with
//! a finite window.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use gavel_client_sim::{
    ClientCore,
    link::{Impairment, Lane},
};
use gavel_protocol::Close;
use gavel_server::core::{ConnectionId, ServerCore, Transport};
use rand::{Rng, SeedableRng};

use crate::{Check, Random};

const PACKET_BYTES: usize = 1200;

/// One direction of a connection.
pub struct Pipe {
    /// In a blackout, datagrams are lost and the stream waits.
    pub impairment: Impairment,
    /// Datagrams wait, to arrive all at once.
    pub is_held: bool,
    /// Whether jitter and loss delay the stream too. If not, it is as prompt as the link allows.
    pub impairs_stream: bool,
    datagrams: Lane,
    /// In order, each with the soonest that it can arrive.
    stream: VecDeque<(Duration, Vec<u8>)>,
    unread: usize,
    random: Random,
}

/// A connection.
pub struct Link {
    /// Towards the server.
    pub up: Pipe,
    pub down: Pipe,
    pub max_datagram: usize,
    /// Stream bytes that the server may write before the client reads them.
    pub window: usize,
    /// Every close that the server asked for.
    pub closes: Vec<Close>,
    /// The client has gone, and the server will notice then. True if it said goodbye.
    pub(crate) abandoned: Option<(Duration, bool)>,
    /// Of the datagrams that have reached the client.
    pub(crate) snapshot_bytes: usize,
}

/// All of a server's connections, and the virtual clock.
#[derive(Default)]
pub struct Network {
    /// If set, gains all that the first connection is sent.
    pub tapped: Option<Tapped>,
    pub(crate) links: BTreeMap<ConnectionId, Link>,
    pub(crate) now: Duration,
    /// The first thing that the core asked of a transport and must not.
    pub(crate) misuse: Option<String>,
    opened: u64,
}

#[derive(Debug, Default, PartialEq)]
pub struct Tapped {
    pub datagrams: Vec<Vec<u8>>,
    /// Each write, with its time.
    pub stream: Vec<(Duration, Vec<u8>)>,
}

impl Pipe {
    fn new(seed: u64, impairment: Impairment) -> Self {
        Self {
            impairment,
            is_held: false,
            impairs_stream: false,
            datagrams: Lane::new(seed),
            stream: VecDeque::new(),
            unread: 0,
            random: Random::seed_from_u64(seed.rotate_left(32)),
        }
    }

    pub fn send_datagram(&mut self, datagram: Vec<u8>, now: Duration) {
        self.datagrams.impair(self.impairment, now);
        self.datagrams.send(datagram, now);
    }

    /// The bytes arrive cut anywhere. A piece that is lost comes a round trip later.
    pub fn write(&mut self, mut bytes: &[u8], now: Duration) {
        let Impairment { delay, jitter, loss, .. } = self.impairment;
        let (jitter, loss) = if self.impairs_stream { (jitter, loss) } else { Default::default() };
        self.unread += bytes.len();
        while !bytes.is_empty() {
            let length = self.random.random_range(1..=PACKET_BYTES).min(bytes.len());
            let (piece, rest) = bytes.split_at(length);
            let trips = if self.random.random_bool(loss) { 3 } else { 1 };
            let at = now + delay * trips + jitter.mul_f64(self.random.random());
            self.stream.push_back((at, piece.to_vec()));
            bytes = rest;
        }
    }

    fn next_datagram(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.datagrams.impair(self.impairment, now);
        if self.is_held { None } else { self.datagrams.receive(now) }
    }

    fn read(&mut self, now: Duration) -> Option<Vec<u8>> {
        let is_open = !self.impairment.blackout;
        let (_, bytes) = self.stream.pop_front_if(|(at, _)| is_open && *at <= now)?;
        self.unread -= bytes.len();
        Some(bytes)
    }

    fn is_drained(&self) -> bool {
        self.stream.is_empty() && !self.impairment.blackout
    }
}

impl Link {
    pub(crate) fn new(seed: u64, impairment: Impairment) -> Self {
        Self {
            up: Pipe::new(seed, impairment),
            down: Pipe::new(!seed, impairment),
            max_datagram: PACKET_BYTES,
            window: 16 << 10,
            closes: Vec::new(),
            abandoned: None,
            snapshot_bytes: 0,
        }
    }

    /// In both directions.
    pub fn impair(&mut self, impairment: Impairment) {
        (self.up.impairment, self.down.impairment) = (impairment, impairment);
    }

    /// In both directions.
    pub fn set_blackout(&mut self, is_on: bool) {
        (self.up.impairment.blackout, self.down.impairment.blackout) = (is_on, is_on);
    }

    /// Gives the client, whose clock reads `local`, all that has reached it. Calls `check` after
    /// each datagram, and tells whether anything arrived.
    pub(crate) fn deliver_down(
        &mut self,
        client: &mut ClientCore,
        now: Duration,
        local: Duration,
        mut check: impl FnMut(&ClientCore) -> Check,
    ) -> Check<bool> {
        let mut has_arrived = false;
        while let Some(bytes) = self.down.read(now) {
            client.handle_stream(&bytes, local);
            has_arrived = true;
        }
        while let Some(datagram) = self.down.next_datagram(now) {
            self.snapshot_bytes += datagram.len();
            client.handle_datagram(&datagram, local);
            check(client)?;
            has_arrived = true;
        }
        if let Some(close) = self.closes.first().filter(|_| self.down.is_drained()) {
            let code = close.reason.code().into();
            client.handle_close(Close::from_wire(code, close.detail.as_bytes()));
        }
        Ok(has_arrived)
    }
}

impl Network {
    /// Connections are numbered from 0.
    pub(crate) fn add(&mut self, link: Link) -> ConnectionId {
        let id = ConnectionId(self.opened);
        self.opened += 1;
        self.links.insert(id, link);
        id
    }

    /// Gives the server all that has reached it.
    pub(crate) fn deliver_up(&mut self, server: &mut ServerCore) {
        let now = self.now;
        self.links.retain(|&id, link| {
            while let Some(bytes) = link.up.read(now) {
                server.handle_stream(id, &bytes);
            }
            while let Some(datagram) = link.up.next_datagram(now) {
                server.handle_datagram(id, &datagram, now);
            }
            match link.abandoned {
                Some((at, true)) if at <= now => server.handle_disconnect(id),
                Some((at, false)) if at <= now => server.handle_loss(id),
                _ => return true,
            }
            false
        });
    }

    fn open_link(&mut self, id: ConnectionId) -> Option<&mut Link> {
        let link = self.links.get_mut(&id)?;
        if !link.closes.is_empty() {
            self.misuse.get_or_insert(format!("connection {id} was used after it was closed"));
        }
        Some(link)
    }

    fn tap(&mut self, id: ConnectionId) -> Option<&mut Tapped> {
        self.tapped.as_mut().filter(|_| id == ConnectionId(0))
    }
}

impl Transport for Network {
    fn max_datagram(&self, id: ConnectionId) -> usize {
        self.links.get(&id).map_or(0, |it| it.max_datagram)
    }

    fn rtt(&self, id: ConnectionId) -> Duration {
        let way = |it: &Pipe| it.impairment.delay + it.impairment.jitter / 2;
        self.links.get(&id).map_or(Duration::ZERO, |it| way(&it.up) + way(&it.down))
    }

    fn send_datagram(&mut self, id: ConnectionId, datagram: &[u8]) {
        let now = self.now;
        if datagram.len() > self.max_datagram(id) {
            self.misuse.get_or_insert(format!("a datagram of {} bytes was sent", datagram.len()));
        }
        if let Some(tapped) = self.tap(id) {
            tapped.datagrams.push(datagram.to_vec());
        }
        if let Some(link) = self.open_link(id) {
            link.down.send_datagram(datagram.to_vec(), now);
        }
    }

    fn write_stream(&mut self, id: ConnectionId, bytes: &[u8]) -> usize {
        let now = self.now;
        if let Some(tapped) = self.tap(id) {
            tapped.stream.push((now, bytes.to_vec()));
        }
        let Some(link) = self.open_link(id) else { return 0 };
        let taken = bytes.len().min(link.window.saturating_sub(link.down.unread));
        link.down.write(&bytes[..taken], now);
        taken
    }

    fn close(&mut self, id: ConnectionId, close: &Close) {
        if let Some(link) = self.links.get_mut(&id) {
            link.closes.push(close.clone());
        }
    }
}
