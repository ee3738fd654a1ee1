//! Whether one body is getting anywhere.

use std::collections::VecDeque;

use glam::Vec3;

/// A body that stays within this many metres of one spot for this many seconds is going nowhere.
const REACH: f32 = 1.0;
pub(super) const SPELL_SECONDS: f32 = 2.0;

/// The last moments of a body that has been free to move throughout them.
#[derive(Default)]
pub(super) struct Progress {
    /// The oldest first: where it was, and whether it tried to move.
    marks: VecDeque<(Vec3, bool)>,
    tries: usize,
    /// How many of the newest marks have not been counted as still, and as stuck.
    uncounted: Spent,
}

/// Ticks. A spell counts from its beginning, not from when it was noticed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Spent {
    /// Going nowhere, for any reason.
    pub still: usize,
    /// Going nowhere, though it tried to move for at least half of the time.
    pub stuck: usize,
}

impl Progress {
    /// Takes one more tick, and gives the ticks that are now known to have been wasted.
    pub fn mark(&mut self, feet: Vec3, tried: bool, spell: usize) -> Spent {
        if self.marks.len() == spell {
            self.tries -= usize::from(self.marks.pop_front().is_some_and(|(_, tried)| tried));
        }
        self.marks.push_back((feet, tried));
        self.tries += usize::from(tried);
        let Spent { still, stuck } = &mut self.uncounted;
        (*still, *stuck) = ((*still + 1).min(spell), (*stuck + 1).min(spell));

        let start = self.marks[0].0;
        let is_still = self.marks.len() == spell
            && self.marks.iter().rev().all(|(at, _)| at.distance(start) < REACH);
        let count = |is_so: bool, ticks: &mut usize| if is_so { std::mem::take(ticks) } else { 0 };
        let is_stuck = is_still && self.tries * 2 >= spell;
        Spent { still: count(is_still, still), stuck: count(is_stuck, stuck) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spent(ticks: usize, walk: impl Fn(f32) -> (f32, bool)) -> (usize, usize) {
        let mut progress = Progress::default();
        let marks = (0..ticks).map(|tick| walk(tick as f32));
        let all = marks.map(|(x, tried)| progress.mark(Vec3::X * x, tried, 120));
        all.fold((0, 0), |sum, it| (sum.0 + it.still, sum.1 + it.stuck))
    }

    #[test]
    fn a_spell_counts_whole_and_only_trying_is_stuck() {
        assert_eq!(spent(119, |_| (0.0, true)), (0, 0));
        assert_eq!(spent(300, |_| (0.0, true)), (300, 300));
        assert_eq!(spent(300, |_| (0.0, false)), (300, 0));
        assert_eq!(spent(300, |tick| (tick.sin() * 0.4, true)), (300, 300), "jitter");
        assert_eq!(spent(300, |tick| (tick * 0.01, true)), (0, 0), "a slow walk");
        assert_eq!(spent(300, |tick| ((tick / 19.0).sin() * 2.0, true)), (0, 0), "to and fro");
    }
}
