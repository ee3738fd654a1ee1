//! Loads the gating table, and works out which rules bear on each action.

use gavel_protocol::{ActionId, IdSet, StateId};

use super::{
    Declared, Draft, MAX_DEFINITIONS, MAX_IN_SET, Names, Sections, contradictions,
    states::covers,
    tables::{self, Variant},
};
use crate::{
    data::{Document, Value},
    defs::{Demands, Gate, GateRule, Requirements, Table, Verb},
    schema::FileKind,
};

pub(super) struct Gating<'a> {
    pub actions: Table<ActionId>,
    /// The rules of every table, the default one's first.
    rules: Vec<GateRule>,
    rows: Vec<Row<'a>>,
    /// Each table, with the positions of the rules that bear on each action.
    tables: Vec<(Variant<'a>, Table<ActionId, Vec<usize>>)>,
}

impl Gating<'_> {
    /// Loads the conditions, which may name anything, and checks every table. Puts the one that is
    /// `wanted` in the draft, and reports that there is none.
    pub fn finish(mut self, names: &Names, wanted: &str, draft: &mut Draft) -> Option<()> {
        for (rule, row) in self.rules.iter_mut().zip(&self.rows) {
            rule.requires = names.public().requirements(row.requires, &row.key);
        }
        let defaults = self.rows.iter().filter(|row| row.table == 0).count();
        let mut blamed = Vec::new();
        for (table, positions) in &self.tables {
            let mut rules = self.rules.clone();
            let eased = table.ease(positions, &mut rules, defaults);
            for (action, eased) in eased.iter() {
                let name = self.actions.name(action);
                let in_force = eased.iter().map(|&it| &rules[it]);
                let mut gate = Vec::from_iter(positions[action].iter().copied().zip(in_force));
                // Its own rules come last, so that they take the blame before those that it borrows.
                gate.sort_by_key(|&(row, _)| self.rows[row].action == name);
                if let Some((row, why)) = contradictions::source(&gate, names)
                    && !blamed.contains(&row)
                {
                    blamed.push(row);
                    self.rows[row].at.warn(format_args!("{name} can never pass: {why}"));
                }
            }
            if table.name == wanted {
                // A table that drops an action's rules frees the action, and does not remove it.
                draft.rules.actions = eased.map(|action, positions| {
                    match positions.is_empty() && self.tables[0].1[action].is_empty() {
                        true => Gate::unknown(self.actions.name(action)),
                        false => Gate::new(positions.clone(), &rules),
                    }
                });
                draft.rules.gate_rules = rules;
            }
        }
        let known = self.tables.iter().map(|(table, _)| table.name);
        draft.rules.table = wanted.to_owned();
        draft.rules.tables = known.clone().map(str::to_owned).collect();
        draft.sections.manifest().position("gating table", wanted, known).map(drop)
    }
}

/// What a rule says that must wait for other names.
struct Row<'a> {
    /// The place of its table; 0 is the default.
    table: usize,
    action: &'a str,
    at: Value<'a>,
    /// The other actions whose gates it also passes.
    also: Value<'a>,
    requires: Value<'a>,
    /// How the keys of its texts begin.
    key: String,
}

