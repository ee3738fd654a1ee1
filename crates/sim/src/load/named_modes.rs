//! Which of a game's modes is played, and so which of its files are read.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::TickRate;

use super::inheritance::{self, File};
use crate::{
    Diagnostic, Game, Loaded, Modes, Source, UnknownName,
    data::{Document, Report, Value, file_stem, suggest},
    schema::FileKind,
};

/// The name of `[mode]` among a game's modes.
pub(super) const DEFAULT: &str = "default";
const MAX_MODES: usize = 64;

pub(super) struct Choice {
    /// The mode that is played, and all that the game has.
    pub name: String,
    pub all: Vec<String>,
    /// The levels, and the files that some mode names as its props.
    owned: Vec<String>,
    level: String,
    props: Option<String>,
}

fn path_in(value: Value) -> Option<String> {
    value.text().map(Source::normal_path)
}

impl Choice {
    /// Without one that `source` asks for, it is `[mode]` or else the first of `[modes]`.
    pub fn of(files: &[(&File, Document)], source: &Source) -> Self {
        let tops = || files.iter().map(|(_, document)| document.top());
        let single = tops().map(|it| it.peek("mode")).find(|it| it.is_present());
        let mut modes = Vec::from_iter(single.map(|it| (DEFAULT, it)));
        for mode in tops().flat_map(|it| it.peek("modes").entries()) {
            mode.check_name(mode.key());
            match modes.iter().find(|(name, _)| *name == mode.key()) {
                Some((name, first)) => mode
                    .error(format_args!("mode {name:?} is already defined at {}", first.place())),
                None if modes.len() == MAX_MODES => {
                    mode.error(format_args!("a game may have at most {MAX_MODES} modes"))
                }
                None => modes.push((mode.key(), mode)),
            }
        }
        let all: Vec<String> = modes.iter().map(|(name, _)| (*name).to_owned()).collect();
        let chosen = modes.iter().find(|(name, _)| Some(*name) == source.mode());
        if let (None, Some(name), Some((_, first))) = (chosen, source.mode(), modes.first()) {
            let hint = suggest(name, all.iter().map(String::as_str));
            first.error_with_hint(format!("unknown mode {name:?}"), hint);
        }
        let chosen = chosen.or(modes.first());

        let named = modes.iter().flat_map(|(_, it)| [it.peek("level"), it.peek("props")]);
        let paths = || files.iter().map(|(file, _)| file.path.as_str());
        for (value, path) in named.clone().filter_map(|it| Some((it, path_in(it)?))) {
            if paths().all(|known| known != path) {
                value.unknown("file", &path, paths());
            }
        }
        let is_a_level = |(file, it): &&(&File, Document)| {
            FileKind::of(&file.path) == FileKind::Level && it.top().peek("bounds").is_present()
        };
        let spare = files.iter().filter(is_a_level).map(|(file, _)| file.path.clone());
        let own = |key| chosen.and_then(|(_, it)| path_in(it.peek(key)));
        // Props stand in a level, so they are left behind with it.
        let (level, props) = match own("level") {
            _ if source.map().is_some() => (None, Some(Source::PROPS.to_owned())),
            None => (None, own("props").or(Some(Source::PROPS.to_owned()))),
            level => (level, own("props")),
        };
        Self {
            name: chosen.map_or(DEFAULT, |(name, _)| name).to_owned(),
            owned: named
                .filter_map(path_in)
                .chain(spare)
                .filter(|it| it != Source::MANIFEST)
                .collect(),
            level: level.unwrap_or(Source::LEVEL.to_owned()),
            props,
            all,
        }
    }

    pub fn level_name(&self, source: &Source) -> String {
        source.map().map_or_else(|| file_stem(self.level.as_ref()), str::to_owned)
    }

    pub fn is_level(&self, path: &str) -> bool {
        path == self.level && path != Source::MANIFEST
    }

    /// Whether the file's sections are part of the game in this mode.
    pub fn has_sections_of(&self, path: &str) -> bool {
        let is_a_levels = [Source::LEVEL, Source::PROPS].contains(&path)
            || self.owned.iter().any(|it| it == path);
        !is_a_levels || self.props.as_deref() == Some(path)
    }
}

impl Source {
    pub(super) fn choice(&self) -> Choice {
        let (report, files) = (Report::default(), inheritance::files(self));
        let data = files.iter().filter(|it| !Self::is_script(&it.path) && it.path != Self::LEVEL);
        Choice::of(&data.map(|file| (file, file.parse(self, &report))).collect::<Vec<_>>(), self)
    }

    /// The game in the mode that has been asked for, or else in each of its modes.
    pub fn each_mode(&self) -> Vec<Self> {
        match self.choice().all {
            all if all.len() < 2 || self.mode().is_some() => vec![self.clone()],
            all => all.iter().map(|name| self.clone().with_mode(name)).collect(),
        }
    }

    /// Fails, with a suggestion, if the mode that has been asked for is not among the game's.
    pub fn check_mode(&self) -> Result<(), UnknownName> {
        let Some(name) = self.mode() else { return Ok(()) };
        let all = self.choice().all;
        // A game with no mode at all has other faults to report.
        if all.is_empty() || all.iter().any(|known| known == name) {
            return Ok(());
        }
        let hint = suggest(name, all.iter().map(String::as_str));
        Err(UnknownName { noun: "mode".to_owned(), name: name.to_owned(), hint })
    }

    /// The path, within the game, of the level that is played.
    pub fn level_path(&self) -> String {
        self.choice().level
    }
}

impl Game {
    /// Loads each of [`Source::each_mode`]. It gives those that have no error, and each fault once.
    /// A fault that only some modes have names the first of them.
    pub fn load_each_mode(
        source: &Source,
        rate: TickRate,
        modes: &Modes,
    ) -> (Vec<Arc<Self>>, Vec<Diagnostic>) {
        let (sources, mut games) = (source.each_mode(), Vec::new());
        let (mut faults, mut counts) = (Vec::new(), BTreeMap::<String, usize>::new());
        for source in &sources {
            let Loaded { game, diagnostics } = Self::load_with(source, rate, modes);
            games.extend(game);
            let known = counts.clone();
            for fault in diagnostics {
                let key = fault.to_string();
                *counts.entry(key.clone()).or_default() += 1;
                faults.extend((!known.contains_key(&key)).then_some((key, fault, source.mode())));
            }
        }
        let named = faults.into_iter().map(|(key, mut fault, mode)| {
            if let Some(mode) = mode.filter(|_| counts[&key] < sources.len()) {
                fault.message += &format!(", in mode {mode:?}");
            }
            fault
        });
        (games, named.collect())
    }
}
