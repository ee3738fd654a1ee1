//! Simulation time.

use std::{fmt, ops::RangeInclusive, time::Duration};

use serde::{Deserialize, Serialize};

/// A moment of the simulation. The counter wraps, so ticks have no `Ord`: compare with
/// [`Tick::since`], which is right for ticks less than 2^31 apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tick(pub u32);

impl Tick {
    /// Wraps, as all arithmetic on ticks does.
    #[must_use]
    pub const fn after(self, ticks: u32) -> Self {
        Self(self.0.wrapping_add(ticks))
    }

    #[must_use]
    pub const fn before(self, ticks: u32) -> Self {
        Self(self.0.wrapping_sub(ticks))
    }

    #[must_use]
    pub const fn next(self) -> Self {
        self.after(1)
    }

    /// Ticks from `earlier` to `self`; negative if `earlier` is in fact later.
    pub const fn since(self, earlier: Self) -> i32 {
        self.0.wrapping_sub(earlier.0) as i32
    }

    /// Whether `deadline` is now or in the past.
    pub const fn has_reached(self, deadline: Self) -> bool {
        self.since(deadline) >= 0
    }

    /// Ticks left until `deadline`, or 0 once it is reached.
    pub const fn until(self, deadline: Self) -> u32 {
        let left = deadline.since(self);
        if left > 0 { left as u32 } else { 0 }
    }

    /// `deadline`, or `ticks` from now if that is sooner or there is none.
    #[must_use]
    pub fn at_most(self, deadline: Option<Self>, ticks: u32) -> Self {
        deadline.filter(|&at| self.until(at) <= ticks).unwrap_or(self.after(ticks))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A time between ticks, in sixteenths of one. It wraps, and compares rightly with moments less
/// than 2^27 ticks away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Moment(pub(crate) u32);

impl Moment {
    const PER_TICK: u32 = 16;

    /// The end of `tick`, which is what its snapshot shows.
    pub const fn at(tick: Tick) -> Self {
        Self(tick.0.wrapping_mul(Self::PER_TICK))
    }

    /// This many ticks later, or if negative earlier.
    #[must_use]
    pub fn offset(self, ticks: f32) -> Self {
        Self(self.0.wrapping_add_signed(libm::roundf(ticks * Self::PER_TICK as f32) as i32))
    }

    /// Negative if `earlier` is in fact later.
    pub fn ticks_since(self, earlier: Self) -> f32 {
        self.0.wrapping_sub(earlier.0) as i32 as f32 / Self::PER_TICK as f32
    }
}

/// Ticks per second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct TickRate(u32);

impl TickRate {
    /// The rates that a game may have, in ticks a second.
    pub const RANGE: RangeInclusive<u32> = 10..=240;
    pub const DEFAULT: Self = Self(60);

    pub const fn hz(self) -> u32 {
        self.0
    }

    /// The whole number of ticks nearest to `seconds`; never 0 for a positive duration.
    pub fn ticks(self, seconds: f32) -> u32 {
        let ticks = libm::roundf(seconds * self.0 as f32) as u32;
        ticks.max(u32::from(seconds > 0.0))
    }

    /// How long so many ticks last.
    pub fn seconds(self, ticks: u32) -> f32 {
        ticks as f32 / self.0 as f32
    }

    /// The time that `ticks` take. Multiplying before dividing keeps long spans exact.
    pub fn duration(self, ticks: u64) -> Duration {
        Duration::from_secs(ticks) / self.0
    }
}

impl Default for TickRate {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// A tick rate outside [`TickRate::RANGE`].
#[derive(Debug, thiserror::Error)]
#[error("the tick rate must be {} to {} Hz, not {hz}", TickRate::RANGE.start(), TickRate::RANGE.end())]
pub struct BadTickRate {
    hz: u32,
}

impl TryFrom<u32> for TickRate {
    type Error = BadTickRate;

    fn try_from(hz: u32) -> Result<Self, BadTickRate> {
        if Self::RANGE.contains(&hz) { Ok(Self(hz)) } else { Err(BadTickRate { hz }) }
    }
}

impl From<TickRate> for u32 {
    fn from(rate: TickRate) -> Self {
        rate.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_compare_across_the_wrap() {
        let late = Tick(u32::MAX).after(3);
        assert_eq!(late.since(Tick(u32::MAX)), 3);
        assert!(late.has_reached(Tick(u32::MAX)));
        assert_eq!(Tick(u32::MAX).until(late), 3);
        assert_eq!(late.until(Tick(u32::MAX)), 0);
    }

    #[test]
    fn a_short_duration_is_still_one_tick() {
        let rate = TickRate::DEFAULT;
        assert_eq!([0.0, 0.001, 0.5].map(|s| rate.ticks(s)), [0, 1, 30]);
    }
}
