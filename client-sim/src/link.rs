//! Simulates a bad network: latency, jitter, loss and a bandwidth limit. It is seeded, and has no
//! socket or clock. Tests run it in virtual time, and bots run it below QUIC. Every `now` is the
//! time since any one fixed moment.

use std::{collections::VecDeque, time::Duration};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Packets on their way, or arrived and not yet taken. One more pushes out the oldest.
const MAX_IN_FLIGHT: usize = 16_384;

/// What one direction of a link does to packets. The default does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Impairment {
    pub delay: Duration,
    /// Each packet waits up to this much longer, uniformly, so packets reorder.
    pub jitter: Duration,
    /// The share of packets that are lost, from 0 to 1.
    pub loss: f64,
    /// The mean length of a run of lost packets. At 1 or less, each is lost independently.
    pub burst: f64,
    /// The share of packets that arrive twice.
    pub duplicates: f64,
    pub throttle: Option<Throttle>,
    /// Every packet sent meanwhile is lost.
    pub blackout: bool,
}

/// A bottleneck, with a router's queue before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Throttle {
    pub bytes_per_second: u32,
    /// A packet that finds this much waiting is lost.
    pub queue_bytes: usize,
}

impl Throttle {
    /// With a queue of 32 KiB, which is many seconds of snapshots.
    pub fn new(bytes_per_second: u32) -> Self {
        Self { bytes_per_second, queue_bytes: 32 << 10 }
    }
}

/// One direction of a link. The same seed and calls give the same arrivals.
#[derive(Debug)]
pub struct Lane<P = Vec<u8>> {
    impairment: Impairment,
    rng: Pcg64Mcg,
    lost_the_last: bool,
    /// Waiting for the throttle.
    queue: VecDeque<P>,
    queued_bytes: usize,
    /// When the throttle began on the first in the queue.
    serving_since: Duration,
    /// In order of arrival.
    in_flight: VecDeque<(Duration, P)>,
}

impl<P: AsRef<[u8]> + Clone> Lane<P> {
    /// A perfect lane, until it is told otherwise.
    pub fn new(seed: u64) -> Self {
        Self {
            impairment: Impairment::default(),
            rng: Pcg64Mcg::seed_from_u64(seed),
            lost_the_last: false,
            queue: VecDeque::new(),
            queued_bytes: 0,
            serving_since: Duration::ZERO,
            in_flight: VecDeque::new(),
        }
    }

    /// Holds from `now` on. Packets that are past the throttle keep their time of arrival.
    pub fn impair(&mut self, impairment: Impairment, now: Duration) {
        self.serve(now);
        if impairment.throttle != self.impairment.throttle {
            self.serving_since = now;
        }
        self.impairment = impairment;
    }

    /// The packet may be delayed, lost or doubled.
    pub fn send(&mut self, packet: P, now: Duration) {
        self.serve(now);
        let is_full = |it: Throttle| {
            self.queued_bytes >= it.queue_bytes.max(1) || self.queue.len() == MAX_IN_FLIGHT
        };
        if self.impairment.blackout || self.impairment.throttle.is_some_and(is_full) {
            return;
        }
        if self.queue.is_empty() {
            self.serving_since = now;
        }
        self.queued_bytes += packet.as_ref().len();
        self.queue.push_back(packet);
        self.serve(now);
    }

    /// The next packet that has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<P> {
        self.serve(now);
        self.in_flight.pop_front_if(|(at, _)| *at <= now).map(|(_, packet)| packet)
    }

    /// Nothing that has been sent arrives before this.
    pub fn next_wake(&self) -> Option<Duration> {
        self.in_flight.front().map(|&(at, _)| at).into_iter().chain(self.next_served()).min()
    }

    fn next_served(&self) -> Option<Duration> {
        let bytes = self.queue.front()?.as_ref().len() as u64;
        let Some(throttle) = self.impairment.throttle else { return Some(self.serving_since) };
        Some(
            self.serving_since
                + Duration::from_secs(bytes).checked_div(throttle.bytes_per_second)?,
        )
    }

    fn serve(&mut self, now: Duration) {
        while let Some(at) = self.next_served().filter(|&at| at <= now)
            && let Some(packet) = self.queue.pop_front()
        {
            self.serving_since = at;
            self.queued_bytes -= packet.as_ref().len();
            if self.loses() {
                continue;
            }
            if self.happens(self.impairment.duplicates) {
                self.launch(packet.clone(), at);
            }
            self.launch(packet, at);
        }
    }

    /// The Gilbert model: a chain of two states, whose odds give both the mean run and the share
    /// lost.
    fn loses(&mut self) -> bool {
        let Impairment { loss, burst, .. } = self.impairment;
        let chance = match (burst > 1.0 && loss > 0.0 && loss < 1.0, self.lost_the_last) {
            (false, _) => loss,
            (true, true) => 1.0 - 1.0 / burst,
            (true, false) => loss / (burst * (1.0 - loss)),
        };
        self.lost_the_last = self.happens(chance);
        self.lost_the_last
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.rng.random::<f64>() < chance
    }

    fn launch(&mut self, packet: P, now: Duration) {
        if self.in_flight.len() == MAX_IN_FLIGHT {
            self.in_flight.pop_front();
        }
        let at = now + self.impairment.delay + self.impairment.jitter.mul_f64(self.rng.random());
        let place = self.in_flight.partition_point(|&(other, _)| other <= at);
        self.in_flight.insert(place, (at, packet));
    }
}
