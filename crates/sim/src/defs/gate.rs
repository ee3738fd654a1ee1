//! The gating table: which states, phases and tags stand in an action's way.

use gavel_protocol::{Blocker, BlockerKind, DefId, IdSet, PhaseId, StateId, TagId, Text};
use serde::{Deserialize, Serialize};

use super::{Facts, Requirements, Table};
use crate::Rules;

/// All that a gate looks at.
#[derive(Clone, Copy)]
pub(crate) struct GateInput<'a> {
    pub states: &'a IdSet<StateId>,
    pub tags: &'a IdSet<TagId>,
    pub phase: PhaseId,
    /// Without them, conditions are taken to hold.
    pub facts: Option<Facts<'a>>,
}

/// What a rule asks of a character.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Demands {
    pub blocked_states: IdSet<StateId>,
    pub blocked_phases: IdSet<PhaseId>,
    pub blocked_tags: IdSet<TagId>,
    pub required_tags: IdSet<TagId>,
    /// One state of each set must be held.
    pub required_states: Vec<IdSet<StateId>>,
}

impl Demands {
    fn are_met(&self, gate_input: GateInput) -> bool {
        !self.blocked_states.intersects(gate_input.states)
            && !self.blocked_phases.contains(gate_input.phase)
            && !self.blocked_tags.intersects(gate_input.tags)
            && (&self.required_tags - gate_input.tags).is_empty()
            && self.required_states.iter().all(|any| any.intersects(gate_input.states))
    }

    /// Stops blocking what `other` blocks, and tells whether that was anything.
    pub fn lift(&mut self, other: &Self) -> bool {
        let before = self.clone();
        self.blocked_states -= &other.blocked_states;
        self.blocked_phases -= &other.blocked_phases;
        self.blocked_tags -= &other.blocked_tags;
        before != *self
    }

    pub fn add(&mut self, other: &Self) {
        self.blocked_states |= &other.blocked_states;
        self.blocked_phases |= &other.blocked_phases;
        self.blocked_tags |= &other.blocked_tags;
        self.required_tags |= &other.required_tags;
        self.required_states.extend_from_slice(&other.required_states);
    }
}

/// One row of the table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GateRule {
    pub priority: i32,
    pub demands: Demands,
    pub requires: Requirements,
    pub reason: Option<Text>,
    pub badge: Option<Text>,
}

impl GateRule {
    fn explain(&self, gate_input: GateInput, rules: &Rules, blockers: &mut Vec<Blocker>) {
        let mut add = |kind: BlockerKind, name: &str| {
            // Two rules that object to one thing make one blocker, in the first one's words.
            if !blockers.iter().any(|known| known.kind == kind && known.name == name) {
                let mut blocker = Blocker::new(kind, name);
                blocker.reason.clone_from(&self.reason);
                blocker.badge = self.badge.clone().map(Box::new);
                blockers.push(blocker);
            }
        };
        let demands = &self.demands;
        for state in names(&demands.blocked_states & gate_input.states, rules.states()) {
            add(BlockerKind::State, state);
        }
        if demands.blocked_phases.contains(gate_input.phase) {
            add(BlockerKind::Phase, rules.phases().name(gate_input.phase));
        }
        for tag in names(&demands.blocked_tags & gate_input.tags, rules.tags()) {
            add(BlockerKind::Tag, tag);
        }
        for tag in names(&demands.required_tags - gate_input.tags, rules.tags()) {
            add(BlockerKind::MissingTag, tag);
        }
        for any in demands.required_states.iter().filter(|any| !any.intersects(gate_input.states)) {
            let choices: Vec<&str> = names(any.clone(), rules.states()).collect();
            add(BlockerKind::MissingState, &choices.join(" or "));
        }
        for mut blocker in gate_input.facts.into_iter().flat_map(|it| self.requires.blockers(it)) {
            blocker.reason = blocker.reason.or_else(|| self.reason.clone());
            blocker.badge = blocker.badge.or_else(|| self.badge.clone().map(Box::new));
            blockers.push(blocker);
        }
    }
}

fn names<I: DefId, D>(set: IdSet<I>, table: &Table<I, D>) -> impl Iterator<Item = &str> {
    set.iter().map(|id| table.name(id))
}

/// Every rule that bears on one action.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gate {
    /// The rules folded together, so that passing costs a few bit operations.
    merged: Demands,
    /// Positions in the table, by priority.
    rules: Vec<usize>,
    /// Those of them that have conditions.
    conditional: Vec<usize>,
    /// The action's name, if no rule covers it.
    unknown: Option<String>,
}

impl Gate {
    /// `rules` come in the order written, which settles equal priorities.
    pub(crate) fn new(mut rules: Vec<usize>, table: &[GateRule]) -> Self {
        rules.sort_by_key(|&rule| table[rule].priority);
        let mut merged = Demands::default();
        for &rule in &rules {
            merged.add(&table[rule].demands);
        }
        let conditional = rules.iter().filter(|&&rule| !table[rule].requires.0.is_empty());
        Self { merged, conditional: conditional.copied().collect(), rules, unknown: None }
    }

    /// The gate of a built-in action that no rule covers, which the game therefore lacks.
    pub(crate) fn unknown(action: &str) -> Self {
        Self { unknown: Some(action.to_owned()), ..Self::new(Vec::new(), &[]) }
    }

    pub(crate) fn is_known(&self) -> bool {
        self.unknown.is_none()
    }

    pub(crate) fn demands(&self) -> &Demands {
        &self.merged
    }

    /// The reasons and badges of its rules.
    pub(crate) fn texts<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = &'a Text> {
        self.rules.iter().map(|&rule| &rules.gate_rules[rule]).flat_map(|rule| {
            let of_conditions = rule.requires.0.iter().flat_map(|it| [&it.reason, &it.badge]);
            of_conditions.chain([&rule.reason, &rule.badge]).flatten()
        })
    }

    /// Its rules' conditions, as they were written.
    pub(crate) fn conditions<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = &'a str> {
        let all = self.conditional.iter().flat_map(|&rule| &rules.gate_rules[rule].requires.0);
        all.map(|requirement| requirement.source.as_str())
    }

    pub(crate) fn permits(&self, gate_input: GateInput) -> bool {
        let is_met = |&rule: &usize| {
            gate_input
                .facts
                .is_none_or(|facts| facts.rules.gate_rules[rule].requires.are_met(facts))
        };
        self.is_known() && self.merged.are_met(gate_input) && self.conditional.iter().all(is_met)
    }

    /// Every blocker, by priority. Empty, and not allocated, if the gate is open.
    pub(crate) fn blockers(&self, gate_input: GateInput, rules: &Rules) -> Vec<Blocker> {
        let mut blockers = Vec::new();
        if !self.permits(gate_input) {
            blockers
                .extend(self.unknown.iter().map(|name| Blocker::new(BlockerKind::Unknown, name)));
            for &rule in &self.rules {
                rules.gate_rules[rule].explain(gate_input, rules, &mut blockers);
            }
        }
        blockers
    }
}
