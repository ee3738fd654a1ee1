//! Definitions by id and by name.

use std::{collections::BTreeMap, marker::PhantomData, ops::Index};

use gavel_protocol::{Blocker, BlockerKind, DefId, Text};
use serde::{Deserialize, Serialize};

/// The definitions of one kind. Indexing panics on an id that is not this game's; use
/// [`Table::get`] for an id that came from a client.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table<I, D = ()> {
    noun: String,
    entries: Vec<(String, D)>,
    /// By id, as JSON.
    meta: BTreeMap<u16, String>,
    #[serde(skip)]
    id: PhantomData<I>,
}

impl<I: DefId, D> Table<I, D> {
    pub(crate) fn new(noun: &str) -> Self {
        Self { noun: noun.to_owned(), entries: Vec::new(), meta: BTreeMap::new(), id: PhantomData }
    }

    pub(crate) fn push(&mut self, name: &str, def: D) -> I {
        self.entries.push((name.to_owned(), def));
        I::from_index(self.entries.len() - 1)
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.entries.extend(other.entries);
    }

    /// The definition's `meta` table, as JSON. Gavel only hands it to clients.
    pub fn meta(&self, id: I) -> Option<&str> {
        self.meta.get(&(id.index() as u16)).map(String::as_str)
    }

    /// `read` gives the JSON for a name.
    pub(crate) fn set_meta(&mut self, mut read: impl FnMut(&str) -> Option<String>) {
        let all = (0..).zip(self.names()).filter_map(|(index, name)| Some((index, read(name)?)));
        self.meta = all.collect();
    }

    /// As [`Table::get`], with the reason to refuse an id that is not this game's.
    pub(crate) fn find(&self, id: I) -> Result<&D, Blocker> {
        let unknown =
            || Blocker::new(BlockerKind::Unknown, format!("{} {}", self.noun, id.index()));
        self.get(id).ok_or_else(unknown)
    }

    /// The same names and ids with other definitions.
    pub(crate) fn map<T>(&self, mut build: impl FnMut(I, &D) -> T) -> Table<I, T> {
        let entries = self.iter().map(|(id, def)| (self.name(id).to_owned(), build(id, def)));
        Table {
            noun: self.noun.clone(),
            entries: entries.collect(),
            meta: self.meta.clone(),
            id: PhantomData,
        }
    }

    /// What one entry is called in a message, such as "ability".
    pub(crate) fn noun(&self) -> &str {
        &self.noun
    }

    /// Of the definition with this name.
    pub fn id(&self, name: &str) -> Option<I> {
        self.names().position(|known| known == name).map(I::from_index)
    }

    /// `"?"` for an id that is not this game's.
    pub fn name(&self, id: I) -> &str {
        self.entries.get(id.index()).map_or("?", |(name, _)| name)
    }

    pub fn get(&self, id: I) -> Option<&D> {
        self.entries.get(id.index()).map(|(_, def)| def)
    }

    /// In order of id.
    pub fn iter(&self) -> impl Iterator<Item = (I, &D)> + Clone {
        self.entries.iter().enumerate().map(|(index, (_, def))| (I::from_index(index), def))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(name, _)| name.as_str())
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl<I: DefId, D> Default for Table<I, D> {
    fn default() -> Self {
        Self::new("")
    }
}

impl<I: DefId, D> Index<I> for Table<I, D> {
    type Output = D;

    fn index(&self, id: I) -> &D {
        &self.entries[id.index()].1
    }
}

/// A table of any kind of definition, read by index.
pub trait AnyTable {
    fn noun(&self) -> &str;
    fn name_at(&self, index: usize) -> Option<&str>;
    fn meta_at(&self, index: usize) -> Option<&str>;
    /// See [`Table::label`].
    fn label_at(&self, index: usize) -> Text;

    fn all_names(&self) -> Vec<&str> {
        (0..).map_while(|index| self.name_at(index)).collect()
    }
}

impl<I: DefId, D> AnyTable for Table<I, D> {
    fn noun(&self) -> &str {
        &self.noun
    }

    fn name_at(&self, index: usize) -> Option<&str> {
        self.entries.get(index).map(|(name, _)| name.as_str())
    }

    fn meta_at(&self, index: usize) -> Option<&str> {
        self.meta(I::from_index(index))
    }

    fn label_at(&self, index: usize) -> Text {
        self.label(I::from_index(index))
    }
}
