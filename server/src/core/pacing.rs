//! Decides whether a client gets a snapshot now, and how large it may be: within its byte budget,
//! and no faster than its link delivers.
//!
//! Congestion is a queue, and shows as snapshots that are acknowledged later than the link's least
//! round trip. A lost snapshot delays no other, so loss alone changes nothing here. Times are ticks.

use std::collections::VecDeque;

use gavel_protocol::{Tick, TickRate, snapshot::HISTORY};

use super::CoreStats;

/// An unspent budget is saved up to this many seconds of it, for a burst such as a first view.
const SAVED_SECONDS: f32 = 0.25;
/// However little a snapshot is allowed, it has this much beside the client's private state.
const LEAST_ENTITY_BYTES: usize = 128;
/// An acknowledgement that takes this many seconds over the least is late.
const QUEUE_SECONDS: f32 = 0.1;
/// Jitter and stalls make some late. A queue makes all late, for at least this many seconds.
const PERSISTENCE_SECONDS: f32 = 0.15;
/// Meanwhile snapshots are this many seconds apart, which adds little to a queue and costs little
/// if there is none.
const WARY_SECONDS: f32 = 0.05;
/// The most of what was in flight that a back-off keeps.
const MOST_KEPT: f32 = 0.7;
/// With the window full, one snapshot still goes after 1.25 round trips, within these seconds, as all
/// that are in flight may have been lost.
const PROBE_SECONDS: (f32, f32) = (0.25, 1.0);
/// A window that has held nothing back for this many seconds is lifted.
const CALM_SECONDS: f32 = 1.0;

/// A snapshot that is newer than any acknowledged.
#[derive(Debug)]
struct Flight {
    tick: Tick,
    bytes: usize,
    /// The bytes that were in flight before it.
    ahead: usize,
    /// It went alone, and was as small as a snapshot is ever made.
    is_least_load: bool,
}

#[derive(Debug)]
pub(super) struct Pacing {
    rate: TickRate,
    /// Bytes of the budget: gained each tick, the most that is saved, and in hand.
    income: f32,
    most_credit: f32,
    credit: f32,
    flights: VecDeque<Flight>,
    in_flight: usize,
    /// The bytes that may be in flight, while backed off.
    window: Option<usize>,
    least_round_trip: u32,
    round_trip: u32,
    /// For how long every acknowledgement has been late.
    late_for: Option<u32>,
    since_sent: u32,
    since_held: u32,
    since_heard: u32,
}

impl Pacing {
    /// `budget` is in bytes a second.
    pub fn new(budget: u32, rate: TickRate, send_rate: u32) -> Self {
        let most_credit = budget as f32 * SAVED_SECONDS.max(1.0 / send_rate as f32);
        Self {
            rate,
            income: budget as f32 / rate.hz() as f32,
            most_credit,
            credit: most_credit,
            flights: VecDeque::new(),
            in_flight: 0,
            window: None,
            least_round_trip: u32::MAX,
            round_trip: 0,
            late_for: None,
            since_sent: 0,
            since_held: 0,
            since_heard: 0,
        }
    }

    pub fn tick(&mut self) {
        self.credit = (self.credit + self.income).min(self.most_credit);
        self.late_for = self.late_for.map(|ticks| ticks.saturating_add(1));
        self.since_sent = self.since_sent.saturating_add(1);
        self.since_heard = self.since_heard.saturating_add(1);
        self.since_held = self.since_held.saturating_add(1);
        if self.since_held > self.rate.ticks(CALM_SECONDS) {
            self.window = None;
        }
    }

    /// The most bytes that a snapshot may take now, or `None` if there is to be none.
    pub fn allowance(&mut self, owner_bytes: usize, stats: &mut CoreStats) -> Option<usize> {
        let (soonest, latest) =
            (self.rate.ticks(PROBE_SECONDS.0), self.rate.ticks(PROBE_SECONDS.1));
        if self.late_for.is_some() && self.since_sent < self.rate.ticks(WARY_SECONDS) {
            stats.snapshots_backed_off += 1;
            return None;
        }
        if self.window.is_some_and(|window| self.in_flight > window) {
            self.since_held = 0;
            if self.since_sent
                < self.round_trip.saturating_add(self.round_trip / 4).clamp(soonest, latest)
            {
                stats.snapshots_backed_off += 1;
                return None;
            }
        }
        if self.credit <= 0.0 {
            stats.snapshots_over_budget += 1;
            return None;
        }
        // What this takes beyond the credit is a debt, which later snapshots wait out.
        let least = owner_bytes + LEAST_ENTITY_BYTES;
        Some((self.credit as usize).min(self.window.unwrap_or(usize::MAX) / 2).max(least))
    }

    pub fn sent(&mut self, tick: Tick, bytes: usize) {
        if self.flights.len() == HISTORY
            && let Some(forgotten) = self.flights.pop_front()
        {
            self.in_flight -= forgotten.bytes;
        }
        let is_least_size = self.window.is_some_and(|window| window / 2 <= LEAST_ENTITY_BYTES);
        let is_least_load = self.in_flight == 0 && is_least_size;
        self.flights.push_back(Flight { tick, bytes, ahead: self.in_flight, is_least_load });
        self.in_flight += bytes;
        self.credit -= bytes as f32;
        self.since_sent = 0;
    }

    /// Call it for each packet. The client has the snapshot of `tick`, so every earlier one has
    /// arrived or is lost.
    pub fn acknowledge(&mut self, tick: Tick, now: Tick, stats: &mut CoreStats) {
        let silence = std::mem::take(&mut self.since_heard).saturating_sub(1);
        let (before, mut newest) = (self.in_flight, None);
        while let Some(flight) = self.flights.pop_front_if(|it| tick.has_reached(it.tick)) {
            self.in_flight -= flight.bytes;
            newest = Some(flight);
        }
        let Some(flight) = newest else { return };
        let taken = flight.tick.until(now);
        self.least_round_trip = self.least_round_trip.min(taken);
        // While nothing came from the client, it may have had the snapshot all along.
        self.round_trip = taken.saturating_sub(silence).max(self.least_round_trip);
        let (queued, tolerated) =
            (self.round_trip - self.least_round_trip, self.rate.ticks(QUEUE_SECONDS));
        if queued <= tolerated {
            self.late_for = None;
            // Threefold each round trip on an empty link, and gently on one that is nearly full.
            let landed = before - self.in_flight;
            let gain = if queued <= tolerated / 3 { 2 * landed } else { landed.div_ceil(4) };
            // One that went alone shows little of the link, so it earns room for just one more.
            let proven = 3 * flight.ahead + flight.bytes * 3 / 2;
            self.window = self.window.map(|window| (window + gain).min(proven).max(window));
        } else if flight.is_least_load {
            // Sending less cannot cure this, so the route itself has become longer.
            self.least_round_trip = self.round_trip;
            self.late_for = None;
        } else if *self.late_for.get_or_insert(0) >= self.rate.ticks(PERSISTENCE_SECONDS)
            || self.window.is_some()
        {
            // The link carried `ahead` in this round trip. Keep what it carries in a tolerable one.
            let kept = (self.least_round_trip + tolerated) as f32 / self.round_trip as f32;
            let window = (flight.ahead as f32 * kept.min(MOST_KEPT)) as usize;
            stats.back_offs += u64::from(self.window.is_none());
            self.window = Some(window.min(self.window.unwrap_or(usize::MAX)));
            self.since_held = 0;
        }
    }
}
