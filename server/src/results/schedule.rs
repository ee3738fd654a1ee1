//! The retry schedule of webhook posts. It has no clock or I/O: times are since any fixed moment.

use std::{
    collections::{BTreeSet, HashMap, VecDeque},
    time::Duration,
};

/// Posts under way. Each has a thread and a socket.
pub(super) const MAX_POSTS: usize = 256;
/// A retry begins only while fewer are under way, so that hanging ones never keep out a new result.
pub(super) const MAX_RETRIES: usize = 128;
/// At most so many posts under way are younger than [`RAMP_PERIOD`]. A backend that answers
/// quickly thus never meets a crowd, and one that hangs holds up the next post only briefly.
const RAMP: usize = 16;
const RAMP_PERIOD: Duration = Duration::from_millis(100);
const FIRST_BACKOFF: Duration = Duration::from_secs(1);
const MAX_BACKOFF: Duration = Duration::from_secs(300);
/// The same, once the server is stopping.
const MAX_EXPEDITED_BACKOFF: Duration = Duration::from_secs(4);
pub(super) const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(3600);

#[derive(Default)]
pub(super) struct RetrySchedule {
    waiting: HashMap<String, Waiting>,
    /// Those that have not been tried yet.
    new: VecDeque<String>,
    due: BTreeSet<(Duration, String)>,
    /// When each post under way began.
    posting: HashMap<String, Duration>,
    is_expedited: bool,
}

#[derive(Default)]
struct Waiting {
    failures: u32,
    /// The backend named the time at which it is due.
    is_deferred: bool,
}

impl RetrySchedule {
    /// Adds a result that has just ended, unless it is waiting already.
    pub fn add_new(&mut self, id: &str) {
        if !self.contains(id) {
            self.waiting.insert(id.to_owned(), Waiting::default());
            self.new.push_back(id.to_owned());
        }
    }

    /// Adds one that was found in the outbox, and must wait for `deferred` more.
    pub fn add_old(&mut self, id: &str, now: Duration, deferred: Option<Duration>) {
        self.waiting
            .insert(id.to_owned(), Waiting { failures: 0, is_deferred: deferred.is_some() });
        let pause = deferred.unwrap_or_default().min(LONGEST_RETRY_AFTER);
        self.due.insert((now + pause, id.to_owned()));
    }

    pub fn contains(&self, id: &str) -> bool {
        self.waiting.contains_key(id)
    }

    pub fn count(&self) -> usize {
        self.waiting.len()
    }

    /// The next result to post now. Its post must end in [`Self::retry`] or [`Self::remove`].
    pub fn begin(&mut self, now: Duration) -> Option<String> {
        self.next_at(now).filter(|&at| at <= now)?;
        let id = self.new.pop_front().or_else(|| self.due.pop_first().map(|(_, id)| id))?;
        self.posting.insert(id.clone(), now);
        Some(id)
    }

    /// When [`Self::begin`] will give one, if no post ends first.
    pub fn next_at(&self, now: Duration) -> Option<Duration> {
        let due = if self.new.is_empty() {
            self.due.first().filter(|_| self.posting.len() < MAX_RETRIES)?.0
        } else {
            (self.posting.len() < MAX_POSTS).then_some(now)?
        };
        let young = self.posting.values().map(|&it| it + RAMP_PERIOD).filter(|&it| it > now);
        let ramp = young.clone().min().filter(|_| young.count() >= RAMP);
        Some(due.max(ramp.unwrap_or_default()))
    }

    /// Gives the pause before its next post.
    pub fn retry(&mut self, id: &str, now: Duration, retry_after: Option<Duration>) -> Duration {
        self.posting.remove(id);
        let waiting = self.waiting.entry(id.to_owned()).or_default();
        let longest = if self.is_expedited { MAX_EXPEDITED_BACKOFF } else { MAX_BACKOFF };
        let backoff = (FIRST_BACKOFF * (1 << waiting.failures.min(16))).min(longest);
        let pause = retry_after.map_or(backoff, |it| it.clamp(FIRST_BACKOFF, LONGEST_RETRY_AFTER));
        waiting.failures = waiting.failures.saturating_add(1);
        waiting.is_deferred = retry_after.is_some();
        self.due.insert((now + pause, id.to_owned()));
        pause
    }

