//! The keys of a game's files. Each is declared once, in [`keys`]. The loader reads through those
//! declarations, and the JSON Schemas and the pages of reference are made from them.

mod json;
pub(crate) mod keys;
mod reference;

use std::collections::{BTreeMap, BTreeSet};

use gavel_protocol::TickRate;
use toml::de::DeTable;

use self::keys::Key;
pub use self::reference::reference;
use crate::{Modes, Source, data::Report, load};

/// The kinds of file in a game, each with a schema of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum FileKind {
    Game,
    Level,
    Scenario,
}

impl FileKind {
    pub const ALL: &[Self] = &[Self::Game, Self::Level, Self::Scenario];

    /// The kind of the file at this path within a game.
    pub fn of(path: &str) -> Self {
        match path {
            Source::LEVEL => Self::Level,
            _ if path.starts_with(Source::LEVELS) => Self::Level,
            _ if path.starts_with(Source::SCENARIOS) => Self::Scenario,
            _ => Self::Game,
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The name of the declared table that is the top of such a file.
    pub(crate) fn top(self) -> String {
        format!("{}_file", self.name())
    }
}

/// What one game and one program add to the declarations.
#[derive(Default)]
struct Additions {
    /// By section.
    names: BTreeMap<String, BTreeSet<String>>,
    mode_keys: Vec<Key>,
}

impl Additions {
    fn add_names<'a>(&mut self, section: &str, names: impl IntoIterator<Item = &'a str>) {
        // Those with a colon are the loader's own.
        let names = names.into_iter().filter(|name| !name.contains(':')).map(str::to_owned);
        self.names.entry(section.to_owned()).or_default().extend(names);
    }

    /// The names in `[section.NAME]` and in `sections = ["NAME"]`, whatever the file's faults.
    fn add_names_in(&mut self, text: &str) {
        for (section, value) in DeTable::parse_recoverable(text).0.get_ref() {
            let (section, value) = (section.get_ref(), value.get_ref());
            let keys = value.as_table().into_iter().flat_map(|table| table.keys());
            self.add_names(section, keys.map(|key| key.get_ref().as_ref()));
            let items = value.as_array().into_iter().flat_map(|list| list.iter());
            let names = items.filter_map(|item| item.get_ref().as_str());
            self.add_names(section.trim_end_matches('s'), names);
        }
    }
}

/// A draft 7 schema for each kind of file. They suggest the names that `source` defines, and take
/// any other. `source` may have errors.
pub fn schemas(source: &Source, modes: &Modes) -> Vec<(FileKind, serde_json::Value)> {
    let (mut additions, report) = (Additions::default(), Report::default());
    for file in load::inheritance::files(source) {
        match Source::is_script(&file.path) {
            true => additions.add_names("script", [file.path.as_str()]),
            false => additions.add_names_in(&file.text),
        }
    }
    let kinds = modes.makers.iter().map(|(name, _)| (*name).to_owned());
    additions.names.insert("mode".to_owned(), kinds.collect());
    additions.add_names("handler", modes.handlers.iter().map(|(name, _)| *name));
    if let Some(game) = load::game(source, TickRate::DEFAULT, modes, &report) {
        for (kind, names) in game.rules.names_by_kind() {
            additions.add_names(kind, names);
        }
        additions.add_names("mind", game.secrets.minds.iter().map(|mind| mind.name.as_str()));
    }
    // A mode in Rust declares its keys by reading them, so each is given a game to read.
    for (name, _) in &modes.makers {
        let source =
            Source::empty("".as_ref()).with_file(Source::MANIFEST, format!("mode.kind = {name:?}"));
        load::game(&source, TickRate::DEFAULT, modes, &report);
    }
    additions.mode_keys = report.mode_keys.take();
    FileKind::ALL.iter().map(|&kind| (kind, json::schema(kind, &additions))).collect()
}
