//! The time between things that repeat. It is kept finer than a tick, and what rounding one wait
//! leaves over is carried into the next, so that a rate holds on average at any tick rate.

use gavel_protocol::{Tick, TickRate};
use serde::{Deserialize, Serialize};

/// The parts of a tick.
const PARTS: i64 = 10_000;
/// A pulse may miss the end by this share of its period, and so many seconds, and count as on it.
/// Three periods of 0.67 s then fit in 2 s.
const SLACK_SHARE: i64 = 20;
const SLACK_SECONDS: f32 = 0.02;

fn parts(seconds: f32, rate: TickRate) -> i64 {
    libm::round(f64::from(seconds) * f64::from(rate.hz()) * PARTS as f64) as i64
}

/// The time from one shot, pulse or charge to the next. It may be less than a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Period {
    whole: u32,
    parts: u16,
}

/// How much later than its tick the last repeat was really due. Within half a tick of zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Carry(i16);

impl Period {
    pub(crate) const TICK: Self = Self { whole: 1, parts: 0 };

    /// 0 is a tick. Nothing repeats faster than the highest tick rate, which bounds a tick's work.
    pub(crate) fn new(seconds: f32, rate: TickRate) -> Self {
        if seconds == 0.0 {
            return Self::TICK;
        }
        let all = parts(seconds.max(1.0 / *TickRate::RANGE.end() as f32), rate);
        Self { whole: (all / PARTS) as u32, parts: (all % PARTS) as u16 }
    }

    /// The nearest whole number of ticks, and at least one.
    pub fn ticks(self) -> u32 {
        self.next_wait(&mut Carry::default()).max(1)
    }

    pub fn seconds(self, rate: TickRate) -> f32 {
        self.in_parts() as f32 / (PARTS as f32 * rate.hz() as f32)
    }

    /// The fewest ticks that one wait takes.
    pub(crate) fn shortest(self) -> u32 {
        self.whole
    }

    /// The most.
    pub(crate) fn longest(self) -> u32 {
        self.whole + u32::from(self.parts > 0)
    }

    pub(crate) fn most_in_a_tick(self) -> u32 {
        (PARTS as u64).div_ceil(self.in_parts() as u64) as u32
    }

    /// The ticks until the next repeat.
    pub(crate) fn next_wait(self, carry: &mut Carry) -> u32 {
        let due = self.in_parts() + i64::from(carry.0);
        let ticks = (due + PARTS / 2) / PARTS;
        carry.0 = (due - ticks * PARTS) as i16;
        ticks as u32
    }

    /// How often something that has repeated since tick 0 does so on `tick`.
    pub(crate) fn repeats_on(self, tick: Tick) -> u32 {
        let so_far = |tick: i64| (tick * PARTS).div_euclid(self.in_parts());
        (so_far(tick.0.into()) - so_far(i64::from(tick.0) - 1)) as u32
    }

    fn in_parts(self) -> i64 {
        i64::from(self.whole) * PARTS + i64::from(self.parts)
    }
}

/// The pulses of a channel, an effect or an area. There are as many at every tick rate.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pulses {
    pub period: Period,
    /// The latest that one may be due, in parts from the tick on which the whole ends.
    cutoff: i32,
}

impl Pulses {
    /// For something that lasts `seconds`, with a pulse on its very end if one falls there.
    pub(crate) fn through(period: Period, seconds: f32, rate: TickRate) -> Self {
        Self::with_slack(1, period, seconds, rate)
    }

    /// The same, with none on its very end.
    pub(crate) fn before(period: Period, seconds: f32, rate: TickRate) -> Self {
        Self::with_slack(-1, period, seconds, rate)
    }

    fn with_slack(sign: i64, period: Period, seconds: f32, rate: TickRate) -> Self {
        let rounded = i64::from(rate.ticks(seconds).max(1)) * PARTS;
        let exact = if seconds > 0.0 { parts(seconds, rate) } else { rounded };
        let slack = (period.in_parts() / SLACK_SHARE).min(parts(SLACK_SECONDS, rate));
        Self { period, cutoff: (exact - rounded + sign * slack.min(exact / 2)) as i32 }
    }
}

/// When the next pulse is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PulseTimer {
    at: Tick,
    carry: Carry,
}

impl PulseTimer {
    pub fn due_at(at: Tick) -> Self {
        Self { at, carry: Carry::default() }
    }

    /// Due one period from `now`.
    pub fn after(now: Tick, pulses: Option<Pulses>) -> Self {
        let mut timer = Self::due_at(now);
        pulses.inspect(|it| timer.advance(it.period));
        timer
    }

    /// Takes a pulse, if one is due. Ask on every tick, until it has none.
    pub fn take(&mut self, pulses: Pulses, now: Tick, end: Option<Tick>) -> bool {
        // A reload can give a period to what had none, and no pulses are owed for that time.
        if now.since(self.at) > 1 {
            *self = Self::due_at(now);
        }
        let past = |end| i64::from(self.at.since(end)) * PARTS + i64::from(self.carry.0);
        // The last may be due just after the end.
        let early =
            if end.is_some_and(|end| now.has_reached(end)) { pulses.period.longest() } else { 0 };
        let is_due =
            now.until(self.at) <= early && end.is_none_or(|end| past(end) <= pulses.cutoff.into());
        if is_due {
            self.advance(pulses.period);
        }
        is_due
    }

    /// Leaves no wait longer than a reloaded game would make it.
    pub fn migrate(&mut self, period: Period, now: Tick) {
        self.at = now.at_most(Some(self.at), period.longest());
    }

    fn advance(&mut self, period: Period) {
        self.at = self.at.after(period.next_wait(&mut self.carry));
    }
}
