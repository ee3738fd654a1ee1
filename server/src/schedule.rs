//! The fixed tick schedule. Times are measured from the moment the first tick is due.

use std::time::Duration;

use gavel_protocol::TickRate;

/// After a stall, this much lost time is made up with ticks in a row. The rest is skipped.
const MAX_CATCH_UP_SECONDS: f32 = 0.25;

/// Tick `n` is due at `n` periods from the origin, so lateness never adds up.
#[derive(Debug)]
pub(crate) struct TickSchedule {
    rate: TickRate,
    next_slot: u64,
    /// Ticks given up because they were too far in the past.
    pub skipped: u64,
    /// Ticks that ended after the next one was due.
    pub overruns: u64,
}

impl TickSchedule {
    pub fn new(rate: TickRate) -> Self {
        Self { rate, next_slot: 0, skipped: 0, overruns: 0 }
    }

    /// When the next tick should begin. It is in the past while catching up.
    pub fn next_due(&self) -> Duration {
        self.rate.duration(self.next_slot)
    }

    pub fn begin_tick(&mut self, now: Duration) {
        let current_slot = (now * self.rate.hz()).as_secs();
        let oldest_kept = current_slot.saturating_sub(self.rate.ticks(MAX_CATCH_UP_SECONDS).into());
        let skipped = oldest_kept.saturating_sub(self.next_slot);
        self.skipped += skipped;
        self.next_slot += skipped + 1;
    }

    pub fn end_tick(&mut self, now: Duration) {
        self.overruns += u64::from(now > self.next_due());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    /// Runs the ticks due from `now` until before `end`, each waking 1 ms late and taking `work`.
    fn run(schedule: &mut TickSchedule, mut now: Duration, end: Duration, work: Duration) -> u64 {
        let mut ticks = 0;
        while schedule.next_due().max(now) < end {
            now = now.max(schedule.next_due() + MS);
            schedule.begin_tick(now);
            now += work;
            schedule.end_tick(now);
            ticks += 1;
        }
        ticks
    }

    #[test]
    fn an_hour_of_late_wakeups_does_not_drift() {
        for hz in [15, 60, 128, 240] {
            let mut schedule = TickSchedule::new(hz.try_into().unwrap());
            let hour = Duration::from_secs(3600);
            assert_eq!(run(&mut schedule, Duration::ZERO, hour, MS), u64::from(hz) * 3600);
            assert_eq!(schedule.next_due(), hour);
            assert_eq!((schedule.skipped, schedule.overruns), (0, 0));
        }
    }

    #[test]
    fn a_short_stall_is_made_up_in_full() {
        let mut schedule = TickSchedule::new(TickRate::DEFAULT);
        assert_eq!(run(&mut schedule, 205 * MS, 1000 * MS, Duration::ZERO), 60);
        assert_eq!((schedule.skipped, schedule.overruns), (0, 12));
    }

    #[test]
    fn a_long_stall_is_made_up_only_within_the_bound() {
        let mut schedule = TickSchedule::new(TickRate::DEFAULT);
        assert_eq!(run(&mut schedule, 10_000 * MS, 11_000 * MS, Duration::ZERO), 15 + 60);
        assert_eq!(schedule.skipped, 600 - 15);
        assert_eq!(schedule.next_due(), 11_000 * MS, "still on the original grid");
    }

    #[test]
    fn lasting_overload_builds_no_debt() {
        let mut schedule = TickSchedule::new(TickRate::DEFAULT);
        let end = Duration::from_secs(60);
        let ticks = run(&mut schedule, Duration::ZERO, end, 50 * MS);
        assert_eq!(schedule.overruns, ticks);
        assert!(end - schedule.next_due() <= 300 * MS);
    }
}
