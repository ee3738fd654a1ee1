//! Where a game's files come from: a folder, or the binary itself.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use include_dir::{Dir, include_dir};
use toml::de::DeTable;
use walkdir::WalkDir;

use super::{Generated, NotText, Origin, decode_text};

static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../config");

const MAX_FILES: usize = 2000;
const MAX_TOTAL_BYTES: u64 = 16 << 20;

/// The text of a game's TOML files and scripts, by their paths within the game.
#[derive(Clone, Debug)]
pub struct Source {
    /// Put before a path when a message names the file.
    root: PathBuf,
    files: BTreeMap<String, String>,
    /// Files that came from elsewhere, by the path that they replace.
    origins: BTreeMap<String, PathBuf>,
    /// Where each line of a generated file came from, by its path.
    lines: BTreeMap<String, Arc<[Origin]>>,
    table: String,
    /// The mode that is played, if it is not the game's first.
    mode: Option<String>,
    /// The name of the file that its `level.toml` was put in from. That is played whatever level a
    /// mode names.
    map: Option<String>,
    /// The folder that it extends, the folder that that extends, and so on.
    libraries: Arc<[Source]>,
    /// What it inherited when it was recorded. If none, it inherits from this release's games.
    pub(crate) inherited: Option<Inherited>,
}

/// Paths and texts, in the order of loading, which decides ids.
pub(crate) type Inherited = Arc<[(String, String)]>;

/// A game's files could not be read.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("{name:?} is neither a folder nor an embedded game ({})", Source::embedded_names().collect::<Vec<_>>().join(", "))]
    NotFound { name: String },
    #[error("{} is not a game: it has no game.toml", .0.display())]
    NotAGame(PathBuf),
    #[error("these extend each other in a circle: {0}")]
    Circle(String),
    #[error("the game extends {}, which has no .toml file", .0.display())]
    EmptyLibrary(PathBuf),
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{} is not UTF-8 text: {cause}", path.display())]
    NotText { path: PathBuf, cause: NotText },
    #[error("{} takes the game past its limit of {MAX_FILES} files and {} MiB", .0.display(), MAX_TOTAL_BYTES >> 20)]
    TooLarge(PathBuf),
    #[error("{} is over the limit of {mib} MiB for a file of minds", path.display())]
    MindTooLarge { path: PathBuf, mib: u64 },
}

impl Source {
    /// The embedded game that is served when none is named.
    pub const DEFAULT_GAME: &str = "arena";
    /// The gating table that a game's own rules make.
    pub const DEFAULT_TABLE: &str = "default";
    pub(crate) const MANIFEST: &str = "game.toml";
    pub(crate) const LEVEL: &str = "level.toml";
    /// Where the levels of its modes are usually kept.
    pub(crate) const LEVELS: &str = "levels/";
    /// Its props stand in the level, so it is left behind when that is replaced.
    pub(crate) const PROPS: &str = "props.toml";
    /// Read only by an importer, so only that inherits it.
    pub(crate) const IMPORT: &str = "import.toml";
    /// The files under this folder are tests of the game, and no part of it.
    pub(crate) const SCENARIOS: &str = "scenarios/";

    /// The game in the folder `name`, or failing that the embedded game of that name.
    pub fn find(name: &str) -> Result<Self, SourceError> {
        let folder = Path::new(name);
        match Self::embedded(name) {
            Some(embedded) if !folder.join(Self::MANIFEST).exists() => Ok(embedded),
            _ if folder.is_dir() => Self::folder(folder),
            _ => Err(SourceError::NotFound { name: name.to_owned() }),
        }
    }

