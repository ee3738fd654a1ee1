//! When a client that has lost its connection tries again. It has no clock and no I/O.

use std::time::Duration;

const FIRST: Duration = Duration::from_millis(100);
const LONGEST: Duration = Duration::from_secs(1);

/// The waits before attempts to resume. They double from 100 ms to a second.
#[derive(Clone, Copy, Debug, Default)]
pub struct Backoff {
    /// When the first connection of this outage was lost.
    since: Option<Duration>,
    attempts: u32,
}

impl Backoff {
    /// Call when a connection is lost or an attempt fails. Gives the wait before the next attempt,
    /// or `None` once the outage has lasted `resume_for`.
    ///
    /// `random` is from 0 to 1, and takes up to half off the wait, so that a room's players do not
    /// all come at once.
    pub fn next(&mut self, now: Duration, resume_for: Duration, random: f32) -> Option<Duration> {
        if now.saturating_sub(*self.since.get_or_insert(now)) >= resume_for {
            return None;
        }
        let wait = (FIRST * (1 << self.attempts.min(8))).min(LONGEST);
        self.attempts = self.attempts.saturating_add(1);
        let random = if random.is_nan() { 0.0 } else { random.clamp(0.0, 1.0) };
        Some(wait - wait.mul_f64(f64::from(random) / 2.0))
    }

    /// Call when the client plays again.
    pub fn reset(&mut self) {
        *self = Self::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_double_up_to_a_second_until_time_runs_out() {
        let mut backoff = Backoff::default();
        let next = |backoff: &mut Backoff, second, random| {
            let wait = backoff.next(Duration::from_secs(second), Duration::from_secs(30), random);
            wait.map(|it| it.as_millis())
        };
        let waits = [10, 11, 12, 13, 14, 39].map(|it| next(&mut backoff, it, 0.0).unwrap());
        assert_eq!(waits, [100, 200, 400, 800, 1000, 1000]);
        assert_eq!(next(&mut backoff, 39, 1.0), Some(500));
        assert_eq!(next(&mut backoff, 40, 0.0), None);
        backoff.reset();
        assert_eq!(next(&mut backoff, 50, f32::NAN), Some(100));
    }
}
