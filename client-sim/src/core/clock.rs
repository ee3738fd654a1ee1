//! Decides when each command is due, so that it reaches the server just before its tick.
//!
//! Times here are in ticks of the local clock, and ticks count from the welcome, so neither wraps.
//! The command clock is the local clock plus two parts:
//!
//! - `server`: what makes it the tick of a snapshot that arrives now.
//! - `lead`: a round trip, as the server's receipts measure it, and a margin.
//!
//! A receipt says how early a command came, and the client knows when it sent that command, so
//! each is a direct measurement. Nothing feeds back, and nothing oscillates.

use std::collections::VecDeque;

use gavel_protocol::TickRate;

/// Errors up to this are worked off gradually. A larger one is a stall, and the clock is set.
const STALL_SECONDS: f32 = 0.15;
/// Rounded up to whole ticks. One tick also covers the loss of one packet.
const MARGIN_SECONDS: f64 = 0.008;
const MAX_ROUND_TRIP_SECONDS: f64 = 1.0;
/// A longer frame is a hitch, and no reason to run further ahead.
const MAX_FRAME_SECONDS: f64 = 0.05;
const FRAME_EASING: f64 = 1.0 / 32.0;
const SAMPLES: usize = 32;
/// The lead covers all but the slowest one in this many round trips.
const OUTLIER_ONE_IN: usize = 10;
/// The share of an error that one snapshot corrects, when that sets a clock back.
const EASING: f64 = 1.0 / 8.0;

/// The server's report that a command, sent at `sent`, came `slack` before its `tick`.
#[derive(Clone, Copy)]
pub(super) struct Measurement {
    pub tick: f64,
    pub sent: f64,
    pub slack: f64,
}

#[derive(Debug)]
pub(super) struct CommandClock {
    rate: TickRate,
    server: f64,
    /// When a stall last set `server` back. A round trip that spans it measures the stall.
    set_at: f64,
    round_trips: VecDeque<f64>,
    /// The 90th percentile of `round_trips`.
    pub round_trip: f64,
    /// How long a due command may wait for the frame that makes it.
    frame_time: f64,
    offset: f64,
}

impl CommandClock {
    /// Starts from the first snapshot, which the server sends once it has a first datagram.
    pub fn new(rate: TickRate, tick: f64, first_sent: f64, now: f64) -> Self {
        let mut clock = Self {
            rate,
            server: tick - now,
            set_at: now,
            round_trips: VecDeque::with_capacity(SAMPLES),
            round_trip: now - first_sent,
            frame_time: 0.0,
            offset: 0.0,
        };
        clock.offset = clock.server + clock.lead();
        clock
    }

    /// The tick whose command should be leaving at `now`.
    pub fn tick_at(&self, now: f64) -> f64 {
        now + self.offset
    }

    pub fn time_of(&self, tick: f64) -> f64 {
        tick - self.offset
    }

    /// How far commands run ahead of the snapshots that are arriving.
    pub fn lead(&self) -> f64 {
        let hz = f64::from(self.rate.hz());
        let margin = (MARGIN_SECONDS * hz).ceil() + self.frame_time;
        self.round_trip.clamp(0.0, MAX_ROUND_TRIP_SECONDS * hz) + margin
    }

    /// Learns how long a renderer's frames take.
    pub fn observe_frame(&mut self, length: f64) {
        let length = length.min(MAX_FRAME_SECONDS * f64::from(self.rate.hz()));
        self.frame_time += (length - self.frame_time) * FRAME_EASING;
    }

    /// Learns from the snapshot of `tick`, which arrived `now`.
    pub fn observe(&mut self, tick: f64, measurement: Option<Measurement>, now: f64) {
        let stall = f64::from(self.rate.ticks(STALL_SECONDS).max(2));
        if tick - now < self.server - stall {
            self.set_at = now;
        }
        // No snapshot arrives early, so the quickest tells the most.
        self.server = follow(self.server, tick - now, stall);

        if let Some(Measurement { tick, sent, slack }) = measurement
            && sent >= self.set_at
        {
            if self.round_trips.len() == SAMPLES {
                self.round_trips.pop_front();
            }
            self.round_trips.push_back(tick - slack - sent - self.server);
            self.round_trip = self.slow_round_trip();
        }
        self.offset = follow(self.offset, self.server + self.lead(), stall);
    }

    fn slow_round_trip(&self) -> f64 {
        let mut sorted = [0.0; SAMPLES];
        let sorted = &mut sorted[..self.round_trips.len()];
        sorted.iter_mut().zip(&self.round_trips).for_each(|(slot, &sample)| *slot = sample);
        *sorted.select_nth_unstable_by(sorted.len() / OUTLIER_ONE_IN, |a, b| b.total_cmp(a)).1
    }
}

/// Rises to `target` at once, since being late is the worse fault, and eases down to it.
fn follow(value: f64, target: f64, stall: f64) -> f64 {
    if target > value || target < value - stall {
        target
    } else {
        value + (target - value) * EASING
    }
}
