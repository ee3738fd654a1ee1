//! The values of a room's variables.

use gavel_protocol::{Holder, Value, VariableId};
use serde::{Deserialize, Serialize};

use crate::{Rules, undo_map::UndoMap};

/// Those that differ from their defaults. A client has only those that it may read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variables(pub(crate) UndoMap<(Holder, VariableId), Value>);

impl Variables {
    /// What `holder` has, or else the default. None for one that is unset and has no default.
    pub fn get(&self, variable: VariableId, holder: Holder, rules: &Rules) -> Option<Value> {
        self.stored(variable, holder).or(rules.variables.get(variable)?.default)
    }

    /// None if it is at its default.
    pub fn stored(&self, variable: VariableId, holder: Holder) -> Option<Value> {
        self.0.get(&(holder, variable)).copied()
    }

    /// An integer variable, such as a `[flag]`. Any other is 0.
    pub fn integer(&self, variable: VariableId, holder: Holder, rules: &Rules) -> i32 {
        if let Some(Value::Integer(it)) = self.get(variable, holder, rules) { it } else { 0 }
    }

    /// All that are not at their defaults, by holder.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Holder, VariableId, Value)> {
        self.0.iter().map(|(&(holder, variable), &value)| (holder, variable, value))
    }

    /// The same, for one holder.
    pub fn of(&self, holder: Holder) -> impl Iterator<Item = (VariableId, Value)> {
        let own = self.0.range((holder, VariableId(0))..=(holder, VariableId(u16::MAX)));
        own.map(|(&(_, variable), &value)| (variable, value))
    }

    /// None gives it its default.
    pub fn set(&mut self, variable: VariableId, holder: Holder, value: Option<Value>) {
        match value {
            Some(value) => self.0.insert((holder, variable), value),
            None => self.0.remove(&(holder, variable)),
        };
    }
}
