//! Loads the gating table, and works out which rules bear on each action.

use gavel_protocol::{ActionId, IdSet, PhaseId, StateId, TagId};

use super::{
    MAX_DEFINITIONS, MAX_IN_SET, Names,
    conditions::{self, Place},
    sections::{Declared, Sections},
    states::covers,
};
use crate::{
    data::{Document, Value},
    defs::{Demands, Gate, GateRule, Requirements, Table, Verb},
};

pub(super) struct Gating<'a> {
    pub actions: Table<ActionId, Gate>,
    pub rules: Vec<GateRule>,
    /// Each rule's `requires`, and how the keys of its texts begin.
    conditions: Vec<(Value<'a>, String)>,
}

impl Gating<'_> {
    pub fn load_conditions(&mut self, names: &Names) {
        for (rule, (requires, key)) in self.rules.iter_mut().zip(&self.conditions) {
            rule.requires = conditions::requirements(*requires, key, Place::public(names));
        }
        self.actions = self.actions.map(|_, gate| gate.with_conditions(&self.rules));
    }
}

/// The states, phases and tags that rules may name.
type Vocabulary<'t, 'a> =
    (&'t Declared<'a, StateId>, &'t Table<PhaseId>, &'t Table<TagId, IdSet<TagId>>);

/// A rule's action, and the list of other actions whose gates it also passes.
struct Row<'a> {
    action: &'a str,
    also: Value<'a>,
}

pub(super) fn load<'a>(
    sections: &Sections<'a>,
    fallback: &'a Document<'a>,
    file: &str,
    (states, phases, tags): Vocabulary,
) -> Gating<'a> {
    let mut entries: Vec<Value> = sections.all("rule").into_iter().flat_map(Value::list).collect();
    if entries.is_empty() {
        sections.top_of(file).warn("there are no gating rules, so the built-in ones apply");
        entries.extend(fallback.open().get("rule").list());
    }
    if let Some(extra) = entries.get(MAX_DEFINITIONS) {
        extra.error(format_args!("a game may have at most {MAX_DEFINITIONS} rules"));
        entries.truncate(MAX_DEFINITIONS);
    }

    let state_sets = state_sets(sections, states);
    let any_states = |list: Value| {
        let sets = list.list().filter_map(|name| name.id(&state_sets));
        sets.fold(IdSet::EMPTY, |all, set| all | state_sets[set])
    };
    let (mut rows, mut rules, mut conditions) = (Vec::<Row>::new(), Vec::new(), Vec::new());
    for entry in entries {
        let fields = entry.fields();
        let action = fields.need("action");
        let name = action.text();
        let Some(name) = name.filter(|name| !name.trim().is_empty()) else {
            name.inspect(|_| action.warn("the rule's action is empty, so it is skipped"));
            fields.abandon();
            continue;
        };
        action.check_name(name);
        warn_of_a_slip(action, name);
        let required = any_states(fields.get("required_states"));
        let key = match rows.iter().filter(|row| row.action == name).count() {
            0 => format!("rule.{name}"),
            earlier => format!("rule.{name}.{}", earlier + 1),
        };
        rows.push(Row { action: name, also: fields.get("also") });
        rules.push(GateRule {
            priority: fields.get("priority").integer(i32::MIN..=i32::MAX).unwrap_or(100),
            demands: Demands {
                blocked_states: any_states(fields.get("blocked_states")),
                blocked_phases: fields.get("blocked_phases").set(phases),
                blocked_tags: fields.get("blocked_tags").set(tags),
                required_tags: fields.get("required_tags").set(tags),
                required_states: (!required.is_empty()).then_some(required).into_iter().collect(),
            },
            requires: Requirements::default(),
            reason: fields.get("reason").phrase(format_args!("{key}.reason")),
            badge: fields.get("badge").phrase(format_args!("{key}.badge")),
        });
        conditions.push((fields.get("requires"), key));
    }

    let mut actions: Table<ActionId> = Table::new("action");
    for name in Verb::ALL.iter().map(|verb| verb.name()).chain(rows.iter().map(|row| row.action)) {
        if actions.id(name).is_none() {
            actions.push(name, ());
        }
    }
    let also: Vec<Vec<ActionId>> = rows.iter().map(|row| row.also.ids(&actions)).collect();
    let own_rules = actions.map(|action, _| -> Vec<usize> {
        (0..rows.len()).filter(|&row| covers(rows[row].action, actions.name(action))).collect()
    });
    for verb in Verb::ALL.iter().filter(|verb| own_rules[verb.id()].is_empty()) {
        let name = verb.name();
        sections.top_of(file).warn(format_args!("no rule covers {name}, so nothing blocks it"));
    }
    let actions = own_rules.map(|_, own| Gate::new(with_borrowed(own, &also, &own_rules), &rules));
    Gating { actions, rules, conditions }
}

/// Any name makes a new action, so a slip in a built-in one's would silently gate nothing.
fn warn_of_a_slip(action: Value, name: &str) {
    let with_parents =
        |verb: &'static str| verb.match_indices('.').map(|(dot, _)| &verb[..dot]).chain([verb]);
    let built_in = || Verb::ALL.iter().flat_map(|verb| with_parents(verb.name()));
    let is_near =
        |known: &&str| strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase()) <= 1;
    if built_in().all(|known| known != name)
        && let Some(meant) = built_in().find(is_near)
    {
        action.warn(format_args!(
            "{name:?} is a new action, which nothing carries out; did you mean {meant:?}?"
        ));
    }
}

/// `own`, and the rules of every gate that those also pass.
fn with_borrowed(
    own: &[usize],
    also: &[Vec<ActionId>],
    rules_of: &Table<ActionId, Vec<usize>>,
) -> Vec<usize> {
    let mut is_found = vec![false; also.len()];
    let mut unread = own.to_vec();
    while let Some(rule) = unread.pop() {
        if !std::mem::replace(&mut is_found[rule], true) {
            unread.extend(also[rule].iter().flat_map(|&action| &rules_of[action]));
        }
    }
    (0..also.len()).filter(|&rule| is_found[rule]).collect()
}

/// Each state as a set of one, then the groups.
fn state_sets(sections: &Sections, states: &Declared<StateId>) -> Table<StateId, IdSet<StateId>> {
    let mut sets = states.map(|id, _| IdSet::only(id));
    let groups: Declared<StateId> = sections.declare("group", "group", MAX_IN_SET, &[]);
    for (_, group) in groups.iter() {
        if states.id(group.key()).is_some() {
            group.error(format_args!("the group {:?} has the name of a state", group.key()));
        }
        sets.push(group.key(), group.set(states));
    }
    sets
}
