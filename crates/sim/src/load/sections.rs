//! The top-level sections of a game's files, taken together: any section may be in any file.

use std::fmt::Display;

use gavel_protocol::DefId;

use crate::{
    data::{Document, Fields, Value},
    defs::Table,
    schema::FileKind,
};

/// Names, each with the table that defines it.
pub(crate) type Declared<'a, I> = Table<I, Value<'a>>;

impl<'a, I: DefId> Declared<'a, I> {
    /// What `build` makes of each one's table.
    pub(crate) fn read<T>(&self, mut build: impl FnMut(I, &Fields<'a>) -> T) -> Table<I, T> {
        self.map(|id, it| build(id, &it.fields()))
    }
}

/// Dropping this reports the sections that nobody asked for.
pub(crate) struct Sections<'a> {
    /// `game.toml` is the first.
    files: Vec<Fields<'a>>,
    paths: Vec<&'a str>,
    /// The name of the mode that is played.
    mode: String,
}

impl<'a> Sections<'a> {
    pub fn open(documents: &'a [Document<'a>], manifest: &str) -> Self {
        let mut documents: Vec<&Document> = documents.iter().collect();
        documents.sort_by_key(|document| document.path() != manifest);
        Self {
            files: documents.iter().map(|document| document.open(FileKind::Game)).collect(),
            paths: documents.iter().map(|document| document.path()).collect(),
            mode: String::new(),
        }
    }

    #[must_use]
    pub fn playing(self, mode: &str) -> Self {
        Self { mode: mode.to_owned(), ..self }
    }

    /// The table of the mode that is played. The others are not read.
    pub fn mode(&self) -> Value<'a> {
        let named = self.entries("modes").into_iter().find(|it| it.key() == self.mode);
        let single = self.single("mode", named.is_none());
        named.unwrap_or(single)
    }

    /// The place to report what the game as a whole lacks.
    pub fn manifest(&self) -> Value<'a> {
        self.files[0].value()
    }

    /// The top of the file at `path`, or of the manifest if there is none.
    pub fn top_of(&self, path: &str) -> Value<'a> {
        self.files[self.paths.iter().position(|known| *known == path).unwrap_or(0)].value()
    }

    /// The section from each file that has it.
    pub fn all(&self, key: &'static str) -> Vec<Value<'a>> {
        self.files.iter().map(|file| file.get(key)).filter(|value| value.is_present()).collect()
    }

    /// A section that only one file may have.
    pub fn single(&self, key: &'static str, required: bool) -> Value<'a> {
        let all = self.all(key);
        for repeat in all.iter().skip(1) {
            repeat.error(format_args!("{key:?} is already given at {}", all[0].place()));
        }
        if required && all.is_empty() {
            let example = match key {
                "mode" => "a `[mode]` with `kind = \"deathmatch\"`".to_owned(),
                _ => format!("`{key} = \"...\"` above the first [header]"),
            };
            self.manifest().error(format_args!("the game has no {key:?}: add {example}"));
        }
        all.first().copied().unwrap_or(self.files[0].get(key))
    }

    /// The same, for a table that may be left out.
    pub fn fields(&self, key: &'static str) -> Fields<'a> {
        self.single(key, false).fields()
    }

    /// The items of the list from each file that has it.
    pub fn items(&self, key: &'static str) -> impl Iterator<Item = Value<'a>> + use<'a> {
        self.all(key).into_iter().flat_map(Value::list)
    }

    /// A key of each file that is read and checked elsewhere, if at all.
    pub fn peek(&self, key: &'static str) -> impl Iterator<Item = Value<'a>> {
        self.files.iter().map(move |file| file.value().peek(key))
    }

    /// The `[key.NAME]` tables of every file.
    pub fn entries(&self, key: &'static str) -> Vec<Value<'a>> {
        self.all(key).into_iter().flat_map(Value::entries).collect()
    }

    /// Interns their names.
    pub fn declare<I: DefId>(&self, key: &'static str, noun: &str, most: usize) -> Declared<'a, I> {
        declare(
            self.entries(key),
            noun,
            most,
            format_args!("a game may have at most {most} of {key:?}"),
        )
    }
}

/// `too_many` is reported at the first of `entries` past the `most`.
pub(crate) fn declare<'a, I: DefId>(
    entries: impl IntoIterator<Item = Value<'a>>,
    noun: &str,
    most: usize,
    too_many: impl Display,
) -> Declared<'a, I> {
    let mut entries = entries.into_iter();
    let mut table: Declared<I> = Table::new(noun);
    for entry in entries.by_ref().take(most) {
        let name = entry.key();
        entry.check_name(name);
        match table.id(name).map(|first| table[first]) {
            Some(first) => {
                let fix = match first.is_inherited() || entry.is_inherited() {
                    true => "; to change what is inherited, copy its whole file into the game",
                    false => "",
                };
                let place = first.place();
                entry.error(format_args!("{noun} {name:?} is already defined at {place}{fix}"));
            }
            None => drop(table.push(name, entry)),
        }
    }
    entries.next().inspect(|extra| extra.error(too_many));
    table
}

/// The entries of tables that inherit from each other, given the nearest first. They come in the
/// order of the eldest, each as all that define it, nearest first.
pub(crate) fn merged<'a>(
    tables: &[Value<'a>],
    most: usize,
    too_many: impl Display,
) -> Vec<Vec<Value<'a>>> {
    let mut entries: Vec<Vec<Value>> = Vec::new();
    for entry in tables.iter().rev().flat_map(|table| table.entries()) {
        entry.check_name(entry.key());
        match entries.iter().position(|it| it[0].key() == entry.key()) {
            Some(known) => entries[known].insert(0, entry),
            None if entries.len() < most => entries.push(vec![entry]),
            None => entry.error(&too_many),
        }
    }
    entries
}
