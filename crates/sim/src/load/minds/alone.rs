//! A mind for a client, which has a game's public rules and none of its files.

use std::{cell::RefCell, path::Path};

use gavel_protocol::{DefId, IdSet};

use super::{MindId, SHIPPED};
use crate::{
    LoadError, Rules, Severity, SourceError,
    data::{Document, Report, read_text},
    defs::{Mind, Table},
    features::story,
    load::{Names, inheritance, sections::Sections},
    schema::FileKind,
};

const MAX_BYTES: u64 = 1 << 20;

/// A file of `[mind.NAME]` tables, of which the last is meant. The default is [`Mind::DEFAULT`].
#[derive(Clone, Debug)]
pub struct MindFile {
    label: String,
    text: String,
    /// Takes the place of the mind's own, in seconds.
    pub reaction: Option<f32>,
    /// The same, in radians.
    pub aim_error: Option<f32>,
}

impl Default for MindFile {
    fn default() -> Self {
        let text = format!("version = 1\nmind.bot.extends = {:?}", Mind::DEFAULT);
        Self::new(inheritance::label(SHIPPED), text)
    }
}

impl MindFile {
    /// Messages call the file `label`.
    pub fn new(label: impl Into<String>, text: impl Into<String>) -> Self {
        Self { label: label.into(), text: text.into(), reaction: None, aim_error: None }
    }

    pub fn read(path: &Path) -> Result<Self, SourceError> {
        let label = path.display().to_string().replace(char::is_control, "?");
        let text = read_text(path, MAX_BYTES).map_err(|error| match error {
            SourceError::TooLarge(path) => SourceError::MindTooLarge { path, mib: MAX_BYTES >> 20 },
            other => other,
        });
        Ok(Self::new(label, text?))
    }

    /// Its mind, with the names in it looked up in `rules`. It may extend the shipped minds.
    pub fn load(&self, rules: &Rules) -> Result<Mind, LoadError> {
        let report = Report::default();
        let documents = [Document::parse(self.label.clone(), &self.text, &report)];
        let shipped = inheritance::built_in(SHIPPED, &report);
        let sections = Sections::open(&documents, &self.label);
        let own = sections.all("mind").into_iter().flat_map(|it| it.entries()).count();
        if own == 0 {
            sections.manifest().error("the file has no [mind.NAME]");
        }
        let names = names_of(rules, &sections, &shipped);
        let minds = (0..own.min(names.minds.len())).map(|it| super::mind(MindId(it), &names));
        let mind = minds.collect::<Vec<Mind>>().pop();
        drop((names, sections));
        let mind = mind.filter(|_| !report.has_errors()).map(|mut mind| {
            mind.skill.reaction = self.reaction.unwrap_or(mind.skill.reaction);
            mind.skill.aim_error = self.aim_error.unwrap_or(mind.skill.aim_error);
            mind
        });
        let errors = report.take().into_iter().filter(|it| it.severity == Severity::Error);
        mind.ok_or_else(|| LoadError { errors: errors.collect() })
    }
}

fn names_of<'a>(rules: &Rules, sections: &Sections<'a>, shipped: &'a Document<'a>) -> Names<'a> {
    fn each<I: DefId, D, T: Copy>(table: &Table<I, D>, value: T) -> Table<I, T> {
        table.map(|_, _| value)
    }
    let nowhere = sections.manifest().absent();
    Names {
        rate: rules.tick_rate,
        actions: each(&rules.actions, ()),
        states: rules.states.clone(),
        bodily_states: IdSet::EMPTY,
        given_states: RefCell::default(),
        required_items: Default::default(),
        phases: rules.phases.clone(),
        tags: rules.tags.clone(),
        attributes: rules.attributes.clone(),
        damage: rules.damage.clone(),
        damage_types: each(&rules.damage_types, nowhere),
        effects: each(&rules.effects, nowhere),
        abilities: each(&rules.abilities, nowhere),
        slots: each(&rules.slots, nowhere),
        weapons: each(&rules.weapons, nowhere),
        classes: each(&rules.classes, nowhere),
        pickups: each(&rules.pickups, nowhere),
        projectiles: each(&rules.projectiles, nowhere),
        areas: each(&rules.areas, nowhere),
        cues: rules.cues.clone(),
        story: story::load::declare(sections),
        variables: rules.variables.clone(),
        events: rules.events.clone(),
        texts: rules.texts.clone(),
        teams: rules.teams.clone(),
        entities: each(&rules.entities, nowhere),
        items: each(&rules.items, nowhere),
        loose: each(&rules.loose, nowhere),
        journal: Table::new("journal entry"),
        props: each(&rules.props, nowhere),
        prop_kinds: Table::new("kind of prop"),
        prop_states: rules.props.map(|_, prop| prop.states.clone()),
        minds: super::declare(sections, &shipped.open(FileKind::Game)),
    }
}
