//! Loads dialogue graphs, and finds the parts of them that nobody could reach.

use std::collections::BTreeSet;

use gavel_protocol::{NodeId, Text};

use crate::{
    data::{Fields, Value},
    defs::{ChoiceDef, Condition, DialogueDef, Guarded, Jump, NodeDef, Table, Verb, choice_id},
    features::story::load::need_state,
    load::{Declared, Draft, MAX_DEFINITIONS, Names, outcomes, sections::declare},
};

/// What a node lends to the choices that lead to it.
type Loan = (Option<Text>, Option<String>);

struct Graph<'a> {
    key: String,
    loans: Table<NodeId, Loan>,
    names: &'a Names<'a>,
}

pub(crate) fn load(names: &Names, draft: &mut Draft) {
    draft.secrets.story.dialogues = names.story.dialogues.map(|id, &dialogue| {
        need_state(dialogue, Verb::LeaveDialogue, names);
        if draft.rules.props.iter().all(|(_, prop)| prop.dialogue != Some(id)) {
            let name = dialogue.key();
            dialogue.warn(format_args!("no prop has the dialogue {name:?}, so it is unreachable"));
        }
        read(&dialogue.fields(), names)
    });
}

fn read(fields: &Fields, names: &Names) -> DialogueDef {
    let key = fields.path();
    let speaker = fields.phrase("speaker", &key);
    let too_many = format_args!("a dialogue may have at most {MAX_DEFINITIONS} nodes");
    let declared = declare(fields.get("node").entries(), "node", MAX_DEFINITIONS, too_many);
    let tables = declared.map(|_, node| node.fields());
    let loans = tables.map(|id, node| {
        (
            node.get("label").phrase(format_args!("{key}.{}.label", tables.name(id))),
            node.string("picture"),
        )
    });
    let graph = Graph { key, loans, names };
    let nodes = tables.map(|id, node| graph.node(id, node, speaker.as_ref()));
    let start = fields.get("start").id(&declared);
    if let Some(start) = start {
        check_paths(start, &nodes, &declared);
    }
    DialogueDef { start: start.unwrap_or_default(), nodes }
}

impl Graph<'_> {
    fn node(&self, id: NodeId, fields: &Fields, speaker: Option<&Text>) -> NodeDef {
        let key = format!("{}.{}", self.key, self.loans.name(id));
        let listed = fields.get("choice");
        let mut choices: Vec<ChoiceDef> = Vec::new();
        for entry in listed.list() {
            let Some(choice) = self.choice(&entry.fields(), &key) else { continue };
            if choices.iter().any(|it| choice_id(&it.name) == choice_id(&choice.name)) {
                let id = &choice.name;
                entry.error(format_args!("another choice here has the id {id:?}; give it an `id`"));
            }
            choices.push(choice);
        }
        let text = if choices.is_empty() { fields.get("text") } else { fields.need("text") };
        let jumps = fields.get("jump").one_or_many();
        let node = NodeDef {
            speaker: fields.phrase("speaker", &key).or(speaker.cloned()),
            text: text.phrase(format_args!("{key}.text")),
            picture: self.loans[id].1.clone(),
            guard: self.guard(fields, &key),
            outcomes: outcomes::load(fields.get("outcomes"), self.names),
            jumps: jumps.filter_map(|entry| self.jump(entry)).collect(),
            choices,
        };
        if node.text.is_some() && node.jumps.iter().any(|jump| jump.when.is_none()) {
            text.warn("this node always jumps away, so its text and choices are unreachable");
        }
        node
    }

    fn guard(&self, fields: &Fields, key: &str) -> Guarded {
        let place = self.names.on_server();
        Guarded {
            requires: place.requirements(fields.get("requires"), key),
            shown_if: place.condition(fields.get("shown_if")),
        }
    }

    /// A node's name, or `{ to, if }`.
    fn jump(&self, entry: Value) -> Option<Jump> {
        if !entry.is_table() {
            return Some(Jump { when: None, to: entry.id(&self.loans)? });
        }
        let fields = entry.fields();
        let (to, written) = (fields.get("to").id(&self.loans), fields.get("if"));
        let when = self.names.on_server().condition(written);
        // One that is wrong must not be taken for a jump that always holds.
        (when.is_some() == written.is_present()).then_some(Jump { when, to: to? })
    }

    fn choice(&self, fields: &Fields, node_key: &str) -> Option<ChoiceDef> {
        let (written, ends) = (fields.get("to"), fields.flag("end"));
        if written.is_present() == ends {
            fields.error("a choice needs either `to`, the node that it leads to, or `end = true`");
        }
        let (to, id) = (written.id(&self.loans), fields.get("id"));
        let name = id.text().inspect(|name| id.check_name(name));
        let name = name.or(to.map(|to| self.loans.name(to))).unwrap_or("end");
        let key = format!("{node_key}.choice.{name}");
        let (label, lent_picture) = to.map(|to| self.loans[to].clone()).unwrap_or_default();
        let text = fields.phrase("text", &key).or(label);
        let choice = ChoiceDef {
            name: name.to_owned(),
            text: text.clone().unwrap_or_default(),
            picture: fields.string("picture").or(lent_picture),
            guard: self.guard(fields, &key),
            outcomes: outcomes::load(fields.get("outcomes"), self.names),
            to,
        };
        if to.is_none() && !ends {
            return None;
        }
        if text.is_none() {
            fields.error("the choice has no words: give it `text`, or its destination a `label`");
        }
        Some(choice)
    }
}

fn check_paths(start: NodeId, nodes: &Table<NodeId, NodeDef>, declared: &Declared<NodeId>) {
    let (mut reached, mut unread) = (BTreeSet::new(), vec![start]);
    while let Some(id) = unread.pop() {
        if reached.insert(id) {
            unread.extend(ways_on(&nodes[id], nodes));
        }
    }
    let forced = |&id: &NodeId| Some(nodes[id].jumps.first().filter(|it| it.when.is_none())?.to);
    for (id, at) in declared.iter() {
        let name = at.key();
        if !reached.contains(&id) {
            at.warn(format_args!("the node {name:?} is unreachable: no open way leads to it"));
        }
        if std::iter::successors(forced(&id), forced).take(nodes.len()).any(|next| next == id) {
            at.error(format_args!("the jumps from {name:?} lead back to it without end"));
        }
    }
}

/// The nodes that can follow this one.
fn ways_on(node: &NodeDef, nodes: &Table<NodeId, NodeDef>) -> Vec<NodeId> {
    let mut ways = Vec::new();
    for jump in node.jumps.iter().filter(|it| !it.when.as_ref().is_some_and(is_never_true)) {
        ways.push(jump.to);
        if jump.when.is_none() {
            return ways;
        }
    }
    let is_open = |guard: &Guarded| {
        !guard.requires.0.iter().map(|it| &it.condition).chain(&guard.shown_if).any(is_never_true)
    };
    let open = node.choices.iter().filter(|choice| is_open(&choice.guard));
    ways.extend(open.filter_map(|choice| choice.to).filter(|&to| is_open(&nodes[to].guard)));
    ways
}

fn is_never_true(condition: &Condition) -> bool {
    match condition {
        Condition::All(parts) => parts.iter().any(is_never_true),
        Condition::Any(parts) => parts.iter().all(is_never_true),
        Condition::Compare { .. } => false,
    }
}
