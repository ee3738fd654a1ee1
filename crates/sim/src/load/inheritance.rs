//! Which files make up a game: its own, and those that it inherits for want of its own.

use std::borrow::Cow;

use toml::de::DeTable;

use super::GATING;
use crate::{Source, data::Inherited};

/// Every game that lacks one of these gets the default game's.
const ALWAYS_INHERITED: [&str; 3] = ["attributes.toml", GATING, "states.toml"];

/// How a message names an inherited file.
pub(super) fn label(path: &str) -> String {
    format!("(built-in) {path}")
}

/// A file's path within the game, its name in messages, and its text.
pub(super) type File<'a> = (String, String, Cow<'a, str>);

/// Scenarios are left out.
pub(super) fn files(source: &Source) -> Vec<File<'_>> {
    let own = source.files().map(|(path, text)| (path.to_owned(), source.label(path), text.into()));
    let mut files: Vec<File> = own.collect();
    let mut inherit = |path: &str, text: &str| {
        // The table names things that this game may have done away with.
        if path != Source::IMPORT && files.iter().all(|(known, ..)| known != path) {
            files.push((path.to_owned(), label(path), text.to_owned().into()));
        }
    };
    source.inherited.iter().flat_map(|it| &**it).for_each(|(path, text)| inherit(path, text));
    let mut ancestor = base(source).filter(|_| source.inherited.is_none());
    let mut has_level = source.file(Source::LEVEL).is_some();
    while let Some(game) = ancestor {
        let files = game.files().filter(|(path, _)| !(has_level && *path == Source::PROPS));
        files.for_each(|(path, text)| inherit(path, text));
        has_level |= game.file(Source::LEVEL).is_some();
        ancestor = base(&game);
    }
    ALWAYS_INHERITED.into_iter().for_each(|path| inherit(path, Source::built_in(path)));
    files.retain(|(path, ..)| !path.starts_with(Source::SCENARIOS));
    files
}

/// The embedded game that `extends` names. A wrong name is reported with the rest of the manifest.
fn base(source: &Source) -> Option<Source> {
    let (manifest, _) = DeTable::parse_recoverable(source.file(Source::MANIFEST)?);
    Source::embedded(manifest.get_ref().get("extends")?.get_ref().as_str()?)
}

impl Source {
    pub(crate) fn inherited_files(&self) -> Inherited {
        let inherited = files(self).into_iter().filter(|(path, ..)| self.file(path).is_none());
        inherited.map(|(path, _, text)| (path, text.into_owned())).collect()
    }

    /// The same game on another level, with the props that it has on its own.
    pub(crate) fn moved_to(self, level: String) -> Self {
        let inherited = files(&self).into_iter().find(|(path, ..)| path == Self::PROPS);
        let inherited =
            inherited.filter(|_| self.file(Self::PROPS).is_none()).map(|it| it.2.into_owned());
        let source = self.with_file(Self::LEVEL, level);
        match inherited {
            Some(props) => source.with_file(Self::PROPS, props),
            None => source,
        }
    }
}
