//! Counting the things that change hands, wherever they are.

use gavel_protocol::ItemId;

use super::{State, World, items::Collectible};

impl World {
    /// Those that are carried, or lie in the world.
    pub fn weapons_at_large(&self) -> u64 {
        self.state.weapons()
    }

    /// How many are held, and how many lie in the world.
    pub fn items_at_large(&self, item: ItemId) -> (u64, u64) {
        let held = self.state.records.values().map(|it| u64::from(it.player_state.count(item)));
        let lying = self.state.items.iter().filter_map(|it| match it.thing {
            Collectible::Stack { item: of, count } if of == item => Some(u64::from(count)),
            _ => None,
        });
        (held.sum(), lying.sum())
    }
}

impl State {
    pub(super) fn weapons(&self) -> u64 {
        let carried = self.records.values().map(|record| record.character.weapons().len());
        let lying = self.items.iter().filter(|item| matches!(item.thing, Collectible::Weapon(_)));
        (carried.sum::<usize>() + lying.count()) as u64
    }
}
