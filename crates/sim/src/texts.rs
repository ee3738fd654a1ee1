//! The keys of all that players read.

use std::collections::{BTreeMap, BTreeSet};

use gavel_protocol::{BlockerKind, CloseReason, ConnectFailure, DefId, Text};

use crate::{
    Game, Rules,
    defs::{Interaction, Table},
};

impl<I: DefId, D> Table<I, D> {
    /// What players call a definition that has no `name` of its own, such as a team or a state.
    pub fn label(&self, id: I) -> Text {
        let (noun, name) = (self.noun().replace(' ', "_"), self.name(id));
        Text::new(format!("{noun}.{name}.name"), name)
    }

    fn labels(&self) -> impl Iterator<Item = Text> {
        self.labels_where(|_| true)
    }

    fn labels_where(&self, is_used: impl Fn(I) -> bool) -> impl Iterator<Item = Text> {
        self.iter().filter(move |&(id, _)| is_used(id)).map(|(id, _)| self.label(id))
    }
}

impl Rules {
    /// What players call the subject of a condition's term, such as `strength` or `item.key`.
    pub fn term_label(&self, term: &str) -> Option<Text> {
        let attribute = |name| Some(self.attributes[self.attributes.id(name)?].name.clone());
        attribute(term).or_else(|| match term.split_once('.')? {
            ("max", name) => {
                let pool = self.attributes[self.attributes.id(name)?].pool.as_ref()?;
                Some(self.attributes[pool.max].name.clone())
            }
            ("item", name) => Some(self.items[self.items.id(name)?].name.clone()),
            ("class", name) => Some(self.classes[self.classes.id(name)?].name.clone()),
            ("flag" | "var" | "mine", name) => {
                Some(self.variables[self.variables.id(name)?].name.clone())
            }
            ("tag", name) => Some(self.tags.label(self.tags.id(name)?)),
            ("state", name) => Some(self.states.label(self.states.id(name)?)),
            ("phase", name) => Some(self.phases.label(self.phases.id(name)?)),
            _ => None,
        })
    }
}

impl Game {
    /// Every text that a player could be shown, with its default words, in order of key. It has
    /// the secret ones too, so it is for translators and not for clients. It has none of a feature
    /// that the game does not use.
    pub fn texts(&self) -> Vec<Text> {
        let rules = &self.rules;
        let unused = self.unused_keys();
        let blockers = BlockerKind::ALL.iter().filter(|&&kind| self.uses_blocker(kind));
        let prompts = Interaction::WORDED.into_iter().filter(|it| self.uses_action(it.verb().id()));
        let all = blockers
            .map(|kind| kind.sentence())
            .chain(CloseReason::ALL.iter().map(|reason| reason.sentence()))
            .chain(ConnectFailure::ALL.iter().map(|failure| failure.sentence()))
            .chain(prompts.map(Interaction::text))
            .chain(rules.actions.labels_where(|id| self.uses_action(id)))
            .chain(rules.states.labels_where(|id| self.uses_state(id)))
            .chain(rules.phases.labels())
            .chain(rules.tags.labels())
            .chain(rules.teams.labels())
            .chain(rules.slots.labels())
            .chain(rules.equipment_slots.labels())
            .chain(rules.damage_types.labels())
            .chain(rules.projectiles.labels())
            .chain(rules.areas.labels())
            .chain(self.secrets.texts.iter().filter(|it| !unused.contains(&*it.key)).cloned());
        let by_key: BTreeMap<String, Text> = all.map(|text| (text.key.clone(), text)).collect();
        by_key.into_values().collect()
    }

    /// Of the gating rules and attributes that never come up. A key that the author chose may be
    /// shared with another text, so it stays.
    fn unused_keys(&self) -> BTreeSet<&str> {
        let rules = &self.rules;
        let of_gates = |is_used: bool| -> BTreeSet<&str> {
            let gates = rules.actions.iter().filter(|&(id, _)| self.uses_action(id) == is_used);
            gates.flat_map(|(_, gate)| gate.texts(rules)).map(|text| &*text.key).collect()
        };
        let mut keys = &of_gates(false) - &of_gates(true);
        let attributes = rules.attributes.iter().filter(|&(id, _)| !self.uses_attribute(id));
        keys.extend(attributes.map(|(_, def)| &*def.name.key));
        keys.retain(|key| key.starts_with("rule.") || key.starts_with("attribute."));
        keys
    }
}
