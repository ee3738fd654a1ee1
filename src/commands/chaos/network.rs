//! Connections as QUIC gives them: datagrams at the mercy of the link, and a reliable stream.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use gavel_client_sim::link::{Impairment, Lane};
use gavel_protocol::Close;
use gavel_server::core::{AuthResult, ConnectionId, ServerCore, Transport};
use rand::{Rng, SeedableRng};

use super::Random;

const STREAM_WINDOW: usize = 128 << 10;
/// The least that a server accepts of a client, and what most paths carry.
const DATAGRAM_SIZES: [usize; 2] = [1024, 1400];

/// One direction of a connection.
pub(super) struct Pipe {
    impairment: Impairment,
    datagrams: Lane,
    /// In order, each with the soonest that it can arrive.
    stream: VecDeque<(Duration, Vec<u8>)>,
    unread: usize,
    random: Random,
}

pub(super) struct Link {
    pub up: Pipe,
    pub down: Pipe,
    max_datagram: usize,
    /// The server has closed it.
    pub close: Option<Close>,
    /// The client has gone, and the server will notice then. True if it said goodbye.
    pub abandoned: Option<(Duration, bool)>,
}

#[derive(Default)]
pub(super) struct Network {
    pub links: BTreeMap<ConnectionId, Link>,
    pub now: Duration,
    opened: u64,
    /// The first thing that the core asked of a transport and must not.
    pub misuse: Option<String>,
}

impl Pipe {
    fn new(seed: u64) -> Self {
        let (impairment, stream, unread) = Default::default();
        Self {
            impairment,
            datagrams: Lane::new(seed),
            stream,
            unread,
            random: Random::seed_from_u64(!seed),
        }
    }

    pub fn impair(&mut self, impairment: Impairment, now: Duration) {
        self.impairment = impairment;
        self.datagrams.impair(impairment, now);
    }

    pub fn send_datagram(&mut self, datagram: Vec<u8>, now: Duration) {
        self.datagrams.send(datagram, now);
    }

    pub fn next_datagram(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.datagrams.receive(now)
    }

    /// The bytes arrive cut anywhere. A piece that is lost comes a round trip later.
    pub fn write(&mut self, mut bytes: &[u8], now: Duration) {
        let Impairment { delay, jitter, loss, .. } = self.impairment;
        self.unread += bytes.len();
        while !bytes.is_empty() {
            let (piece, rest) = bytes.split_at(self.random.random_range(1..=1200).min(bytes.len()));
            let trips = if self.random.random_bool(loss) { 3 } else { 1 };
            self.stream.push_back((now + (delay + jitter) * trips, piece.to_vec()));
            bytes = rest;
        }
    }

    pub fn read(&mut self, now: Duration) -> Option<Vec<u8>> {
        let is_open = !self.impairment.blackout;
        let (_, bytes) = self.stream.pop_front_if(|(at, _)| is_open && *at <= now)?;
        self.unread -= bytes.len();
        Some(bytes)
    }

    pub fn is_drained(&self) -> bool {
        self.stream.is_empty() && !self.impairment.blackout
    }
}

impl Network {
    pub fn connect(
        &mut self,
        server: &mut ServerCore,
        auth: AuthResult,
        random: &mut Random,
    ) -> ConnectionId {
        self.opened += 1;
        let (id, [up, down]) =
            (ConnectionId(self.opened), [(); 2].map(|()| Pipe::new(random.random())));
        let max_datagram = DATAGRAM_SIZES[random.random_range(0..DATAGRAM_SIZES.len())];
        self.links.insert(id, Link { up, down, max_datagram, close: None, abandoned: None });
        server.handle_authenticated(id, auth, self.now);
        id
    }

    /// Gives the server all that has reached it.
    pub fn deliver_up(&mut self, server: &mut ServerCore) {
        let now = self.now;
        self.links.retain(|&id, link| {
            while let Some(datagram) = link.up.next_datagram(now) {
                server.handle_datagram(id, &datagram, now);
            }
            while let Some(bytes) = link.up.read(now) {
                server.handle_stream(id, &bytes);
            }
            match link.abandoned {
                Some((at, true)) if at <= now => server.handle_disconnect(id),
                Some((at, false)) if at <= now => server.handle_loss(id),
                _ => return true,
            }
            false
        });
    }

    fn open(&mut self, id: ConnectionId) -> Option<&mut Link> {
        let link = self.links.get_mut(&id)?;
        if link.close.is_some() {
            self.misuse.get_or_insert(format!("connection {id} was used after it was closed"));
        }
        Some(link)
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
        if datagram.len() > self.max_datagram(id) {
            self.misuse.get_or_insert(format!("a datagram of {} bytes was sent", datagram.len()));
        }
        let now = self.now;
        self.open(id).into_iter().for_each(|it| it.down.send_datagram(datagram.to_vec(), now));
    }

    fn write_stream(&mut self, id: ConnectionId, bytes: &[u8]) -> usize {
        let now = self.now;
        let Some(link) = self.open(id) else { return 0 };
        let taken = bytes.len().min(STREAM_WINDOW - link.down.unread);
        link.down.write(&bytes[..taken], now);
        taken
    }

    fn close(&mut self, id: ConnectionId, close: &Close) {
        self.links
            .get_mut(&id)
            .into_iter()
            .for_each(|it| _ = it.close.get_or_insert(close.clone()));
    }
}