    pub fn embedded_names() -> impl Iterator<Item = &'static str> {
        EMBEDDED.dirs().filter_map(|game| game.path().to_str())
    }

    /// One of the games within the binary.
    pub fn embedded(name: &str) -> Option<Self> {
        let game = EMBEDDED.dirs().find(|game| game.path() == Path::new(name))?;
        let mut source = Self::empty(game.path());
        let mut folders = vec![game];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files().filter(|file| is_game_file(file.path())) {
                let path = source.relative(file.path());
                source.files.insert(path, file.contents_utf8()?.to_owned());
            }
        }
        Some(source)
    }

    /// Every `.toml` and `.luau` file under `folder`, hidden ones aside, and those of the folders that it extends.
    pub fn folder(folder: &Path) -> Result<Self, SourceError> {
        if !folder.join(Self::MANIFEST).is_file() {
            return Err(SourceError::NotAGame(folder.to_owned()));
        }
        let (mut chain, real_paths) = Self::chain(folder)?;
        let mut budget = (MAX_FILES, MAX_TOTAL_BYTES);
        for source in &mut chain {
            source.read_files(&real_paths, &mut budget)?;
            if source.files.is_empty() {
                return Err(SourceError::EmptyLibrary(source.root.clone()));
            }
        }
        Ok(Self { libraries: chain.split_off(1).into(), ..chain.remove(0) })
    }

    /// `folder` and those that it extends, with only their manifests read, and their real paths.
    /// One that is missing ends the chain, and is reported as the game loads.
    fn chain(folder: &Path) -> Result<(Vec<Self>, Vec<PathBuf>), SourceError> {
        let (mut chain, mut real_paths) = (Vec::<Self>::new(), Vec::new());
        let mut next = Some(folder.to_owned());
        while let Some(folder) = next {
            let (mut source, manifest) = (Self::empty(&folder), folder.join(Self::MANIFEST));
            let real = real_path(&folder);
            if let Some(first) = real_paths.iter().position(|known| *known == real) {
                let circle = real_paths[first..].iter().chain([&real]);
                let circle: Vec<String> = circle.map(|it| it.display().to_string()).collect();
                return Err(SourceError::Circle(circle.join(" -> ")));
            }
            if manifest.is_file() {
                source = source.with_file(Self::MANIFEST, read_text(&manifest, MAX_TOTAL_BYTES)?);
            }
            let name = source
                .extends()
                .filter(|name| !name.is_empty() && Self::embedded_names().all(|it| it != name));
            // A game that was written on Windows is served on Linux.
            next = name.map(|name| folder.join(name.replace('\\', "/"))).filter(|it| it.is_dir());
            chain.push(source);
            real_paths.push(real);
        }
        Ok((chain, real_paths))
    }

    /// Leaves out the folders of `chain` that lie within its own.
    fn read_files(
        &mut self,
        chain: &[PathBuf],
        (files, bytes): &mut (usize, u64),
    ) -> Result<(), SourceError> {
        let is_own = |entry: &walkdir::DirEntry| {
            let is_another =
                || entry.file_type().is_dir() && chain.contains(&real_path(entry.path()));
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0 || !(is_hidden || is_another())
        };
        for entry in WalkDir::new(&self.root).sort_by_file_name().into_iter().filter_entry(is_own) {
            let entry = entry.map_err(|error| SourceError::Unreadable {
                path: error.path().unwrap_or(&self.root).to_owned(),
                cause: error.into(),
            })?;
            let path = entry.path();
            if is_game_file(path) && path.is_file() {
                *files = files.checked_sub(1).ok_or_else(|| SourceError::TooLarge(path.into()))?;
                let text = read_text(path, *bytes)?;
                *bytes -= text.len() as u64;
                self.files.insert(self.relative(path), text);
            }
        }
        Ok(())
    }

    /// The folders that it extends, the nearest first.
    pub fn libraries(&self) -> &[Self] {
        &self.libraries
    }

    /// The `extends` of its manifest.
    pub(crate) fn extends(&self) -> Option<String> {
        let (manifest, _) = DeTable::parse_recoverable(self.file(Self::MANIFEST)?);
        Some(manifest.get_ref().get("extends")?.get_ref().as_str()?.to_owned())
    }

    /// Adds a file, or replaces the one at `path`.
    #[must_use]
    pub fn with_file(mut self, path: &str, text: impl Into<String>) -> Self {
        self.lines.remove(path);
        self.files.insert(path.to_owned(), text.into());
        self
    }

    /// Plays the game on the level in `file` instead of its own.
    pub fn with_level(mut self, file: &Path) -> Result<Self, SourceError> {
        self.files.remove(Self::PROPS);
        self.map = Some(file_stem(file));
        self.origins.insert(Self::LEVEL.to_owned(), file.to_owned());
        Ok(self.with_file(Self::LEVEL, read_text(file, MAX_TOTAL_BYTES)?))
    }

    /// The same, for a level and its props that were made from `file`.
    #[must_use]
    pub fn with_imported(mut self, file: &Path, level: Generated, props: Generated) -> Self {
        for (path, generated) in [(Self::LEVEL, level), (Self::PROPS, props)] {
            self.origins.insert(path.to_owned(), file.to_owned());
            self.lines.insert(path.to_owned(), generated.origins.into());
            self.files.insert(path.to_owned(), generated.text);
        }
        self.with_map(Some(file_stem(file)))
    }

    pub(crate) fn with_map(self, map: Option<String>) -> Self {
        Self { map, ..self }
    }

    pub(crate) fn map(&self) -> Option<&str> {
        self.map.as_deref()
    }

    /// Plays the game in its mode of this name. Loading fails if it has none.
    #[must_use]
    pub fn with_mode(self, name: &str) -> Self {
        Self { mode: Some(name.to_owned()), ..self }
    }

    /// The mode that has been asked for, if any.
    pub fn mode(&self) -> Option<&str> {
        self.mode.as_deref()
    }

    /// Whether the file at this path is a script. One of type definitions is only for editors.
    pub fn is_script(path: &str) -> bool {
        path.ends_with(".luau") && !path.ends_with(".d.luau")
    }

    /// A path as a game's data gives it. A game that was written on Windows is served on Linux.
    pub(crate) fn normal_path(path: &str) -> String {
        path.replace('\\', "/").trim_start_matches("./").to_owned()
    }

    /// Plays the game by its gating table of this name. Loading fails if it has none.
    #[must_use]
    pub fn with_table(self, name: &str) -> Self {
        Self { table: name.to_owned(), ..self }
    }

    /// The name of the gating table that is played by.
    pub fn table(&self) -> &str {
        &self.table
    }

    /// The text of one file, by its path within the game.
    pub fn file(&self, path: &str) -> Option<&str> {
        self.files.get(path).map(String::as_str)
    }

    /// Each file's path within the game, with `/` between folders, and its text.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    /// How a message names the file at `path`.
    pub(crate) fn label(&self, path: &str) -> String {
        let shown = self.origins.get(path).cloned().unwrap_or_else(|| self.root.join(path));
        shown.display().to_string().replace(char::is_control, "?")
    }

    /// None, unless the file at `path` was generated.
    pub(crate) fn line_origins(&self, path: &str) -> Option<&[Origin]> {
        self.lines.get(path).map(|lines| &**lines)
    }

    /// A file of the default game.
    pub(crate) fn built_in(path: &str) -> &'static str {
        let file = EMBEDDED.get_file(Path::new(Self::DEFAULT_GAME).join(path));
        file.and_then(|file| file.contents_utf8()).unwrap_or_default()
    }

    pub(crate) fn recorded(files: BTreeMap<String, String>, inherited: Inherited) -> Self {
        Self { files, inherited: Some(inherited), ..Self::empty(Path::new("")) }
    }

    pub(crate) fn empty(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            files: BTreeMap::new(),
            origins: BTreeMap::new(),
            lines: BTreeMap::new(),
            table: Self::DEFAULT_TABLE.to_owned(),
            mode: None,
            map: None,
            libraries: Arc::default(),
            inherited: None,
        }
    }

    fn relative(&self, path: &Path) -> String {
        let inner = path.strip_prefix(&self.root).unwrap_or(path);
        inner.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }
}

pub(crate) fn file_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn is_game_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        || Source::is_script(&path.to_string_lossy())
}

pub(crate) fn read_text(path: &Path, most_bytes: u64) -> Result<String, SourceError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most_bytes + 1).read_to_end(&mut bytes))
        .map_err(|cause| SourceError::Unreadable { path: path.to_owned(), cause })?;
    if bytes.len() as u64 > most_bytes {
        return Err(SourceError::TooLarge(path.to_owned()));
    }
    decode_text(bytes).map_err(|cause| SourceError::NotText { path: path.to_owned(), cause })
}
