//! A* over sets of facts. It can stop after any expansion, and go on in a later tick.

use gavel_sim::defs::{Claims, MindAction};

use super::members;

/// A search that would hold more states than this has failed.
const MAX_STATES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Progress {
    Searching,
    Found,
    NoPlan,
}

#[derive(Clone, Copy, Debug)]
struct State {
    facts: u128,
    cost: f32,
    /// With the least that the rest of a plan can cost.
    estimate: f32,
    /// The state before, and the action that led here.
    from: Option<(u8, u8)>,
    is_open: bool,
}

#[derive(Debug, Default)]
pub(super) struct Search {
    states: Vec<State>,
    wants: Claims,
    /// The actions that it may use, as bits.
    means: u128,
}

impl Search {
    pub fn begin(&mut self, facts: u128, wants: Claims, means: u128) {
        (self.wants, self.means) = (wants, means);
        self.states.clear();
        self.states.push(State { facts, cost: 0.0, estimate: 0.0, from: None, is_open: true });
    }

    /// Spends `budget` on expansions. The cheapest plan goes in `steps`, with its first step last.
    pub fn run(
        &mut self,
        actions: &[MindAction],
        budget: &mut u32,
        steps: &mut Vec<u8>,
    ) -> Progress {
        loop {
            let open = self.states.iter().enumerate().filter(|(_, it)| it.is_open);
            let Some((index, &state)) = open.min_by(|a, b| a.1.estimate.total_cmp(&b.1.estimate))
            else {
                return Progress::NoPlan;
            };
            if self.wants.hold(state.facts) {
                let back = |&(before, _): &(u8, u8)| self.states[usize::from(before)].from;
                steps.clear();
                steps.extend(std::iter::successors(state.from, back).map(|(_, action)| action));
                return Progress::Found;
            }
            let Some(left) = budget.checked_sub(1) else { return Progress::Searching };
            (*budget, self.states[index].is_open) = (left, false);
            for id in members(self.means).filter(|&id| actions[id].needs.hold(state.facts)) {
                let (facts, cost) =
                    (actions[id].gives.imposed_on(state.facts), state.cost + actions[id].cost);
                let known = self.states.iter().position(|it| it.facts == facts);
                if known.is_some_and(|known| self.states[known].cost <= cost) {
                    continue;
                }
                let estimate = cost + self.least_cost(facts, actions);
                let from = Some((index as u8, id as u8));
                let next = State { facts, cost, estimate, from, is_open: true };
                match known {
                    _ if estimate.is_infinite() => {}
                    Some(known) => self.states[known] = next,
                    None if self.states.len() < MAX_STATES => self.states.push(next),
                    None => return Progress::NoPlan,
                }
            }
        }
    }

    /// Every unmet fact takes at least the cheapest action that gives it.
    fn least_cost(&self, facts: u128, actions: &[MindAction]) -> f32 {
        let cheapest = |fact: usize| {
            let all = members(self.means).map(|id| &actions[id]);
            let giving = all.filter(|it| it.gives.shared_with(self.wants) >> fact & 1 == 1);
            giving.map(|it| it.cost).fold(f32::INFINITY, f32::min)
        };
        members(self.wants.unmet(facts)).map(cheapest).fold(0.0, f32::max)
    }
}
