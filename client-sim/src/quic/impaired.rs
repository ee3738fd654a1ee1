//! A bad network in front of a UDP socket. QUIC runs above, so handshakes, acknowledgements and
//! the stream all suffer as they would on a real one.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use gavel_quic::{PacketInterceptor, Port};
use tokio::{
    sync::Notify,
    time::{Instant, timeout_at},
};

use crate::link::{Impairment, Lane};

#[derive(Clone, Debug)]
struct Packet {
    peer: SocketAddr,
    bytes: Vec<u8>,
}

impl AsRef<[u8]> for Packet {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// The link of a [`Dialer`](super::Dialer)'s impaired socket.
#[derive(Debug)]
pub struct ImpairedLink {
    origin: Instant,
    lanes: Mutex<Lanes>,
    changed: Notify,
}

#[derive(Debug)]
struct Lanes {
    up: Lane<Packet>,
    down: Lane<Packet>,
}

impl ImpairedLink {
    pub(super) fn new(seed: u64) -> Self {
        let lanes = Mutex::new(Lanes { up: Lane::new(seed), down: Lane::new(!seed) });
        Self { origin: Instant::now(), lanes, changed: Notify::new() }
    }

    /// Sets what it does to packets. `up` is towards the server. Sizes are those of UDP payloads.
    pub fn impair(&self, up: Impairment, down: Impairment) {
        self.with_lanes(|lanes, now| {
            lanes.up.impair(up, now);
            lanes.down.impair(down, now);
        });
        self.changed.notify_one();
    }

    /// Passes each packet on when it is due. Never ends.
    pub(super) async fn carry(self: Arc<Self>, port: Arc<Port>) {
        loop {
            while let Some(packet) = self.with_lanes(|lanes, now| lanes.up.receive(now)) {
                port.send_intercepted(packet.peer, &packet.bytes);
            }
            while let Some(packet) = self.with_lanes(|lanes, now| lanes.down.receive(now)) {
                port.receive_intercepted(packet.peer, &packet.bytes);
            }
            let wakes = self.with_lanes(|lanes, _| [lanes.up.next_wake(), lanes.down.next_wake()]);
            match wakes.into_iter().flatten().min() {
                Some(wake) => _ = timeout_at(self.origin + wake, self.changed.notified()).await,
                None => self.changed.notified().await,
            }
        }
    }

    fn with_lanes<T>(&self, work: impl FnOnce(&mut Lanes, Duration) -> T) -> T {
        work(&mut self.lanes.lock().unwrap_or_else(PoisonError::into_inner), self.origin.elapsed())
    }
}

impl PacketInterceptor for ImpairedLink {
    fn outgoing(&self, peer: SocketAddr, packet: &[u8]) {
        self.with_lanes(|lanes, now| lanes.up.send(Packet { peer, bytes: packet.to_vec() }, now));
        self.changed.notify_one();
    }

    fn incoming(&self, peer: SocketAddr, packet: &[u8]) {
        self.with_lanes(|lanes, now| lanes.down.send(Packet { peer, bytes: packet.to_vec() }, now));
        self.changed.notify_one();
    }
}
