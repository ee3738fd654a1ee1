//! What one character has gathered in a match.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use gavel_protocol::{Actor, Event, ItemId, JournalEntry, JournalId, Preference, Region};
use serde::{Deserialize, Serialize};

use crate::{
    Game, Renames, Rules,
    defs::{Equipment, MAX_COUNT},
};

/// A character's items, journal, map and settings. They outlast its lives, and
/// change seldom, so they travel as events: the server and the owner's client both change them
/// only by [`Self::apply_event`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerState {
    items: BTreeMap<ItemId, u16>,
    worn: BTreeSet<ItemId>,
    journal: Discoveries<JournalEntry>,
    map: Discoveries<Region>,
    preferences: BTreeMap<Preference, bool>,
}

/// Journal entries or map regions, in the order that they were earned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Discoveries<T> {
    all: Vec<Arc<T>>,
    seen: usize,
}

impl<T> Default for Discoveries<T> {
    fn default() -> Self {
        Self { all: Vec::new(), seen: 0 }
    }
}

impl<T> Discoveries<T> {
    pub fn all(&self) -> &[Arc<T>] {
        &self.all
    }

    /// Those earned since their menu was last open.
    pub fn unseen(&self) -> &[Arc<T>] {
        &self.all[self.seen..]
    }

    /// Takes each one's words from a reloaded game. `is_kept` is asked of those that it had before.
    fn migrate(&mut self, was: &Self, is_kept: impl Fn(&T) -> bool, new: impl Fn(&T) -> Arc<T>) {
        self.seen = was.all[..was.seen].iter().filter(|it| is_kept(it)).count();
        self.all.iter_mut().for_each(|it| *it = new(it));
    }

    fn recap(&self, found: impl Fn(Arc<T>) -> Event, seen: Event) -> Vec<Event> {
        let mut events: Vec<Event> = self.all.iter().cloned().map(found).collect();
        if self.seen > 0 {
            events.insert(self.seen, seen);
        }
        events
    }
}

impl PlayerState {
    pub fn count(&self, item: ItemId) -> u16 {
        self.items.get(&item).copied().unwrap_or(0)
    }

    /// Each kind held, and how many.
    pub fn items(&self) -> impl Iterator<Item = (ItemId, u16)> {
        self.items.iter().map(|(&item, &count)| (item, count))
    }

    pub fn free_slots(&self, rules: &Rules) -> u16 {
        let slotted = self.items().filter(|&(item, _)| !rules.items[item].key_item);
        let stacks = slotted.map(|(item, count)| count.div_ceil(rules.items[item].stack));
        stacks.fold(rules.inventory_slots, u16::saturating_sub)
    }

    /// How many more of `item` would fit.
    pub(crate) fn room_for(&self, item: ItemId, rules: &Rules) -> u16 {
        let (def, held) = (&rules.items[item], self.count(item));
        let stacks =
            if def.key_item { 1 } else { held.div_ceil(def.stack) + self.free_slots(rules) };
        stacks.saturating_mul(def.stack).min(MAX_COUNT).saturating_sub(held)
    }

    pub fn wears(&self, item: ItemId) -> bool {
        self.worn.contains(&item)
    }

    /// What is worn.
    pub fn equipment<'r>(&self, rules: &'r Rules) -> impl Iterator<Item = (ItemId, &'r Equipment)> {
        self.worn
            .iter()
            .filter_map(|&item| Some((item, rules.items.get(item)?.equipment.as_ref()?)))
    }

    pub fn journal(&self) -> &Discoveries<JournalEntry> {
        &self.journal
    }

    pub(crate) fn has_entry(&self, entry: JournalId) -> bool {
        self.journal.all.iter().any(|known| known.id == entry)
    }

    /// The regions that it has found.
    pub fn map(&self) -> &Discoveries<Region> {
        &self.map
    }

    pub fn prefers(&self, preference: Preference) -> bool {
        self.preferences.get(&preference).copied().unwrap_or(preference.is_on_by_default())
    }

    /// Follows an event that was sent to its owner. Any that is not named here leaves it as it is.
    pub fn apply_event(&mut self, event: &Event) {
        match *event {
            // Settings are the player's, not the match's.
            Event::Reset => {
                *self =
                    Self { preferences: std::mem::take(&mut self.preferences), ..Self::default() }
            }
            Event::ItemsChanged { item, count: 0, .. } => drop(self.items.remove(&item)),
            Event::ItemsChanged { item, count, .. } => drop(self.items.insert(item, count)),
            Event::Equipped { item, worn: true, .. } => drop(self.worn.insert(item)),
            Event::Equipped { item, worn: false, .. } => drop(self.worn.remove(&item)),
            Event::JournalWritten { ref entry, .. } => self.journal.all.push(Arc::clone(entry)),
            Event::JournalRead { .. } => self.journal.seen = self.journal.all.len(),
            Event::RegionFound { ref region, .. } => self.map.all.push(Arc::clone(region)),
            Event::MapRead { .. } => self.map.seen = self.map.all.len(),
            Event::SettingChanged { setting, on, .. } => drop(self.preferences.insert(setting, on)),
            _ => {}
        }
    }

    /// Fits them to a reloaded game, whose ids they have already. No event tells of it, as their
    /// owner is told them all again.
    pub(crate) fn migrate(&mut self, was: &Self, renames: &Renames, game: &Game) {
        let (items, secrets) = (&game.rules.items, &game.secrets);
        for (&item, count) in self.items.iter_mut().filter(|(item, _)| items[**item].key_item) {
            *count = items[item].stack.min(*count);
        }
        let mut taken = BTreeSet::new();
        self.worn
            .retain(|&it| items[it].equipment.as_ref().is_some_and(|it| taken.insert(it.slot)));
        let entry = |it: &JournalEntry| Arc::clone(&secrets.journal[it.id].entry);
        self.journal.migrate(&was.journal, |it| renames.id(it.id).is_some(), entry);
        let region = |it: &Region| Arc::clone(&secrets.regions[it.id].region);
        self.map.migrate(&was.map, |it| renames.id(it.id).is_some(), region);
    }

    /// The events from which [`Self::apply_event`] builds it anew.
    pub(crate) fn recap(&self, who: Actor) -> impl Iterator<Item = Event> {
        let items = self.items().map(move |(item, count)| Event::ItemsChanged { who, item, count });
        let worn = self.worn.iter().map(move |&item| Event::Equipped { who, item, worn: true });
        let journal = self
            .journal
            .recap(|entry| Event::JournalWritten { who, entry }, Event::JournalRead { who });
        let map =
            self.map.recap(|region| Event::RegionFound { who, region }, Event::MapRead { who });
        let settings = self.preferences.iter();
        let settings =
            settings.map(move |(&setting, &on)| Event::SettingChanged { who, setting, on });
        items.chain(worn).chain(journal).chain(map).chain(settings)
    }
}
