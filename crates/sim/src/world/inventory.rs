//! Items entering and leaving an inventory, and being worn and used.

use gavel_protocol::{Actor, Blocker, BlockerKind, Cause, Event, Intent, ItemId, Preference};

use super::{World, hits::Hit, items::Collectible};
use crate::{PlayerState, character::Instigator, defs::Verb};

/// How fast what does not fit falls from a character, in metres a second.
const FUMBLE_SPEED: f32 = 1.0;

impl World {
    pub(super) fn player_state_of(&self, who: Actor) -> Option<&PlayerState> {
        self.state.records.get(&who.into()).map(|record| &record.player_state)
    }

    /// Gives what fits, and returns how many did.
    pub(super) fn stock(&mut self, who: Actor, item: ItemId, count: u16) -> u16 {
        let Some(own) = self.player_state_of(who) else { return 0 };
        let (held, added) = (own.count(item), own.room_for(item, &self.game.rules).min(count));
        if added == 0 {
            return 0;
        }
        let wears = own.prefers(Preference::AutoEquip) && self.rival_of(item, own).is_none();
        self.change_player_state(who, Event::ItemsChanged { who, item, count: held + added });
        if wears && self.may_equip(who) {
            self.wear(who, item).ok();
        }
        added
    }

    /// What does not fit falls to the ground, so that no reward is lost to a full inventory.
    pub(super) fn give_items(&mut self, who: Actor, item: ItemId, count: u16) {
        let count = count - self.stock(who, item, count);
        if count > 0 && !self.game.rules.items[item].key_item {
            self.toss(who, Collectible::Stack { item, count }, FUMBLE_SPEED);
        }
    }

    /// Takes up to `count`, and returns how many it took.
    pub(super) fn take_items(&mut self, who: Actor, item: ItemId, count: u16) -> u16 {
        let held = self.player_state_of(who).map_or(0, |own| own.count(item));
        let taken = held.min(count);
        if taken == held {
            self.take_off(who, item).ok();
        }
        if taken > 0 {
            self.change_player_state(who, Event::ItemsChanged { who, item, count: held - taken });
        }
        taken
    }

    /// The item is checked again, as late commands can commit several uses in one tick.
    pub(super) fn finish_use(&mut self, by: Instigator, item: ItemId) {
        let game = self.game.clone();
        let Some(usage) = &game.rules.items[item].usage else { return };
        if self.player_state_of(by.actor).is_some_and(|own| own.count(item) > 0) {
            if usage.consumed {
                self.take_items(by.actor, item, 1);
            }
            self.apply_hit(&Hit::direct(by, Some(by), Cause::Item(item), 1), &usage.outcomes);
        }
    }

    /// It replaces whatever is worn in its slot.
    pub(super) fn wear(&mut self, who: Actor, item: ItemId) -> Result<(), Blocker> {
        let (rules, name) = (&self.game.rules, self.game.rules.items.name(item));
        let held = self.facts(Some(who)).who.filter(|(_, own)| own.count(item) > 0);
        let (_, own) = held.ok_or_else(|| Blocker::new(BlockerKind::NotOwned, name))?;
        if rules.items[item].equipment.is_none() {
            return Err(Blocker::new(BlockerKind::Target, "equipment"));
        }
        if own.wears(item) {
            return Err(Blocker::new(BlockerKind::NoEffect, name));
        }

        if let Some(rival) = self.rival_of(item, own) {
            self.take_off(who, rival)?;
        }
        self.change_player_state(who, Event::Equipped { who, item, worn: true });
        self.with_character(who, |character, cx| character.dress(cx));
        Ok(())
    }

    pub(super) fn take_off(&mut self, who: Actor, item: ItemId) -> Result<(), Blocker> {
        if !self.player_state_of(who).is_some_and(|own| own.wears(item)) {
            return Err(Blocker::new(BlockerKind::NoEffect, self.game.rules.items.name(item)));
        }
        self.change_player_state(who, Event::Equipped { who, item, worn: false });
        self.with_character(who, |character, cx| character.undress(item, cx));
        Ok(())
    }

    /// Throws ahead as many as the intent's detail says, or with 0 a stack.
    pub(super) fn discard_items(&mut self, who: Actor, intent: Intent) -> Result<(), Blocker> {
        let item = ItemId(intent.subject);
        let def = &self.game.rules.items[item];
        if def.key_item {
            return Err(Blocker::new(BlockerKind::Target, "not a key item"));
        }
        let wanted = match intent.detail {
            0 => def.stack,
            count => count.try_into().unwrap_or(u16::MAX),
        };
        match self.take_items(who, item, wanted) {
            0 => Err(Blocker::new(BlockerKind::NotOwned, self.game.rules.items.name(item))),
            count => {
                self.toss(
                    who,
                    Collectible::Stack { item, count },
                    self.game.secrets.drops.throw_speed,
                );
                Ok(())
            }
        }
    }

    /// Moves what fits from a stack on the ground. The rest stays.
    pub(super) fn take_stack(&mut self, index: usize, who: Actor) {
        let Collectible::Stack { item, count } = self.state.items[index].thing else { return };
        match count - self.stock(who, item, count) {
            0 => self.discard_item(index),
            count => self.state.items[index].thing = Collectible::Stack { item, count },
        }
    }

    /// What is worn in the slot that `item` would take.
    fn rival_of(&self, item: ItemId, own: &PlayerState) -> Option<ItemId> {
        let slot = self.game.rules.items[item].equipment.as_ref()?.slot;
        own.equipment(&self.game.rules).find(|(_, worn)| worn.slot == slot).map(|(item, _)| item)
    }

    fn may_equip(&self, who: Actor) -> bool {
        let (gate, facts) = (Verb::EquipItem.id(), self.facts(Some(who)));
        facts.who.is_some_and(|(character, _)| character.gate_living_in(gate, facts).is_empty())
    }

    fn toss(&mut self, who: Actor, thing: Collectible, speed: f32) {
        if let Some(yaw) = self.character_of(who).map(|it| it.yaw()) {
            self.let_fall(who.into(), thing, yaw, speed);
        }
    }
}
