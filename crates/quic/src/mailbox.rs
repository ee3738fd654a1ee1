//! Queues one connection's packets until its owner reads them.

use std::{collections::VecDeque, sync::Mutex, task::Waker, time::Instant};

use quinn_proto::ConnectionEvent;

use crate::lock;

/// Each connection has its own, so a flood pushes out nobody else's packets.
#[derive(Default)]
pub(crate) struct Mailbox(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    /// Each with the time at which it was read.
    packets: VecDeque<(Instant, ConnectionEvent)>,
    waiter: Option<Waker>,
}

impl Mailbox {
    /// A packet past `capacity` is lost.
    pub fn put(&self, at: Instant, packet: ConnectionEvent, capacity: usize) {
        let mut contents = lock(&self.0);
        if contents.packets.len() < capacity {
            contents.packets.push_back((at, packet));
        }
        contents.waiter.take().into_iter().for_each(Waker::wake);
    }

    pub fn take(&self) -> Option<(Instant, ConnectionEvent)> {
        lock(&self.0).packets.pop_front()
    }

    /// Whether a packet is there. If not, the next wakes `waiter`.
    pub fn has_packets(&self, waiter: &Waker) -> bool {
        let mut contents = lock(&self.0);
        if contents.packets.is_empty() {
            contents.waiter.get_or_insert_with(|| waiter.clone()).clone_from(waiter);
        }
        !contents.packets.is_empty()
    }

    pub fn wake(&self) {
        lock(&self.0).waiter.take().into_iter().for_each(Waker::wake);
    }
}