pub(super) fn load<'a>(
    sections: &Sections<'a>,
    fallback: &'a Document<'a>,
    file: &str,
    names: &Names<'a>,
) -> Gating<'a> {
    let Names { declared_states: states, phases, tags, .. } = names;
    let mut entries: Vec<Value> = sections.items("rule").collect();
    if entries.is_empty() {
        sections.top_of(file).warn("there are no gating rules, so the built-in ones apply");
        entries.extend(fallback.open(FileKind::Game).get("rule").list());
    }
    if let Some(extra) = entries.get(MAX_DEFINITIONS) {
        extra.error(format_args!("a game may have at most {MAX_DEFINITIONS} rules"));
        entries.truncate(MAX_DEFINITIONS);
    }

    let in_use = actions_in_use(sections, states);
    let state_sets = state_sets(sections, states);
    let any_states = |list: Value| {
        let sets = list.list().filter_map(|name| name.id(&state_sets));
        IdSet::union(sets.map(|set| &state_sets[set]))
    };
    let mut tables = tables::load(sections, &any_states, names);
    tables[0].rules = entries;
    let entries = tables.iter().enumerate();
    let (mut rows, mut rules) = (Vec::<Row>::new(), Vec::new());
    for (table, entry) in entries.flat_map(|(at, it)| it.rules.iter().map(move |rule| (at, rule))) {
        let fields = entry.fields();
        let action = fields.get("action");
        let name = action.text();
        let Some(name) = name.filter(|name| !name.trim().is_empty()) else {
            name.inspect(|_| action.warn("the rule's action is empty, so it is skipped"));
            fields.abandon();
            continue;
        };
        action.check_name(name);
        if table == 0 && !in_use.iter().any(|used| covers(name, used)) {
            warn_of_a_slip(action, name);
        }
        let required = any_states(fields.get("required_states"));
        let owner =
            if table == 0 { String::new() } else { format!("table.{}.", tables[table].name) };
        let key = match rows.iter().filter(|row| row.table == table && row.action == name).count() {
            0 => format!("{owner}rule.{name}"),
            earlier => format!("{owner}rule.{name}.{}", earlier + 1),
        };
        rules.push(GateRule {
            priority: fields.integer("priority"),
            demands: Demands {
                blocked_states: any_states(fields.get("blocked_states")),
                blocked_phases: fields.get("blocked_phases").set(phases),
                blocked_tags: fields.get("blocked_tags").set(tags),
                required_tags: fields.get("required_tags").set(tags),
                required_states: (!required.is_empty()).then_some(required).into_iter().collect(),
            },
            requires: Requirements::default(),
            reason: fields.phrase("reason", &key),
            badge: fields.phrase("badge", &key),
        });
        let (also, requires) = (fields.get("also"), fields.get("requires"));
        rows.push(Row { table, action: name, at: action, also, requires, key });
    }

    let mut actions: Table<ActionId> = Table::new("action");
    let ruled: Vec<&str> = rows.iter().filter(|row| row.table == 0).map(|row| row.action).collect();
    for name in Verb::ALL.iter().map(|verb| verb.name()).chain(ruled.iter().copied()) {
        if actions.id(name).is_none() {
            actions.push(name, ());
        }
    }
    let also: Vec<Vec<ActionId>> = rows.iter().map(|row| row.also.ids(&actions)).collect();
    rows[ruled.len()..].iter().for_each(|row| tables::check_action(row.at, &actions));
    let is_ruled = |name: &&str| ruled.iter().any(|parent| covers(parent, name));
    let unruled: Vec<&str> =
        Verb::ALL.iter().map(|verb| verb.name()).filter(|name| !is_ruled(name)).collect();
    if !unruled.is_empty() {
        sections.top_of(file).warn(format_args!(
            "no rule covers these actions, so they are refused as unknown; a [[rule]] with \
             `action = \"Action\"` allows them all: {}",
            unruled.join(", ")
        ));
    }
    let tables = tables.into_iter().enumerate().map(|(place, table)| {
        table.check(&actions, &ruled);
        let has = |row: &Row| row.table == place || (row.table == 0 && !table.drops(row.action));
        let kept: Vec<usize> = (0..rows.len()).filter(|&row| has(&rows[row])).collect();
        let own_rules = actions.map(|action, _| -> Vec<usize> {
            let name = actions.name(action);
            kept.iter().copied().filter(|&row| covers(rows[row].action, name)).collect()
        });
        (table, own_rules.map(|_, own| with_borrowed(own, &also, &own_rules)))
    });
    let tables = tables.collect();
    Gating { actions, rules, rows, tables }
}

/// The actions that the game gives a meaning: as its own, as a gate, or as a way out of a state.
fn actions_in_use<'a>(sections: &Sections<'a>, states: &Declared<'a, StateId>) -> Vec<&'a str> {
    let own = sections.items("action").map(|it| it.peek("name"));
    let abilities = sections.entries("ability").into_iter();
    let exits = states.iter().flat_map(|(_, state)| state.peek("exits").list());
    let named = own.chain(abilities.map(|it| it.peek("gate"))).chain(exits);
    let is_new = |name: &&str| Verb::ALL.iter().all(|verb| verb.name() != *name);
    named.filter_map(Value::text).filter(is_new).collect()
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
    let groups: Declared<StateId> = sections.declare("group", "group", MAX_IN_SET);
    for (_, group) in groups.iter() {
        if states.id(group.key()).is_some() {
            group.error(format_args!("the group {:?} has the name of a state", group.key()));
        }
        sets.push(group.key(), group.set(states));
    }
    sets
}
