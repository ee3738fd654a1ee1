//! The words in a definition's `meta` that choose its placeholder.

use gavel_protocol::DefId;
use gavel_sim::defs::Table;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// None for a word that is not a `T`: it may be meant for another client.
pub fn word<T: DeserializeOwned, I: DefId, D>(table: &Table<I, D>, id: I, key: &str) -> Option<T> {
    let meta: Value = serde_json::from_str(table.meta(id)?).ok()?;
    T::deserialize(meta.get(key)?).ok()
}

pub fn shape<T: DeserializeOwned, I: DefId, D>(table: &Table<I, D>, id: I) -> Option<T> {
    word(table, id, "shape")
}
