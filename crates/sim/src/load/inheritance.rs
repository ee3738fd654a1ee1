//! Which files make up a game: its own, and those that it inherits for want of its own.

use std::{borrow::Cow, iter::successors};

use super::{ATTRIBUTES, GATING};
use crate::{
    Source,
    data::{Document, Inherited, Report, Value, suggest},
    schema::FileKind,
};

/// Every game that lacks one of these gets the default game's.
const ALWAYS_INHERITED: [&str; 3] = [ATTRIBUTES, GATING, "states.toml"];

/// How a message names a file that is within the binary.
pub(super) fn label(path: &str) -> String {
    format!("(built-in) {path}")
}

pub(crate) fn is_built_in(value: Value) -> bool {
    value.place().starts_with(&label(""))
}

/// A file of the default game.
pub(super) fn built_in<'a>(path: &str, report: &'a Report) -> Document<'a> {
    let mut document = Document::parse(label(path), Source::built_in(path), report);
    document.is_inherited = true;
    document
}

pub(crate) struct File<'a> {
    /// Within the game.
    pub path: String,
    pub label: String,
    pub text: Cow<'a, str>,
}

impl File<'_> {
    pub fn parse<'a>(&'a self, source: &'a Source, report: &'a Report) -> Document<'a> {
        let origins = source.line_origins(&self.path);
        let mut document = Document::parse_from(self.label.clone(), &self.text, origins, report);
        document.is_inherited = source.file(&self.path).is_none();
        document
    }
}

/// The nearest come first. Scenarios are left out.
pub(crate) fn files(source: &Source) -> Vec<File<'_>> {
    let own = source.files().map(|(path, text)| File {
        path: path.to_owned(),
        label: source.label(path),
        text: text.into(),
    });
    let mut files: Vec<File> = own.collect();
    let mut inherit = |path: &str, label: String, text: &str| {
        if files.iter().all(|known| known.path != path) {
            files.push(File { path: path.to_owned(), label, text: text.to_owned().into() });
        }
    };
    for (path, text) in source.inherited.iter().flat_map(|it| &**it) {
        inherit(path, label(path), text);
    }
    let mut has_level = source.file(Source::LEVEL).is_some();
    for (game, is_embedded) in ancestors(source) {
        let loses_its_level = has_level && game.file(Source::LEVEL).is_some();
        for (path, text) in game.files() {
            match path {
                Source::PROPS if loses_its_level => {}
                // The table names things that this game may have done away with.
                Source::IMPORT if is_embedded => {}
                _ if is_embedded => inherit(path, label(path), text),
                _ => inherit(path, game.label(path), text),
            }
        }
        has_level |= game.file(Source::LEVEL).is_some();
    }
    for path in ALWAYS_INHERITED {
        inherit(path, label(path), Source::built_in(path));
    }
    files.retain(|file| !file.path.starts_with(Source::SCENARIOS));
    files
}

/// What `source` extends, what that extends, and so on, each with whether it is embedded.
fn ancestors(source: &Source) -> impl Iterator<Item = (Cow<'_, Source>, bool)> {
    let embedded = |heir: &Source| Source::embedded(&heir.extends()?);
    let first = source.libraries().last().unwrap_or(source);
    let embedded = successors(embedded(first).filter(|_| source.inherited.is_none()), embedded);
    let libraries = source.libraries().iter().map(|it| (Cow::Borrowed(it), false));
    libraries.chain(embedded.map(|it| (Cow::Owned(it), true)))
}

/// Reports the faults in a chain of `extends`. A recorded game has all that it inherited.
pub(super) fn check(extends: Value, source: &Source) {
    if source.inherited.is_some() {
        return;
    }
    if extends.text().is_some_and(|name| source.extends().as_deref() != Some(name)) {
        extends.warn_unused(format_args!("only that of {} counts", Source::MANIFEST));
    } else if source.libraries().is_empty() {
        check_last(extends, source);
    }
}

/// The same for the manifests of its libraries, of which nothing else is read.
pub(super) fn check_libraries(source: &Source, report: &Report) {
    for (place, library) in source.libraries().iter().enumerate() {
        let Some(text) = library.file(Source::MANIFEST) else { continue };
        let manifest = Document::parse(library.label(Source::MANIFEST), text, report);
        let fields = manifest.open(FileKind::Game);
        let extends = fields.get("extends");
        if extends.text().is_some() && place + 1 == source.libraries().len() {
            check_last(extends, library);
        }
        fields.abandon();
    }
}

/// No folder was found for it, so it must name an embedded game.
fn check_last(extends: Value, heir: &Source) {
    let message = match extends.text() {
        Some("") => "`extends` is empty".to_owned(),
        Some(name) if Source::embedded_names().all(|known| known != name) => {
            format!("{name:?} is no embedded game, and there is no folder {}", heir.label(name))
        }
        _ => return,
    };
    let hint = extends.text().and_then(|name| suggest(name, Source::embedded_names()));
    extends.error_with_hint(message, hint);
}

impl Source {
    pub(crate) fn inherited_files(&self) -> Inherited {
        let inherited = files(self).into_iter().filter(|file| self.file(&file.path).is_none());
        inherited.map(|file| (file.path, file.text.into_owned())).collect()
    }

    /// The same game on another level, with the props that it has on its own.
    pub(crate) fn moved_to(self, level: String) -> Self {
        let (inherited, path) = (self.inherited_files(), self.level_path());
        let source = self.with_file(&path, level);
        match inherited.iter().find(|(path, _)| path == Self::PROPS) {
            Some((path, props)) => source.with_file(path, props),
            None => source,
        }
    }
}
