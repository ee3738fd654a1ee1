//! Trial files that lead the loader to ask for every key.
//!
//! Some keys are asked for only beside another, as `burst` is beside `trigger = "burst"`. So each
//! trial is the file in which a key was first asked for, with one value of that key added.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use toml::{Table, Value};

use crate::data::shapes::{Read, Shape, Shapes, Step};

/// Begins every name that a trial makes up, so it must begin no key or word of the format.
pub(super) const MADE_UP: &str = "zzz";
/// These end the search even if the format comes to nest without end.
const MAX_DEPTH: usize = 16;
const MAX_TRIALS: usize = 100_000;

struct Trial {
    file: Value,
    /// Where it differs from the file that it was made from.
    path: Vec<Step>,
}

pub(super) struct Trials {
    root: usize,
    waiting: VecDeque<Trial>,
    /// The last batch: each with its file's number, and whether it was the first of its section.
    running: Vec<(usize, bool, Trial)>,
    files: BTreeMap<usize, Value>,
    /// Each a shape, the key if the author chooses it, and a value.
    made: BTreeSet<(usize, String, String)>,
}

impl Trials {
    pub fn new(root: usize) -> Self {
        let file = Value::Table(Table::from_iter([("version".to_owned(), 1.into())]));
        let waiting = [Trial { file, path: Vec::new() }].into();
        Self { root, waiting, running: Vec::new(), files: BTreeMap::new(), made: BTreeSet::new() }
    }

    /// The next files to load, each a path and its text; none when nothing is left to learn.
    /// `name` gives a file's name in messages, and its path.
    pub fn next(
        &mut self,
        shapes: &mut Shapes,
        most: usize,
        name: impl Fn(usize) -> (String, String),
    ) -> Vec<(String, String)> {
        // A section that is given once, or that has a limit, is not read from every file.
        for (file, was_first, trial) in self.running.drain(..) {
            if !was_first && shapes.depths[file] < trial.path.len().min(2) {
                self.waiting.push_back(trial);
            }
        }
        self.plan(shapes);
        shapes.stop_watching();
        let (mut sections, mut files) = (BTreeSet::new(), Vec::new());
        for (number, trial) in self.waiting.drain(..most.min(self.waiting.len())).enumerate() {
            let (label, path) = name(number);
            let file = shapes.watch(label, self.root);
            files.push((path, text(&trial.file, number)));
            self.files.insert(file, trial.file.clone());
            self.running.push((file, sections.insert(trial.path.first().cloned()), trial));
        }
        files
    }

    fn plan(&mut self, shapes: &Shapes) {
        for (id, shape) in shapes.all.iter().enumerate() {
            let Some(found_in) = self.files.get(&shape.found_in) else { continue };
            if !(1..=MAX_DEPTH).contains(&shape.path.len()) || self.made.len() > MAX_TRIALS {
                continue;
            }
            let key = shape.key_nouns.values().flatten().next().map_or(MADE_UP, String::as_str);
            for sample in samples(shape) {
                if self.made.insert((id, key.to_owned(), format!("{sample:?}"))) {
                    let mut file = found_in.clone();
                    if let Some(place) = reach(&mut file, &shape.path, key) {
                        *place = sample;
                        self.waiting.push_back(Trial { file, path: shape.path.clone() });
                    }
                }
            }
        }
    }
}

/// A value of each form that the loader has shown an interest in.
fn samples(shape: &Shape) -> Vec<Value> {
    let word = shape.nouns.values().flatten().next().map_or(MADE_UP, String::as_str);
    let mut samples: Vec<Value> = Vec::new();
    for read in &shape.reads {
        match read {
            Read::Flag | Read::MayBeFlag => samples.extend([true.into(), false.into()]),
            Read::Number | Read::Seconds | Read::Degrees | Read::Integer => samples.push(1.into()),
            Read::Point => samples.push(vec![1, 1, 1].into()),
            Read::Text | Read::OneOrMany => samples.push(word.into()),
            Read::Choice => {
                let fixed = shape.options.iter().flatten().filter(|it| !it.starts_with(MADE_UP));
                samples.extend(fixed.map(|option| option.as_str().into()));
            }
            Read::List | Read::MayBeList => samples.push(Value::Array(Vec::new())),
            Read::Entries | Read::Fields | Read::MayBeTable => samples.push(Table::new().into()),
        }
    }
    if shape.reads.is_empty() {
        samples.push(word.into());
    }
    samples
}

/// The value at `path`, made if need be. If that is an entry, `key` becomes its key.
fn reach<'v>(value: &'v mut Value, path: &[Step], key: &str) -> Option<&'v mut Value> {
    let Some((step, rest)) = path.split_first() else { return Some(value) };
    let inner = if *step == Step::Item {
        if value.as_array().is_none_or(Vec::is_empty) {
            *value = vec![0].into();
        }
        value.get_mut(0)?
    } else {
        if !value.is_table() {
            *value = Table::new().into();
        }
        let table = value.as_table_mut()?;
        let name = match step {
            Step::Key(fixed) => fixed.clone(),
            _ if rest.is_empty() => {
                table.remove(MADE_UP);
                key.to_owned()
            }
            _ => table.keys().next_back().map_or(MADE_UP.to_owned(), String::clone),
        };
        table.entry(name).or_insert(0.into())
    };
    reach(inner, rest, key)
}

/// The files of a batch must not define the same name.
fn text(file: &Value, number: usize) -> String {
    let mut file = file.as_table().cloned().unwrap_or_default();
    for section in file.iter_mut().filter_map(|(_, section)| section.as_table_mut()) {
        if let Some(definition) = section.remove(MADE_UP) {
            section.insert(format!("{MADE_UP}{number}"), definition);
        }
    }
    file.to_string()
}
