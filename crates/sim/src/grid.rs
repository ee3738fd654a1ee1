//! The gating table as a whole, for people to read.

use gavel_protocol::{ActionId, DefId, IdSet};
use serde::Serialize;

use crate::{Rules, defs::Table};

/// All that bears on one action, with its parents' rules and those that it borrows.
#[derive(Clone, Debug, Serialize)]
pub struct GridRow<'a> {
    pub action: &'a str,
    /// Those that block it, themselves or by a state that they imply.
    pub blocked_states: Vec<&'a str>,
    /// Those that block it, themselves or by a state that all hold during them.
    pub blocked_phases: Vec<&'a str>,
    pub blocked_tags: Vec<&'a str>,
    /// One state of each list must be held.
    pub required_states: Vec<Vec<&'a str>>,
    pub required_tags: Vec<&'a str>,
    /// As they were written.
    pub conditions: Vec<&'a str>,
}

impl Rules {
    /// A row for every action that a rule covers, in the order of their names.
    pub fn grid(&self) -> Vec<GridRow<'_>> {
        let known = self.actions.iter().filter(|(_, gate)| gate.is_known());
        let mut rows: Vec<GridRow> = known.map(|(id, _)| self.grid_row(id)).collect();
        rows.sort_by_key(|row| row.action);
        rows
    }

    fn grid_row(&self, action: ActionId) -> GridRow<'_> {
        let gate = &self.actions[action];
        let demands = gate.demands();
        let states =
            self.states.iter().filter(|(_, it)| it.brings.intersects(&demands.blocked_states));
        let phases = self.phases.iter().map(|(phase, _)| phase).filter(|&phase| {
            demands.blocked_phases.contains(phase)
                || self.state_rules.by_phase[phase.index()].intersects(&demands.blocked_states)
        });
        let tags = self.tags.iter().filter(|(_, it)| it.intersects(&demands.blocked_tags));
        let required_states = demands.required_states.iter().map(|any| names(any, &self.states));
        GridRow {
            action: self.actions.name(action),
            blocked_states: states.map(|(state, _)| self.states.name(state)).collect(),
            blocked_phases: phases.map(|phase| self.phases.name(phase)).collect(),
            blocked_tags: tags.map(|(tag, _)| self.tags.name(tag)).collect(),
            required_states: required_states.collect(),
            required_tags: names(&demands.required_tags, &self.tags),
            conditions: gate.conditions(self).collect(),
        }
    }
}

fn names<'t, I: DefId, D>(set: &IdSet<I>, table: &'t Table<I, D>) -> Vec<&'t str> {
    set.iter().map(|id| table.name(id)).collect()
}
