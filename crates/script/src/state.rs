//! The table `state`, which the world owns. A call gets a copy of each entry that it reads, built in
//! the order of its keys, and the copies are read back when the call has ended.

use std::cmp::Ordering;

use gavel_sim::ScriptValue;
use mlua::{Result, Value};

use crate::{
    convert::{FromScript, ToScript},
    handle::{Handle, type_of},
    host::{Host, fault, within},
};

const MAX_DEPTH: usize = 16;
/// Each key and value counts as this many bytes, and a string as its length more.
const BYTES_PER_VALUE: usize = 16;
const MAX_BYTES: usize = 256 << 10;

impl Host<'_, '_> {
    pub fn state_entry(&mut self, key: &str) -> Result<Value> {
        if let Some(value) = self.touched.get(key) {
            return Ok(value.clone());
        }
        let value = self.game.script_state().get(key).map(|it| &**it).write(self)?;
        // Only a table can change without being set.
        if value.is_table() {
            self.touched.insert(key.to_owned(), value.clone());
        }
        Ok(value)
    }

    pub fn whole_state(&mut self) -> Result<Value> {
        let mut keys: Vec<_> =
            self.game.script_state().keys().chain(self.touched.keys()).cloned().collect();
        keys.sort();
        self.charge(keys.len())?;
        let all = self.lua().create_table()?;
        keys.iter().try_for_each(|key| all.raw_set(key.as_str(), self.state_entry(key)?))?;
        Ok(Value::Table(all))
    }

    pub fn save_state(&mut self) -> Result<()> {
        let mut has_grown = false;
        for (key, value) in std::mem::take(&mut self.touched) {
            let value =
                within(Option::<ScriptValue>::read(value, self), || format!("`state.{key}`"))?;
            let old = self.game.script_state().get(&key).map(|it| size(it));
            has_grown |= value.as_ref().map(size) > old;
            self.game.set_script_state(&key, value);
        }
        let all = self.game.script_state().iter().filter(|_| has_grown);
        let bytes: usize = all.map(|(key, value)| BYTES_PER_VALUE + key.len() + size(value)).sum();
        if bytes > MAX_BYTES {
            return fault(format!("`state` may hold at most {} KiB", MAX_BYTES >> 10));
        }
        self.charge(bytes / (16 * BYTES_PER_VALUE))
    }
}

fn size(value: &ScriptValue) -> usize {
    BYTES_PER_VALUE
        + match value {
            ScriptValue::Text(text) => text.len(),
            ScriptValue::Table(all) => all.iter().map(|(key, value)| size(key) + size(value)).sum(),
            _ => 0,
        }
}

impl ToScript for &ScriptValue {
    fn write(self, host: &Host) -> Result<Value> {
        host.charge(1)?;
        match self {
            ScriptValue::Flag(it) => it.write(host),
            ScriptValue::Number(it) => Ok(Value::Number(*it)),
            ScriptValue::Text(it) => it.as_str().write(host),
            ScriptValue::Vector(it) => it.write(host),
            ScriptValue::Player(it) => it.write(host),
            ScriptValue::Entity(it) => it.write(host),
            ScriptValue::Place(it) => it.write(host),
            ScriptValue::Table(all) => {
                let is_listed = |(index, (key, _)): &(usize, &(ScriptValue, ScriptValue))| {
                    *key == ScriptValue::Number((index + 1) as f64)
                };
                let listed = all.iter().enumerate().take_while(is_listed).count();
                let table = host.lua().create_table_with_capacity(listed, all.len() - listed)?;
                all.iter().try_for_each(|(key, value)| {
                    table.raw_set(key.write(host)?, value.write(host)?)
                })?;
                Ok(Value::Table(table))
            }
        }
    }
}

impl FromScript for ScriptValue {
    fn read(value: Value, host: &Host) -> Result<Self> {
        read(value, host, 0)
    }
}

fn read(value: Value, host: &Host, depth: usize) -> Result<ScriptValue> {
    host.charge(1)?;
    Ok(match (Handle::of(&value), value) {
        (Some(Handle::Player(it)), _) => ScriptValue::Player(it),
        (Some(Handle::Entity(it)), _) => ScriptValue::Entity(it),
        (Some(Handle::Place(it)), _) => ScriptValue::Place(it),
        (_, Value::Boolean(it)) => ScriptValue::Flag(it),
        (_, it @ (Value::Integer(_) | Value::Number(_))) => {
            ScriptValue::Number(f64::read(it, host)?)
        }
        (_, it @ Value::String(_)) => ScriptValue::Text(String::read(it, host)?),
        (_, it @ Value::Vector(_)) => ScriptValue::Vector(FromScript::read(it, host)?),
        (_, Value::Table(_)) if depth == MAX_DEPTH => {
            return fault(format!(
                "tables may nest at most {MAX_DEPTH} deep, and none may hold itself"
            ));
        }
        (_, Value::Table(it)) if it.has_metatable() => return fault("a metatable cannot be kept"),
        (_, Value::Table(table)) => {
            let mut all = Vec::new();
            table.for_each(|key, value| {
                all.push((read(key, host, depth + 1)?, read(value, host, depth + 1)?));
                Ok(())
            })?;
            all.sort_by(|a, b| order(&a.0, &b.0));
            ScriptValue::Table(all)
        }
        (_, other) => return fault(format!("a {} cannot be kept", type_of(&other))),
    })
}

/// Numbers come first, so that a list is rebuilt as one.
fn order(a: &ScriptValue, b: &ScriptValue) -> Ordering {
    fn rank(key: &ScriptValue) -> (u8, [f64; 3], &str) {
        let one = |number: f64| [number, 0.0, 0.0];
        match key {
            ScriptValue::Number(it) => (0, one(*it), ""),
            ScriptValue::Text(it) => (1, one(0.0), it),
            ScriptValue::Flag(it) => (2, one(f64::from(*it)), ""),
            ScriptValue::Vector(it) => (3, it.as_dvec3().to_array(), ""),
            ScriptValue::Player(it) => (4, one(it.0.into()), ""),
            ScriptValue::Entity(it) => (5, one(it.0.into()), ""),
            ScriptValue::Place(it) => (6, one(it.0.into()), ""),
            ScriptValue::Table(_) => (7, one(0.0), ""),
        }
    }
    rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal)
}
