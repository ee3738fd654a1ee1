//! A record of what the loader asks of files, from which the schemas are made.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// From a table or a list to what it holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    Key(String),
    /// Any key that the author chooses.
    Entry,
    Item,
}

/// A way in which a value was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Read {
    Flag,
    Number,
    Seconds,
    Degrees,
    Integer,
    Point,
    Text,
    Choice,
    List,
    OneOrMany,
    Entries,
    Fields,
    /// The loader asked whether it is one, so it may be.
    MayBeTable,
    MayBeList,
    MayBeFlag,
}

/// All that was asked of the values at one path.
#[derive(Debug, Default)]
pub(crate) struct Shape {
    pub path: Vec<Step>,
    pub children: BTreeMap<Step, usize>,
    pub reads: BTreeSet<Read>,
    /// Each list of words that it was to be one of.
    pub options: BTreeSet<Vec<String>>,
    /// The kinds of definition that it names, each with the name of one.
    pub nouns: BTreeMap<String, Option<String>>,
    /// The same for its key.
    pub key_nouns: BTreeMap<String, Option<String>>,
    /// The watched file in which it was first asked for.
    pub found_in: usize,
}

/// A shape, as it is met in one watched file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    shape: usize,
    file: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Shapes {
    pub all: Vec<Shape>,
    /// The names of each kind of definition.
    pub names: BTreeMap<String, BTreeSet<String>>,
    /// For each file ever watched, the length of the longest path that was read in it.
    pub depths: Vec<usize>,
    /// The top of each file now watched, by its name in messages.
    watched: BTreeMap<String, Spot>,
}

/// Shared by a [`Source`](super::Source) and its copies.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recorder(Arc<Mutex<Shapes>>);

impl Recorder {
    pub fn lock(&self) -> MutexGuard<'_, Shapes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shapes {
    /// A shape for the top of a kind of file.
    pub fn add_root(&mut self) -> usize {
        self.all.push(Shape::default());
        self.all.len() - 1
    }

    /// Records the reads of the file `label` under `root`. Gives the file's number.
    pub fn watch(&mut self, label: String, root: usize) -> usize {
        let file = self.depths.len();
        self.depths.push(0);
        self.watched.insert(label, Spot { shape: root, file });
        file
    }

    pub fn stop_watching(&mut self) {
        self.watched.clear();
    }

    pub(super) fn top_of(&self, label: &str) -> Option<Spot> {
        self.watched.get(label).copied()
    }

    pub(super) fn read(&mut self, spot: Spot, read: Read) -> &mut Shape {
        let shape = &mut self.all[spot.shape];
        self.depths[spot.file] = self.depths[spot.file].max(shape.path.len());
        shape.reads.insert(read);
        shape
    }

    pub(super) fn step(&mut self, spot: Spot, step: Step) -> Spot {
        let (next, parent) = (self.all.len(), &mut self.all[spot.shape]);
        if let Some(&shape) = parent.children.get(&step) {
            return Spot { shape, ..spot };
        }
        parent.children.insert(step.clone(), next);
        let path = parent.path.iter().cloned().chain([step]).collect();
        self.all.push(Shape { path, found_in: spot.file, ..Shape::default() });
        Spot { shape: next, ..spot }
    }

    /// Makes two keys of a table share one shape.
    pub(super) fn equate(&mut self, table: Spot, key: &str, model: &str) {
        let model = self.step(table, Step::Key(model.to_owned())).shape;
        self.all[table.shape].children.insert(Step::Key(key.to_owned()), model);
    }

    /// An entry is a fixed key after all if the loader has ever asked for it by name.
    pub(super) fn entry(&mut self, spot: Spot, key: &str) -> Spot {
        let fixed = Step::Key(key.to_owned());
        let is_fixed = self.all[spot.shape].children.contains_key(&fixed);
        self.step(spot, if is_fixed { fixed } else { Step::Entry })
    }

    /// The loader turned down this entry's key, and would have taken any of `keys`.
    pub(super) fn offer_keys(&mut self, table: Spot, keys: &[&str]) {
        for key in keys {
            self.step(table, Step::Key((*key).to_owned()));
        }
    }

    /// The value at `spot`, or else its key, must be one of `names`.
    pub(super) fn name<'n>(
        &mut self,
        spot: Spot,
        is_key: bool,
        noun: &str,
        names: impl Iterator<Item = &'n str>,
    ) {
        let mut names = names.peekable();
        let shape = &mut self.all[spot.shape];
        let nouns = if is_key { &mut shape.key_nouns } else { &mut shape.nouns };
        nouns.entry(noun.to_owned()).or_insert_with(|| names.peek().map(|&name| name.to_owned()));
        let known = self.names.entry(noun.to_owned()).or_default();
        for name in names {
            if !known.contains(name) {
                known.insert(name.to_owned());
            }
        }
    }
}
