//! The keys of all that players read.

use std::collections::BTreeMap;

use gavel_protocol::{BlockerKind, CloseReason, DefId, Text};

use crate::{Game, Rules, defs::Table};

impl<I: DefId, D> Table<I, D> {
    /// What players call a definition that has no `name` of its own, such as a team or a state.
    pub fn label(&self, id: I) -> Text {
        let (noun, name) = (self.noun().replace(' ', "_"), self.name(id));
        Text::new(format!("{noun}.{name}.name"), name)
    }

    fn labels(&self) -> impl Iterator<Item = Text> {
        self.iter().map(|(id, _)| self.label(id))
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
    /// the secret ones too, so it is for translators and not for clients.
    pub fn texts(&self) -> Vec<Text> {
        let rules = &self.rules;
        let built_in = BlockerKind::ALL.iter().map(|kind| kind.sentence());
        let all = built_in
            .chain(CloseReason::ALL.iter().map(|reason| reason.sentence()))
            .chain(rules.actions.labels())
            .chain(rules.states.labels())
            .chain(rules.phases.labels())
            .chain(rules.tags.labels())
            .chain(rules.teams.labels())
            .chain(rules.slots.labels())
            .chain(rules.equipment_slots.labels())
            .chain(rules.damage_types.labels())
            .chain(rules.projectiles.labels())
            .chain(rules.areas.labels())
            .chain(self.secrets.texts.iter().cloned());
        let by_key: BTreeMap<String, Text> = all.map(|text| (text.key.clone(), text)).collect();
        by_key.into_values().collect()
    }
}
