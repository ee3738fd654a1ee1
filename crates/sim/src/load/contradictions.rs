//! Finds the gates that no character could ever pass.

use crate::defs::{Expression, Input};
use gavel_protocol::{DefId, IdSet, Op, StateId, VariableId};

use super::Names;
use crate::defs::{Condition, Demands, Fact, GateRule, Operand, Table, ValueType, VariableDef};

/// Past this many cases, conditions are taken to be possible.
const MAX_CASES: usize = 2000;

/// The first rule of a gate with which it can never pass, by its number, and why.
pub(super) fn source(gate: &[(usize, &GateRule)], names: &Names) -> Option<(usize, String)> {
    let rules: Vec<&GateRule> = gate.iter().map(|(_, rule)| *rule).collect();
    find(&rules, names)?;
    (0..gate.len()).find_map(|last| Some((gate[last].0, find(&rules[..=last], names)?)))
}

/// Why `rules` can never all pass, if that can be shown.
fn find(rules: &[&GateRule], names: &Names) -> Option<String> {
    let conditions = rules.iter().flat_map(|rule| &rule.requires.0);
    // A bare `false` is how a table forbids an action on purpose.
    if conditions.clone().any(|it| it.source.trim() == "false") {
        return None;
    }
    let mut all = Demands::default();
    rules.iter().for_each(|rule| all.add(&rule.demands));
    if !names.phases.is_empty()
        && names.phases.iter().all(|(it, _)| all.blocked_phases.contains(it))
    {
        return Some("every phase is blocked".to_owned());
    }
    for tag in all.required_tags.iter() {
        if let Some(blocked) = (&names.tags[tag] & &all.blocked_tags).iter().next() {
            let (tag, blocked) = (names.tags.name(tag), names.tags.name(blocked));
            return Some(format!("it needs the tag {tag}, and {blocked} blocks it"));
        }
    }
    states(&all, names).or_else(|| {
        let mut search =
            Search { variables: &names.variables, demands: &all, assumed: Vec::new(), cases: 0 };
        let open: Vec<&Condition> = conditions.clone().map(|it| &it.condition).collect();
        (!search.can_hold(&open)).then(|| {
            let written: Vec<String> = conditions.map(|it| format!("`{}`", it.source)).collect();
            format!("it requires {}, which cannot hold", written.join(" and "))
        })
    })
}

fn states(all: &Demands, names: &Names) -> Option<String> {
    let states = &names.states;
    let is_free = |&state: &StateId| !states[state].brings.intersects(&all.blocked_states);
    // Death clears every other state.
    let dead = IdSet::union(names.state_rules.of(Fact::Dead).iter().map(|it| &states[it].brings));
    let coexist = |a: StateId, b: StateId| {
        !states[a].excludes.intersects(&states[b].brings) && dead.contains(a) == dead.contains(b)
    };
    for (place, any) in all.required_states.iter().enumerate() {
        let needed = either(any, states);
        if !any.iter().any(|state| is_free(&state)) {
            let brought = IdSet::union(any.iter().map(|state| &states[state].brings));
            let blocked = either(&(brought & &all.blocked_states), states);
            return Some(format!("it needs the state {needed}, and {blocked} blocks it"));
        }
        for other in &all.required_states[..place] {
            let fits = |a| other.iter().filter(is_free).any(|b| coexist(a, b));
            if !any.iter().filter(is_free).any(fits) {
                let other = either(other, states);
                return Some(format!(
                    "it needs {other} and also {needed}, which are never held together"
                ));
            }
        }
    }
    None
}

fn either<I: DefId, D>(set: &IdSet<I>, table: &Table<I, D>) -> String {
    set.iter().map(|id| table.name(id)).collect::<Vec<_>>().join(" or ")
}

/// Tries each side of every `||`. It judges an operand alone, and only against plain numbers.
struct Search<'a> {
    variables: &'a Table<VariableId, VariableDef>,
    demands: &'a Demands,
    assumed: Vec<(Operand, Op, f32)>,
    cases: usize,
}

impl Search<'_> {
    fn can_hold(&mut self, open: &[&Condition]) -> bool {
        self.cases += 1;
        let Some((first, rest)) = open.split_first().filter(|_| self.cases < MAX_CASES) else {
            return true;
        };
        match first {
            Condition::All(parts) => {
                self.can_hold(&parts.iter().chain(rest.iter().copied()).collect::<Vec<_>>())
            }
            Condition::Any(parts) => parts.iter().any(|it| self.can_hold(&[&[it], rest].concat())),
            Condition::Compare {
                have: Expression::Input(Input::Read(_, have)),
                op,
                want: Expression::Number(want),
                ..
            } => {
                self.assumed.push((*have, *op, *want));
                let holds = self.has_a_value(*have) && self.can_hold(rest);
                self.assumed.pop();
                holds
            }
            Condition::Compare { .. } => self.can_hold(rest),
        }
    }

    /// If any value meets all that is assumed, one at or beside a bound does.
    fn has_a_value(&self, operand: Operand) -> bool {
        let bounds = || self.assumed.iter().filter(|(it, ..)| *it == operand);
        let beside =
            |it: f32| [it, it.next_down(), it.next_up(), it.floor(), it.floor() + 1.0, it - 1.0];
        let mut values = bounds().flat_map(|&(.., bound)| beside(bound)).chain([0.0, 1.0]);
        values.any(|it| self.can_be(operand, it) && bounds().all(|&(_, op, to)| op.holds(it, to)))
    }

    fn can_be(&self, operand: Operand, value: f32) -> bool {
        let Demands { blocked_states, blocked_phases, blocked_tags, required_tags, .. } =
            self.demands;
        let truth = |no: bool, yes: bool| (no && value == 0.0) || (yes && value == 1.0);
        match operand {
            Operand::State(id) => {
                let is_needed = self.demands.required_states.contains(&IdSet::only(id));
                truth(!is_needed, !blocked_states.contains(id))
            }
            Operand::Tag(id) => truth(!required_tags.contains(id), !blocked_tags.contains(id)),
            Operand::Phase(id) => truth(true, !blocked_phases.contains(id)),
            Operand::Class(_) | Operand::Prop(..) | Operand::Mine(_) => truth(true, true),
            Operand::Item(_) => value >= 0.0 && value.fract() == 0.0,
            Operand::Variable(id) => {
                self.variables[id].value_type != ValueType::Integer || value.fract() == 0.0
            }
            _ => true,
        }
    }
}