    pub fn remove(&mut self, id: &str) {
        self.posting.remove(id);
        self.waiting.remove(id);
    }

    /// Makes all due now, and later pauses short. `Retry-After` holds, unless `is_last_chance`.
    pub fn expedite(&mut self, now: Duration, is_last_chance: bool) {
        self.is_expedited = true;
        let sooner = |(at, id): (Duration, String)| {
            let holds = !is_last_chance && self.waiting.get(&id).is_some_and(|it| it.is_deferred);
            (if holds { at } else { at.min(now) }, id)
        };
        self.due = std::mem::take(&mut self.due).into_iter().map(sooner).collect();
    }

    /// Whether none is being posted, or is due.
    pub fn is_idle(&self, now: Duration) -> bool {
        self.posting.is_empty() && self.next_at(now).is_none_or(|at| at > now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn secs(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    /// Fails the one waiting result whenever it is due, and gives the pauses in seconds.
    fn pauses(schedule: &mut RetrySchedule, now: &mut Duration, asked: &[Option<u64>]) -> Vec<u64> {
        let fail = |asked: &Option<u64>| {
            let due = schedule.next_at(*now).unwrap();
            assert!(due <= *now || schedule.begin(due - Duration::from_millis(1)).is_none());
            *now = due.max(*now);
            let id = schedule.begin(*now).unwrap();
            schedule.retry(&id, *now, asked.map(secs)).as_secs()
        };
        asked.iter().map(fail).collect()
    }

    #[test]
    fn pauses_double_unless_the_backend_names_one() {
        let (mut schedule, mut now) = (RetrySchedule::default(), secs(0));
        schedule.add_new("a");
        let doubled = pauses(&mut schedule, &mut now, &[None; 40]);
        assert_eq!((&doubled[..4], &doubled[8..10]), (&[1, 2, 4, 8][..], &[256, 300][..]));
        let asked = [Some(7), Some(0), Some(u64::MAX), None];
        assert_eq!(pauses(&mut schedule, &mut now, &asked), [7, 1, 3600, 300]);
    }

    #[test]
    fn a_stopping_server_retries_soon_but_honours_retry_after_until_its_last_chance() {
        let (mut schedule, mut now) = (RetrySchedule::default(), secs(0));
        schedule.add_new("a");
        pauses(&mut schedule, &mut now, &[None; 10]);
        schedule.expedite(now, false);
        assert!(!schedule.is_idle(now));
        assert_eq!(pauses(&mut schedule, &mut now, &[None, Some(60)]), [4, 60]);
        schedule.expedite(now, false);
        assert!(schedule.is_idle(now));
        schedule.expedite(now, true);
        assert_eq!(schedule.begin(now).as_deref(), Some("a"));
    }

    #[test]
    fn thousands_that_hang_do_not_delay_a_new_result() {
        let (mut schedule, mut now) = (RetrySchedule::default(), secs(0));
        (0..20_000).for_each(|index| schedule.add_old(&index.to_string(), now, None));
        assert_eq!(std::iter::from_fn(|| schedule.begin(now)).count(), RAMP);
        while let Some(at) = schedule.next_at(now) {
            now = now.max(at);
            schedule.begin(now).unwrap();
        }
        assert!(schedule.posting.len() == MAX_RETRIES && now < secs(1), "{now:?}");

        for index in MAX_RETRIES..MAX_POSTS {
            now += RAMP_PERIOD;
            schedule.add_new(&format!("new-{index}"));
            assert_eq!(schedule.begin(now), Some(format!("new-{index}")));
        }
        schedule.add_new("over");
        assert_eq!(schedule.begin(now + secs(1)), None);
        schedule.remove("new-200");
        assert_eq!(schedule.begin(now + secs(1)).as_deref(), Some("over"));
        assert_eq!(schedule.count(), 20_000 + MAX_POSTS - MAX_RETRIES);
    }
}
