//! The GOAP planner: chooses a goal, and keeps a plan for it. Facts are bits, whose meaning it does
//! not know.

mod search;
#[cfg(test)]
mod tests;

use gavel_sim::defs::Mind;

use search::{Progress, Search};

/// The indices of the bits that are set.
fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(index)
    })
}

/// Goals or actions that are out of use for a while.
#[derive(Debug, Default)]
struct Cooldowns {
    set: u128,
    /// Each with the second at which it comes back.
    returns: Vec<(usize, f64)>,
}

impl Cooldowns {
    fn put(&mut self, index: usize, until: f64) {
        self.returns.retain(|&(other, _)| other != index);
        self.returns.push((index, until));
        self.set |= 1 << index;
    }

    /// Tells whether any came back.
    fn release(&mut self, now: f64) -> bool {
        self.returns.retain(|&(_, until)| until > now);
        let set = self.returns.iter().fold(0, |set, (index, _)| set | 1 << index);
        std::mem::replace(&mut self.set, set) != set
    }
}

/// A goal and its plan. Goals and actions are indices into a [`Mind`], and times are seconds.
#[derive(Debug, Default)]
pub(crate) struct Planner {
    goal: Option<usize>,
    /// The step under way is the last.
    steps: Vec<u8>,
    sensed: u128,
    /// What the steps so far have noted. It is forgotten with the goal.
    notes: u128,
    /// Nothing has changed since the round of searches began.
    is_fresh: bool,
    /// The goals that this round has yet to try.
    candidates: u128,
    /// The goal of the search under way.
    searching_for: Option<usize>,
    search: Search,
    set_aside: Cooldowns,
    resting: Cooldowns,
}

impl Planner {
    pub fn goal(&self) -> Option<usize> {
        self.goal
    }

    /// The action under way, and then those to come.
    pub fn plan(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().rev().map(|&id| usize::from(id))
    }

    pub fn step(&self) -> Option<usize> {
        self.plan().next()
    }

    /// Whether a search is waiting for more budget.
    pub fn is_searching(&self) -> bool {
        self.searching_for.is_some()
    }

    /// Updates the facts. A plan that they have made pointless or impossible ends at once.
    pub fn set_facts(&mut self, sensed: u128, mind: &Mind, now: f64) {
        let has_changed = std::mem::replace(&mut self.sensed, sensed) != sensed;
        if has_changed | self.set_aside.release(now) | self.resting.release(now) {
            self.is_fresh = false;
        }
        let Some(id) = self.goal.filter(|_| !self.is_fresh) else { return };
        let (goal, facts) = (&mind.goals[id], sensed | self.notes);
        let is_reached = goal.wants.hold(facts);
        if is_reached && goal.rest > 0.0 {
            self.resting.put(id, now + f64::from(goal.rest));
        }
        if is_reached || !goal.when.hold(facts) {
            self.drop_goal();
        } else if self.step().is_some_and(|step| !mind.actions[step].needs.hold(facts)) {
            self.steps.clear();
        }
    }

    /// The step under way is done. Call [`Self::set_facts`] next.
    pub fn advance(&mut self, mind: &Mind) {
        if let Some(step) = self.steps.pop() {
            self.notes = mind.actions[usize::from(step)].gives.imposed_on(self.notes) & mind.notes;
            (self.is_fresh, self.searching_for) = (false, None);
        }
    }

    /// No plan has `action` until its `retry` is over.
    pub fn set_aside(&mut self, action: usize, mind: &Mind, now: f64) {
        self.set_aside.put(action, now + f64::from(mind.actions[action].retry));
        if self.plan().any(|step| step == action) {
            self.steps.clear();
        }
        (self.is_fresh, self.searching_for) = (false, None);
    }

    /// Looks for a plan for each relevant goal, most urgent first, until one has one or `budget`
    /// is spent. The old plan goes on meanwhile. Facts that change do not restart a search, or a
    /// small budget would never finish one: they begin another round after it.
    pub fn replan(&mut self, mind: &Mind, budget: &mut u32) {
        loop {
            let Some(goal) = self.searching_for else {
                if std::mem::replace(&mut self.is_fresh, true) {
                    return;
                }
                self.candidates = !self.resting.set;
                self.search_next_goal(mind);
                continue;
            };
            match self.search.run(&mind.actions, budget, &mut self.steps) {
                Progress::Searching => return,
                Progress::NoPlan => self.search_next_goal(mind),
                Progress::Found => {
                    self.notes = self.notes_for(goal);
                    (self.goal, self.searching_for) = (Some(goal), None);
                }
            }
        }
    }

    fn search_next_goal(&mut self, mind: &Mind) {
        self.searching_for =
            members(self.candidates).take_while(|&id| id < mind.goals.len()).find(|&id| {
                let (goal, facts) = (&mind.goals[id], self.sensed | self.notes_for(id));
                goal.when.hold(facts) && !goal.wants.hold(facts)
            });
        let Some(id) = self.searching_for else { return self.drop_goal() };
        self.candidates &= !(1 << id);
        let (goal, facts) = (&mind.goals[id], self.sensed | self.notes_for(id));
        self.search.begin(facts, goal.wants, goal.means & !self.set_aside.set);
    }

    fn notes_for(&self, goal: usize) -> u128 {
        if self.goal == Some(goal) { self.notes } else { 0 }
    }

    fn drop_goal(&mut self) {
        (self.goal, self.notes) = (None, 0);
        self.steps.clear();
    }
}
