//! Decides how far in the past others are drawn: just far enough that there is nearly always a
//! newer snapshot to move towards. Times are ticks, on counts that do not wrap.

use std::collections::VecDeque;

use gavel_protocol::{TickRate, max_view_delay};

const SAMPLES: usize = 128;
/// One gap between snapshots in this many may be longer than the delay, and is extrapolated.
const OUTLIER_ONE_IN: usize = 64;
/// The most that others are sped up or slowed down while the delay changes.
const MAX_DILATION: f64 = 0.1;
/// A larger error is a stall, and the clock is set.
const STALL_SECONDS: f64 = 0.25;

#[derive(Debug)]
pub(super) struct ViewClock {
    pub max_delay: f64,
    stall: f64,
    interval: f64,
    newest: Option<f64>,
    /// For each snapshot: its tick less the local time of its arrival, and the same for the tick
    /// that was the newest until then.
    arrivals: VecDeque<(f64, f64)>,
    /// What, added to the local time, gives the tick of a snapshot that comes by the quickest way.
    arriving: f64,
    /// What, added to the local time, gives the tick to draw: as it should be, and as it is.
    target: f64,
    offset: Option<f64>,
    advanced_at: f64,
}

impl ViewClock {
    pub fn new(rate: TickRate, send_rate: u32) -> Self {
        let hz = f64::from(rate.hz());
        Self {
            max_delay: max_view_delay(send_rate).as_secs_f64() * hz,
            stall: STALL_SECONDS * hz,
            interval: hz / f64::from(send_rate.max(1)),
            newest: None,
            arrivals: VecDeque::with_capacity(SAMPLES),
            arriving: 0.0,
            target: 0.0,
            offset: None,
            advanced_at: 0.0,
        }
    }

    /// Learns from the snapshot of `tick`, which arrived `now`.
    pub fn observe(&mut self, tick: f64, now: f64) {
        let mut previous = self.newest.replace(tick).unwrap_or(tick - self.interval);
        // What the link was like before a stall or a blackout says nothing of what it is like now.
        if (tick - now - self.arriving).abs() > self.stall
            || tick - previous > self.stall + self.interval
        {
            self.arrivals.clear();
            previous = tick - self.interval;
        }
        if self.arrivals.len() == SAMPLES {
            self.arrivals.pop_front();
        }
        self.arrivals.push_back((tick - now, previous - now));

        self.arriving = self.arrivals.iter().map(|&(own, _)| own).fold(f64::MIN, f64::max);
        let mut needs: Vec<f64> = self.arrivals.iter().map(|&(_, previous)| previous).collect();
        let outliers = needs.len() / OUTLIER_ONE_IN;
        let need = *needs.select_nth_unstable_by(outliers, f64::total_cmp).1;
        self.target = need.max(self.arriving - self.max_delay);
    }

    /// The tick to draw at `now`. It goes back only after a stall.
    pub fn advance(&mut self, now: f64) -> f64 {
        let most = (now - std::mem::replace(&mut self.advanced_at, now)).max(0.0) * MAX_DILATION;
        let offset = match self.offset.filter(|offset| (self.target - offset).abs() <= self.stall) {
            Some(offset) => offset + (self.target - offset).clamp(-most, most),
            None => self.target,
        };
        now + *self.offset.insert(offset)
    }

    /// How far the drawing is behind the snapshots that are arriving.
    pub fn delay(&self) -> f64 {
        self.arriving - self.offset.unwrap_or(self.target)
    }
}
