//! A map whose changes can be taken back, at a cost that grows with them and not with its size.

use std::{collections::BTreeMap, ops::Deref};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct UndoMap<K: Ord, V> {
    map: BTreeMap<K, V>,
    /// While changes are being noted: what each key had before its first.
    #[serde(skip, default = "Option::default")]
    former: Option<BTreeMap<K, Option<V>>>,
}

impl<K: Ord, V> Default for UndoMap<K, V> {
    fn default() -> Self {
        Self { map: BTreeMap::new(), former: None }
    }
}

impl<K: Ord, V> Deref for UndoMap<K, V> {
    type Target = BTreeMap<K, V>;

    fn deref(&self) -> &Self::Target {
        &self.map
    }
}

impl<K: Ord + Copy, V: Clone> UndoMap<K, V> {
    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.note(*key);
        self.map.get_mut(key)
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.note(key);
        self.map.insert(key, value)
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.note(*key);
        self.map.remove(key)
    }

    /// Empties it.
    pub fn take(&mut self) -> BTreeMap<K, V> {
        self.note_all();
        std::mem::take(&mut self.map)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.note_all();
        self.map.values_mut()
    }

    fn note_all(&mut self) {
        if self.former.is_some() {
            self.map.keys().copied().collect::<Vec<K>>().into_iter().for_each(|key| self.note(key));
        }
    }

    fn note(&mut self, key: K) {
        if let Some(former) = &mut self.former {
            former.entry(key).or_insert_with(|| self.map.get(&key).cloned());
        }
    }
}

pub(crate) trait Undo {
    /// Starts noting changes.
    fn begin(&mut self);
    /// Takes back those noted so far.
    fn undo(&mut self);
    /// Keeps them, and stops noting.
    fn commit(&mut self);
}

impl<K: Ord, V> Undo for UndoMap<K, V> {
    fn begin(&mut self) {
        self.former = Some(BTreeMap::new());
    }

    fn undo(&mut self) {
        for (key, value) in self.former.iter_mut().flat_map(std::mem::take) {
            match value {
                Some(value) => self.map.insert(key, value),
                None => self.map.remove(&key),
            };
        }
    }

    fn commit(&mut self) {
        self.former = None;
    }
}
