//! What one character has gathered in a match.

use std::collections::BTreeMap;

use gavel_protocol::{Actor, Event, FlagId, ItemId};
use serde::{Deserialize, Serialize};

/// A character's items and personal flags. They outlast its lives, and change seldom, so they
/// travel as events: the server and the owner's client both change them only by [`Self::learn`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Belongings {
    items: BTreeMap<ItemId, u16>,
    flags: BTreeMap<FlagId, i32>,
}

impl Belongings {
    pub fn count(&self, item: ItemId) -> u16 {
        self.items.get(&item).copied().unwrap_or(0)
    }

    /// Each kind held, and how many.
    pub fn items(&self) -> impl Iterator<Item = (ItemId, u16)> {
        self.items.iter().map(|(&item, &count)| (item, count))
    }

    pub fn flag(&self, flag: FlagId) -> i32 {
        self.flags.get(&flag).copied().unwrap_or(0)
    }

    /// Follows an event that was sent to its owner.
    pub fn learn(&mut self, event: &Event) {
        match *event {
            Event::Reset => *self = Self::default(),
            Event::ItemsChanged { item, count: 0, .. } => drop(self.items.remove(&item)),
            Event::ItemsChanged { item, count, .. } => drop(self.items.insert(item, count)),
            Event::FlagChanged { flag, value, of: Some(_) } => drop(self.flags.insert(flag, value)),
            _ => {}
        }
    }

    /// The events from which [`Self::learn`] builds it anew.
    pub(crate) fn recap(&self, who: Actor) -> impl Iterator<Item = Event> {
        let items = self.items().map(move |(item, count)| Event::ItemsChanged { who, item, count });
        let flags = self.flags.iter();
        items.chain(flags.map(move |(&flag, &value)| Event::FlagChanged {
            flag,
            value,
            of: Some(who),
        }))
    }
}
