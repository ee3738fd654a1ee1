//! The part of the HUD that shows what the player has, and which menu is open.

use std::sync::Arc;

use gavel_protocol::{ItemId, JournalEntry, Preference, Region};
use gavel_sim::{CarriedObject, Character, Stage, defs::Menu};

use crate::core::match_state::MatchState;

/// The own items, findings and settings, as the server last told of them. The menu, the use under
/// way and the load are predicted.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ThingsHud {
    pub menu: Option<Menu>,
    /// One for each slot that is taken.
    pub stacks: Vec<StackHud>,
    pub free_slots: u16,
    /// These take no slot.
    pub key_items: Vec<StackHud>,
    /// The item being used, its stage, and the seconds that that has left.
    pub using: Option<(ItemId, Stage, f32)>,
    pub load: Option<CarriedObject>,
    /// The oldest first. The last `unread_entries` are new.
    pub journal: Vec<Arc<JournalEntry>>,
    pub unread_entries: usize,
    /// The same, of the map.
    pub regions: Vec<Arc<Region>>,
    pub unseen_regions: usize,
    /// In the order of their subjects.
    pub settings: Vec<(Preference, bool)>,
}

/// Some of one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StackHud {
    pub item: ItemId,
    pub count: u16,
    /// One of them is equipped.
    pub worn: bool,
}

impl ThingsHud {
    pub(super) fn fill(&mut self, me: Option<&Character>, game: &MatchState) {
        let (rules, own) = (&*game.rules, &game.player_state);
        self.menu = me.and_then(|me| me.menu(rules));
        self.load = me.and_then(Character::carried);
        self.using = me.and_then(|me| {
            me.activations().iter().find_map(|it| {
                let left = rules.tick_rate().seconds(me.clock().until(it.until()));
                Some((rules.abilities()[it.ability()].item?, it.stage(), left))
            })
        });

        self.stacks.clear();
        self.key_items.clear();
        for (item, held) in own.items() {
            let def = &rules.items()[item];
            let list = if def.key_item { &mut self.key_items } else { &mut self.stacks };
            list.extend((0..held).step_by(def.stack.into()).map(|before| StackHud {
                item,
                count: (held - before).min(def.stack),
                worn: before == 0 && own.wears(item),
            }));
        }
        self.free_slots = own.free_slots(rules);

        own.journal().all().clone_into(&mut self.journal);
        own.map().all().clone_into(&mut self.regions);
        self.unread_entries = own.journal().unseen().len();
        self.unseen_regions = own.map().unseen().len();
        self.settings.clear();
        self.settings.extend(Preference::ALL.iter().map(|&it| (it, own.prefers(it))));
    }
}
