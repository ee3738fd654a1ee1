//! Loads phases, tags, layers and states.

use std::collections::BTreeMap;

use gavel_protocol::{DefId, IdSet, StateId, TagId};

use super::{Declared, MAX_IN_SET, Names, Sections};
use crate::{
    data::Value,
    defs::{Fact, StateDef, StateRules, Table},
};

/// A list of bare names, which several files may add to.
pub(crate) fn names<I: DefId>(
    sections: &Sections,
    key: &'static str,
    noun: &str,
    most: usize,
) -> Table<I> {
    names_in(sections.all(key), noun, most)
}

pub(super) fn names_in<I: DefId>(lists: Vec<Value>, noun: &str, most: usize) -> Table<I> {
    let mut table: Table<I> = Table::new(noun);
    for item in lists.into_iter().flat_map(|list| list.list()) {
        let Some(name) = item.text().filter(|name| table.id(name).is_none()) else { continue };
        item.check_name(name);
        if table.len() == most {
            item.error(format_args!("a game may have at most {most} {}", item.key()));
            break;
        }
        table.push(name, ());
    }
    table
}

/// Whether `parent` is `name`, or a dotted prefix of it.
pub(crate) fn covers(parent: &str, name: &str) -> bool {
    name.strip_prefix(parent).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub(super) fn tags(sections: &Sections) -> Table<TagId, IdSet<TagId>> {
    let tags: Table<TagId> = names(sections, "tags", "tag", MAX_IN_SET);
    let ids: BTreeMap<&str, TagId> = tags.iter().map(|(id, _)| (tags.name(id), id)).collect();
    tags.map(|tag, _| {
        let name = tags.name(tag);
        let parents = name.match_indices('.').filter_map(|(end, _)| ids.get(&name[..end]));
        parents.copied().chain([tag]).collect()
    })
}

pub(super) fn load(sections: &Sections, names: &Names) -> (Table<StateId, StateDef>, StateRules) {
    let (declared, phases) = (&names.declared_states, &names.phases);
    let layers: Declared<StateId> = sections.declare("layer", "layer", MAX_IN_SET);
    let layers = layers.read(|_, layer| layer.flag("exclusive"));
    let mut holders = Vec::new();
    let mut ousting = IdSet::EMPTY;
    let plain = declared.read(|id, fields| {
        let (condition, phase) = (fields.get("while"), fields.get("in_phase"));
        let (exits, duration) = (fields.get("exits"), fields.get("duration"));
        let has_exit = condition.is_present() || phase.is_present() || duration.is_present();
        if !has_exit && exits.list().next().is_none() {
            fields.error(format_args!(
                "the state {:?} has no way out: give it `exits`, `duration`, `while` or `in_phase`",
                fields.key()
            ));
        }
        if fields.flag("ousts") {
            ousting.insert(id);
        }
        fields.flag("reserved");
        // `granted` is no fact of the body: an ability or effect holds the state.
        let fact = condition.keyword().filter(|&it| it != "granted");
        let fact = fact.map(|it| it.parse::<Fact>().expect("each declared word is a fact"));
        holders.push((id, fact, phase.id(phases)));
        StateDef {
            layer: fields.get("layer").id(&layers).map_or("", |id| layers.name(id)).to_owned(),
            excludes: IdSet::EMPTY,
            brings: fields.get("implies").set(declared) | IdSet::only(id),
            exits: exits.ids(&names.actions),
            duration: duration.ticks(names.rate),
        }
    });

    let members = layers.map(|layer, &is_exclusive| -> IdSet<StateId> {
        let within =
            plain.iter().filter(|(_, def)| is_exclusive && def.layer == layers.name(layer));
        within.map(|(id, _)| id).collect()
    });
    let rivals = plain.map(|id, def| {
        layers.id(&def.layer).map_or(IdSet::EMPTY, |layer| &members[layer] - IdSet::only(id))
    });
    let states = plain.map(|id, def| {
        let brings = implied(id, &plain);
        let excludes = IdSet::union(brings.iter().map(|state| &rivals[state]));
        if let Some(clash) = (&brings & &excludes).iter().find(|&state| state != id) {
            let name = plain.name(clash);
            declared[id].error(format_args!(
                "it implies {name:?}, which an exclusive layer keeps apart from it"
            ));
        }
        StateDef { brings, excludes, ..def.clone() }
    });

    let fields = sections.fields("state_rules");
    let mut rules = StateRules {
        by_fact: Default::default(),
        by_phase: vec![IdSet::EMPTY; phases.len()],
        ousting,
        injured_below: fields.number("injured_below"),
        exhausted_until: fields.number("exhausted_until"),
        transition_delay: fields.ticks("transition_delay", names.rate),
    };
    for (id, fact, phase) in holders {
        if let Some(fact) = fact {
            rules.by_fact[fact as usize].insert(id);
        }
        if let Some(phase) = phase {
            rules.by_phase[phase.index()] |= &states[id].brings;
        }
    }
    (states, rules)
}

fn implied(state: StateId, states: &Table<StateId, StateDef>) -> IdSet<StateId> {
    let (mut all, mut newest) = (IdSet::EMPTY, IdSet::only(state));
    while !newest.is_empty() {
        all |= &newest;
        newest = IdSet::union(newest.iter().map(|state| &states[state].brings)) - &all;
    }
    all
}
