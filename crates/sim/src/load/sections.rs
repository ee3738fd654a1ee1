//! The top-level sections of a game's files, taken together: any section may be in any file.

use gavel_protocol::DefId;

use crate::{
    data::{Document, Fields, Value},
    defs::Table,
    schema::FileKind,
};

/// Names, each with the table that defines it.
pub(crate) type Declared<'a, I> = Table<I, Value<'a>>;

/// Dropping this reports the sections that nobody asked for.
pub(crate) struct Sections<'a> {
    /// `game.toml` is the first.
    files: Vec<Fields<'a>>,
    paths: Vec<&'a str>,
}

impl<'a> Sections<'a> {
    pub fn open(documents: &'a [Document<'a>], manifest: &str) -> Self {
        let mut documents: Vec<&Document> = documents.iter().collect();
        documents.sort_by_key(|document| document.path() != manifest);
        Self {
            files: documents.iter().map(|document| document.open(FileKind::Game)).collect(),
            paths: documents.iter().map(|document| document.path()).collect(),
        }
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
        match all.first() {
            Some(&first) => first,
            None => self.files[0].get(key),
        }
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
        declare(self.entries(key), key, noun, most)
    }
}

pub(super) fn declare<'a, I: DefId>(
    entries: Vec<Value<'a>>,
    key: &str,
    noun: &str,
    most: usize,
) -> Declared<'a, I> {
    if let Some(extra) = entries.get(most) {
        extra.error(format_args!("a game may have at most {most} of {key:?}"));
    }
    let mut table: Declared<I> = Table::new(noun);
    for entry in entries.into_iter().take(most) {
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
    table
}
