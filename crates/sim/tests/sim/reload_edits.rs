//! Random edits to any game's files. They know no section by name, so they reach new ones too.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::TickRate;
use gavel_sim::{Game, Reload, Source};
use rand::{
    Rng,
    seq::{IndexedRandom, IteratorRandom, SliceRandom},
};
use rand_pcg::Pcg32;
use toml::{Table, Value};

/// A game's files by path, parsed.
#[derive(Clone)]
pub struct Draft(BTreeMap<String, Value>);

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    Remove,
    Rename,
    Reorder,
    Shrink,
    Build,
}

impl Draft {
    pub fn of(source: &Source) -> Self {
        let files = source.files().filter(|(path, _)| !path.starts_with("scenarios/"));
        let parse = |text: &str| Value::Table(text.parse::<Table>().unwrap());
        Self(files.map(|(path, text)| (path.to_owned(), parse(text))).collect())
    }

    pub fn load(&self) -> Option<(Reload, Arc<Game>)> {
        let source = self.0.iter().fold(Source::embedded("swarm").unwrap(), |all, (path, file)| {
            all.with_file(path, toml::to_string(file).unwrap())
        });
        let game = Game::load(&source, TickRate::DEFAULT).game?;
        Some((Reload::new(&source, Arc::clone(&game)), game))
    }

    /// The result may not load.
    pub fn edited(&self, edit: Edit, rng: &mut Pcg32) -> Self {
        let mut draft = self.clone();
        let name = self.names().choose(rng).unwrap().clone();
        let new_name = format!("{name}_{}", rng.random::<u16>());
        for (path, file) in &mut draft.0 {
            match edit {
                Edit::Remove => remove(file, &name),
                Edit::Rename => rename(file, &name, &new_name),
                Edit::Reorder => reorder(file, rng),
                Edit::Shrink => shrink(file, &name, false, rng),
                Edit::Build if path == "level.toml" => build(file, rng),
                Edit::Build => {}
            }
        }
        draft
    }

    /// Those of the definitions in every section, of props' states, and of the teams.
    fn names(&self) -> Vec<String> {
        let sections = self.0.values().flat_map(|file| file.as_table().unwrap().values());
        let entries = sections.filter_map(Value::as_table).flatten();
        let names = entries.flat_map(|(key, value)| match value {
            Value::Table(prop) if let Some(Value::Table(states)) = prop.get("state") => {
                states.keys().chain([key]).map(String::as_str).collect()
            }
            Value::Table(_) => vec![key.as_str()],
            Value::Array(teams) if key == "teams" => teams.iter().flat_map(Value::as_str).collect(),
            _ => Vec::new(),
        });
        names.map(str::to_owned).collect()
    }
}

fn children(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Table(table) => table.iter_mut().map(|(_, value)| value).collect(),
        Value::Array(list) => list.iter_mut().collect(),
        _ => Vec::new(),
    }
}

/// With whatever names it, and each element of a list that does.
fn remove(value: &mut Value, name: &str) {
    let is_it = |value: &Value| value.as_str() == Some(name);
    let names_it = |value: &Value| value.as_table().is_some_and(|it| it.values().any(is_it));
    match value {
        Value::Table(table) => table.retain(|key, value| key != name && !is_it(value)),
        Value::Array(list) => list.retain(|value| !is_it(value) && !names_it(value)),
        _ => {}
    }
    children(value).into_iter().for_each(|child| remove(child, name));
}

fn rename(value: &mut Value, old: &str, new: &str) {
    let renamed = |name: &str| if name == old { new } else { name }.to_owned();
    match value {
        Value::String(text) => *text = renamed(text),
        Value::Table(table) => {
            *table = table.iter().map(|(key, value)| (renamed(key), value.clone())).collect();
        }
        _ => {}
    }
    children(value).into_iter().for_each(|child| rename(child, old, new));
}

/// Shuffles definitions and lists of them.
fn reorder(value: &mut Value, rng: &mut Pcg32) {
    if let Value::Table(table) = value {
        let mut entries: Vec<_> = std::mem::take(table).into_iter().collect();
        entries.shuffle(rng);
        for (key, value) in &mut entries {
            match value {
                Value::Array(list) if ["teams", "spawner", "pickup"].contains(&&**key) => {
                    list.shuffle(rng);
                }
                // A prop begins in its first state.
                Value::Table(states) if key == "state" && states.len() < 9 => {
                    let mut all: Vec<_> = std::mem::take(states).into_iter().collect();
                    all.get_mut(1..).unwrap_or_default().shuffle(rng);
                    states.extend(all);
                }
                _ => reorder(value, rng),
            }
        }
        table.extend(entries);
    }
}

/// Within the definition of this name: halves numbers, shortens lists and leaves out keys.
fn shrink(value: &mut Value, name: &str, is_within: bool, rng: &mut Pcg32) {
    let is_due = is_within && rng.random_ratio(1, 3);
    match value {
        Value::Integer(number) if is_due => *number = (*number + 1) / 2,
        Value::Float(number) if is_due => *number /= 2.0,
        Value::Array(list) if is_due && list.iter().all(|it| it.is_str() || it.is_table()) => {
            list.pop();
        }
        Value::Table(table) => {
            if let Some(key) = table.keys().choose(rng).filter(|_| is_due).cloned() {
                table.remove(&key);
            }
            for (key, value) in table.iter_mut() {
                shrink(value, name, is_within || key == name, rng);
            }
        }
        _ => {}
    }
}

/// Puts a large block somewhere near the middle.
fn build(level: &mut Value, rng: &mut Pcg32) {
    let (x, z): (i32, i32) = (rng.random_range(-6..1), rng.random_range(-6..1));
    let block = format!("min = [{x}, 0, {z}]\nmax = [{}, 4, {}]", x + 6, z + 6);
    let boxes = level.as_table_mut().unwrap().entry("box").or_insert(Value::Array(Vec::new()));
    boxes.as_array_mut().unwrap().push(Value::Table(block.parse().unwrap()));
}
