//! Rate-limits log lines that a client can cause at will.

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

const PERIOD: Duration = Duration::from_secs(1);

/// When the last line was written, and how many were left out since.
#[derive(Default)]
pub(crate) struct LogLimit(Mutex<(Option<Instant>, u64)>);

impl LogLimit {
    /// If a line may be written now, how many were left out before it.
    pub fn allows(&self, now: Instant) -> Option<u64> {
        let (last, left_out) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if last.is_some_and(|last| now < last + PERIOD) {
            *left_out += 1;
            return None;
        }
        *last = Some(now);
        Some(std::mem::take(left_out))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_line_a_second_tells_of_the_rest() {
        let (limit, start) = (LogLimit::default(), Instant::now());
        let allowed =
            [0, 1, 999, 1000, 5000].map(|ms| limit.allows(start + Duration::from_millis(ms)));
        assert_eq!(allowed, [Some(0), None, None, Some(2), Some(0)]);
    }
}
