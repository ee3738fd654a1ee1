//! A mind for a client, which has a game's public rules and none of its files.

use std::path::Path;

use super::{MindId, SHIPPED};
use crate::{
    LoadError, Rules, SourceError,
    data::{Document, Report, read_text},
    defs::Mind,
    load::{Names, Sections, inheritance},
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
        let own = sections.entries("mind").len();
        if own == 0 {
            sections.manifest().error("the file has no [mind.NAME]");
        }
        let names = names_of(rules, &sections, &shipped);
        let minds = (0..own.min(names.minds.len())).map(|it| super::mind(MindId(it), &names));
        let mind = minds.collect::<Vec<Mind>>().pop();
        drop((names, sections));
        report.check()?;
        let mut mind = mind.expect("a file without one is reported");
        mind.skill.reaction = self.reaction.unwrap_or(mind.skill.reaction);
        mind.skill.aim_error = self.aim_error.unwrap_or(mind.skill.aim_error);
        Ok(mind)
    }
}

/// All that a mind's actions and conditions can name.
fn names_of<'a>(rules: &Rules, sections: &Sections<'a>, shipped: &'a Document<'a>) -> Names<'a> {
    let nowhere = sections.manifest().absent();
    Names {
        rate: rules.tick_rate,
        actions: rules.actions.map(|_, _| ()),
        states: rules.states.clone(),
        phases: rules.phases.clone(),
        tags: rules.tags.clone(),
        attributes: rules.attributes.clone(),
        variables: rules.variables.clone(),
        abilities: rules.abilities.map(|_, _| nowhere),
        weapons: rules.weapons.map(|_, _| nowhere),
        classes: rules.classes.map(|_, _| nowhere),
        items: rules.items.map(|_, _| nowhere),
        props: rules.props.map(|_, _| nowhere),
        prop_states: rules.props.map(|_, prop| prop.states.clone()),
        minds: super::declare(sections, &shipped.open(FileKind::Game)),
        ..Names::default()
    }
}
