//! Loads a game's other gating tables, each written as its differences from the default one.

use gavel_protocol::{ActionId, IdSet, StateId};

use super::{Declared, Names, Sections, states::covers};
use crate::{
    Source,
    data::Value,
    defs::{Demands, GateRule, Table},
};

const MAX_TABLES: usize = 16;

/// How one table differs from the default. The default itself is the first, and differs in nothing.
pub(super) struct Variant<'a> {
    pub name: &'a str,
    /// Its own rules, not yet read.
    pub rules: Vec<Value<'a>>,
    /// The actions whose default rules it leaves out.
    drops: Vec<Value<'a>>,
    /// Each an action, and what the default rules no longer block it by.
    allowances: Vec<(Value<'a>, Demands)>,
}

pub(super) fn load<'a>(
    sections: &Sections<'a>,
    any_states: &impl Fn(Value) -> IdSet<StateId>,
    Names { phases, tags, .. }: &Names,
) -> Vec<Variant<'a>> {
    let name = Source::DEFAULT_TABLE;
    let mut all = vec![Variant { name, rules: vec![], drops: vec![], allowances: vec![] }];
    let declared: Declared<ActionId> = sections.declare("table", "table", MAX_TABLES);
    for (_, table) in declared.iter() {
        if table.key() == name {
            table.error("the default table is the game's own [[rule]]s; give this another name");
        }
        let fields = table.fields();
        let items = |key| fields.get(key).list();
        let allowances = items("allow").map(Value::fields).map(|allow| {
            let lifted = Demands {
                blocked_states: any_states(allow.get("states")),
                blocked_phases: allow.get("phases").set(phases),
                blocked_tags: allow.get("tags").set(tags),
                ..Demands::default()
            };
            (allow.get("action"), lifted)
        });
        all.push(Variant {
            name: table.key(),
            allowances: allowances.collect(),
            drops: items("drop").collect(),
            rules: items("rule").collect(),
        });
    }
    all
}

/// Every table has the same actions, so a table can name only those, or their parents.
pub(super) fn check_action(value: Value, actions: &Table<ActionId>) {
    if let Some(name) = value.text()
        && !actions.names().any(|action| covers(name, action))
    {
        value.unknown("action", name, actions.names());
    }
}

impl Variant<'_> {
    pub fn check(&self, actions: &Table<ActionId>, default_rules: &[&str]) {
        self.allowances.iter().for_each(|(action, _)| check_action(*action, actions));
        for dropped in &self.drops {
            dropped.text().and_then(|it| dropped.position("rule", it, default_rules.to_vec()));
        }
    }

    pub fn drops(&self, action: &str) -> bool {
        self.drops.iter().any(|dropped| dropped.text() == Some(action))
    }

    /// The gates with this table's allowances made. A rule may serve several actions, so one that
    /// is eased for an action is copied to the end of `rules`, which begins with `defaults` rules
    /// of the default table.
    pub fn ease(
        &self,
        gates: &Table<ActionId, Vec<usize>>,
        rules: &mut Vec<GateRule>,
        defaults: usize,
    ) -> Table<ActionId, Vec<usize>> {
        let mut has_effect = vec![false; self.allowances.len()];
        let eased = gates.map(|action, positions| {
            let mut positions = positions.clone();
            for position in positions.iter_mut().filter(|position| **position < defaults) {
                let mut demands = None;
                for ((parent, lifted), used) in self.allowances.iter().zip(&mut has_effect) {
                    let rule = &rules[*position].demands;
                    if parent.text().is_some_and(|parent| covers(parent, gates.name(action))) {
                        *used |= demands.get_or_insert_with(|| rule.clone()).lift(lifted);
                    }
                }
                if let Some(demands) = demands.filter(|it| *it != rules[*position].demands) {
                    rules.push(GateRule { demands, ..rules[*position].clone() });
                    *position = rules.len() - 1;
                }
            }
            positions
        });
        for ((action, _), _) in self.allowances.iter().zip(has_effect).filter(|(_, used)| !used) {
            if action.text().is_some_and(|name| gates.names().any(|known| covers(name, known))) {
                action.warn("none of these blocks it, so this allows nothing");
            }
        }
        eased
    }
}
