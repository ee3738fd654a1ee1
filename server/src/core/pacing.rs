//! Bandwidth and congestion control for snapshots. Decides whether a client gets one now, and how
//! large it may be: within its byte budget, and no faster than its link delivers.
//!
//! Congestion is a queue, and shows as snapshots that are acknowledged later than the link's least
//! round trip. A lost snapshot delays no other, so loss alone changes nothing here. Times are ticks.

use std::collections::VecDeque;

use gavel_protocol::{Tick, TickRate, snapshot::HISTORY};

use super::CoreStats;

/// An unspent budget is saved up to this many seconds of it, for a burst such as a first view.
const BURST_SECONDS: f32 = 0.25;
/// However little a snapshot is allowed, it has this much beside the client's private state.
const MIN_ENTITY_BYTES: usize = 128;
/// An acknowledgement that takes this many seconds over the least is late.
const QUEUE_SECONDS: f32 = 0.1;
/// Jitter and stalls make some late. A queue makes all late, for at least this many seconds.
const PERSISTENCE_SECONDS: f32 = 0.15;
/// Meanwhile snapshots are this many seconds apart, which adds little to a queue and costs little
/// if there is none.
const SUSPECT_INTERVAL_SECONDS: f32 = 0.05;
/// The most of what was in flight that a back-off keeps.
const MAX_BACKOFF_FACTOR: f32 = 0.7;
/// With the window full, one snapshot still goes after 1.25 round trips, within these seconds, as all
/// that are in flight may have been lost.
const PROBE_SECONDS: (f32, f32) = (0.25, 1.0);
/// A window that has held nothing back for this many seconds is lifted.
const CALM_SECONDS: f32 = 1.0;

/// A snapshot in flight: newer than any that was acknowledged.
#[derive(Debug)]
struct SentSnapshot {
    tick: Tick,
    bytes: usize,
    /// The bytes that were in flight before it.
    ahead: usize,
    /// It went alone, and was as small as a snapshot is ever made.
    is_minimal: bool,
}

#[derive(Debug, Default)]
pub(super) struct Pacing {
    rate: TickRate,
    /// The byte budget: what it gains each tick, its cap, and its balance.
    income: f32,
    max_credit: f32,
    credit: f32,
    unacked: VecDeque<SentSnapshot>,
    in_flight: usize,
    /// The bytes that may be in flight, while backed off.
    window: Option<usize>,
    min_round_trip: u32,
    round_trip: u32,
    /// For how long every acknowledgement has been late.
    late_for: Option<u32>,
    since_sent: u32,
    since_held: u32,
    since_packet: u32,
}

impl Pacing {
    /// `budget` is in bytes a second.
    pub fn new(budget: u32, rate: TickRate, send_rate: u32) -> Self {
        let max_credit = budget as f32 * BURST_SECONDS.max(1.0 / send_rate as f32);
        Self {
            rate,
            income: budget as f32 / rate.hz() as f32,
            max_credit,
            credit: max_credit,
            min_round_trip: u32::MAX,
            ..Self::default()
        }
    }

    pub fn tick(&mut self) {
        self.credit = (self.credit + self.income).min(self.max_credit);
        self.late_for = self.late_for.map(|ticks| ticks.saturating_add(1));
        self.since_sent = self.since_sent.saturating_add(1);
        self.since_packet = self.since_packet.saturating_add(1);
        self.since_held = self.since_held.saturating_add(1);
        if self.since_held > self.rate.ticks(CALM_SECONDS) {
            self.window = None;
        }
    }

    /// The most bytes that a snapshot may take now, or `None` if there is to be none.
    pub fn allowance(&mut self, owner_bytes: usize, stats: &mut CoreStats) -> Option<usize> {
        let (soonest, latest) =
            (self.rate.ticks(PROBE_SECONDS.0), self.rate.ticks(PROBE_SECONDS.1));
        if self.late_for.is_some() && self.since_sent < self.rate.ticks(SUSPECT_INTERVAL_SECONDS) {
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
        let least = owner_bytes + MIN_ENTITY_BYTES;
        Some((self.credit as usize).min(self.window.unwrap_or(usize::MAX) / 2).max(least))
    }

    pub fn sent(&mut self, tick: Tick, bytes: usize) {
        if self.unacked.len() == HISTORY
            && let Some(forgotten) = self.unacked.pop_front()
        {
            self.in_flight -= forgotten.bytes;
        }
        let is_min_size = self.window.is_some_and(|window| window / 2 <= MIN_ENTITY_BYTES);
        let is_minimal = self.in_flight == 0 && is_min_size;
        self.unacked.push_back(SentSnapshot { tick, bytes, ahead: self.in_flight, is_minimal });
        self.in_flight += bytes;
        self.credit -= bytes as f32;
        self.since_sent = 0;
    }

    /// Call it for each packet. The client has the snapshot of `tick`, so every earlier one has
    /// arrived or is lost.
    pub fn acknowledge(&mut self, tick: Tick, now: Tick, stats: &mut CoreStats) {
        let silence = std::mem::take(&mut self.since_packet).saturating_sub(1);
        let (before, mut newest) = (self.in_flight, None);
        while let Some(snapshot) = self.unacked.pop_front_if(|it| tick.has_reached(it.tick)) {
            self.in_flight -= snapshot.bytes;
            newest = Some(snapshot);
        }
        let Some(snapshot) = newest else { return };
        let taken = snapshot.tick.until(now);
        self.min_round_trip = self.min_round_trip.min(taken);
        // While nothing came from the client, it may have had the snapshot all along.
        self.round_trip = taken.saturating_sub(silence).max(self.min_round_trip);
        let (queued, tolerated) =
            (self.round_trip - self.min_round_trip, self.rate.ticks(QUEUE_SECONDS));
        if queued <= tolerated {
            self.late_for = None;
            // Twofold each round trip on an empty link, and gently on one that is nearly full.
            let acked = before - self.in_flight;
            let gain = if queued <= tolerated / 3 { acked } else { acked.div_ceil(4) };
            // One that went alone shows little of the link, so it earns room for just one more.
            let proven = 2 * snapshot.ahead + snapshot.bytes * 3 / 2;
            self.window = self.window.map(|window| (window + gain).min(proven).max(window));
        } else if snapshot.is_minimal {
            // Sending less cannot cure this, so the route itself has become longer.
            self.min_round_trip = self.round_trip;
            self.late_for = None;
        } else if *self.late_for.get_or_insert(0) >= self.rate.ticks(PERSISTENCE_SECONDS)
            || self.window.is_some()
        {
            // The link carried `ahead` in this round trip. Keep what it carries in a tolerable one.
            let kept = (self.min_round_trip + tolerated) as f32 / self.round_trip as f32;
            let window = (snapshot.ahead as f32 * kept.min(MAX_BACKOFF_FACTOR)) as usize;
            stats.back_offs += u64::from(self.window.is_none());
            self.window = Some(window.min(self.window.unwrap_or(usize::MAX)));
            self.since_held = 0;
        }
    }
}
