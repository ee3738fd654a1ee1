//! The weapons that a character carries: its slots, its hands, and meeting another weapon.

use gavel_protocol::{Blocker, BlockerKind, Op, WeaponId, WeaponResult};

use super::{Character, Context, Weapon, intents::verdict};
use crate::{Rules, defs::Verb};

/// What taking a weapon would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WeaponPickup {
    pub result: WeaponResult,
    /// The weapon that must be given up for it.
    pub displaced: Option<WeaponId>,
}

impl Character {
    /// All that it carries.
    pub fn weapons(&self) -> &[Weapon] {
        &self.pawn.weapons
    }

    pub fn held_weapon(&self) -> Option<&Weapon> {
        self.weapon(self.pawn.held?)
    }

    pub fn weapon(&self, def: WeaponId) -> Option<&Weapon> {
        self.pawn.weapons.iter().find(|weapon| weapon.def() == def)
    }

    pub(super) fn weapon_mut(&mut self, def: WeaponId) -> Option<&mut Weapon> {
        self.pawn.weapons.iter_mut().find(|weapon| weapon.def() == def)
    }

    pub(crate) fn give_ammo(&mut self, magazines: f32, rules: &Rules) {
        for weapon in &mut self.pawn.weapons {
            let size = f32::from(rules.weapons[weapon.def()].magazine.unwrap_or(0));
            weapon.refill((size * magazines).ceil() as u16, rules);
        }
    }

    /// What taking `weapon` would do, or why it is rejected. Only reaching for it on purpose
    /// changes the weapon in hand, or displaces one.
    pub(crate) fn meet(
        &self,
        weapon: &Weapon,
        on_purpose: bool,
        rules: &Rules,
    ) -> Result<WeaponPickup, Blocker> {
        let (id, slot) = (weapon.def(), rules.weapons[weapon.def()].slot);
        if let Some(own) = self.weapon(id) {
            return match own.room(rules).min(weapon.rounds()) {
                0 => Err(Blocker::new(BlockerKind::NoEffect, rules.weapons.name(id))),
                _ => Ok(WeaponPickup { result: WeaponResult::Refilled, displaced: None }),
            };
        }
        let in_hand = !is_thrown(id, rules) && (on_purpose || self.pawn.held.is_none());
        let result = if in_hand { WeaponResult::Accepted } else { WeaponResult::Stored };
        let peers = || self.pawn.weapons.iter().filter(|it| rules.weapons[it.def()].slot == slot);
        if peers().count() < usize::from(rules.slots[slot].count) {
            return Ok(WeaponPickup { result, displaced: None });
        }
        let is_spare = |it: &&Weapon| {
            self.pawn.held == Some(it.def()) || (is_thrown(id, rules) && it.magazine() == Some(0))
        };
        let displaced = peers().find(is_spare).filter(|_| on_purpose).ok_or_else(|| {
            let full = Blocker::new(
                BlockerKind::NotOwned,
                format!("a free {} slot", rules.slots.name(slot)),
            );
            full.with_term("free slots", 0.0, Op::AtLeast, 1.0)
        })?;
        Ok(WeaponPickup { result, displaced: Some(displaced.def()) })
    }

    /// Takes what fits of `source`'s rounds into the carried weapon of its kind.
    pub(crate) fn refill_from(&mut self, source: &mut Weapon, rules: &Rules) {
        if let Some(own) = self.weapon_mut(source.def()) {
            source.pour_into(own, rules);
        }
    }

    /// Puts a weapon in a slot that is free for it, and in the hands if they are empty.
    pub(crate) fn stow(&mut self, weapon: Weapon, cx: &mut Context) {
        let (id, slot_of) = (weapon.def(), |it: &Weapon| cx.rules.weapons[it.def()].slot);
        let place = self.pawn.weapons.partition_point(|it| slot_of(it) <= slot_of(&weapon));
        self.pawn.weapons.insert(place, weapon);
        if self.pawn.held.is_none() && !is_thrown(id, cx.rules) {
            self.take_in_hand(Some(id), cx);
        }
    }

    /// Gives a weapon up. If it was in hand, the first of the others takes its place.
    pub(crate) fn give_up(&mut self, id: WeaponId, cx: &mut Context) -> Option<Weapon> {
        let place = self.pawn.weapons.iter().position(|it| it.def() == id)?;
        self.end_uses_of(id, cx);
        let weapon = self.pawn.weapons.remove(place);
        self.pawn.throwable.take_if(|raised| *raised == id);
        if self.pawn.held == Some(id) {
            let fallback = self.holdable(cx.rules).next();
            self.take_in_hand(fallback, cx);
        }
        self.refresh(cx);
        Some(weapon)
    }

    /// Gives up every weapon that `goes` picks.
    pub(crate) fn give_up_all(
        &mut self,
        cx: &mut Context,
        goes: impl Fn(&Weapon) -> bool,
    ) -> Vec<Weapon> {
        let going: Vec<WeaponId> =
            self.pawn.weapons.iter().filter(|it| goes(it)).map(Weapon::def).collect();
        going.into_iter().filter_map(|id| self.give_up(id, cx)).collect()
    }

    pub(super) fn equip(&mut self, weapon: WeaponId, cx: &mut Context) -> Result<(), Vec<Blocker>> {
        let name = cx.rules.weapons.name(weapon);
        if self.weapon(weapon).is_none() || is_thrown(weapon, cx.rules) {
            return Err(self.lacking(Verb::Equip, &format!("{name} to hold"), cx));
        }
        self.swap(Verb::Equip, Some(weapon), cx)
    }

    pub(super) fn unequip(&mut self, cx: &mut Context) -> Result<(), Vec<Blocker>> {
        self.swap(Verb::Unequip, None, cx)
    }

    pub(super) fn cycle(&mut self, forward: bool, cx: &mut Context) -> Result<(), Vec<Blocker>> {
        let mut ring: Vec<WeaponId> = self.holdable(cx.rules).collect();
        if !forward {
            ring.reverse();
        }
        let after = ring.iter().position(|&it| Some(it) == self.pawn.held).map_or(0, |at| at + 1);
        self.swap(Verb::Cycle, ring.get(after).or(ring.first()).copied(), cx)
    }

    /// The weapons that can be taken in hand, in the order of their slots.
    fn holdable(&self, rules: &Rules) -> impl Iterator<Item = WeaponId> {
        self.pawn.weapons.iter().map(Weapon::def).filter(|&weapon| !is_thrown(weapon, rules))
    }

    fn swap(
        &mut self,
        verb: Verb,
        to: Option<WeaponId>,
        cx: &mut Context,
    ) -> Result<(), Vec<Blocker>> {
        let mut blockers = self.gate_living(verb.id(), cx);
        if to == self.pawn.held {
            blockers.push(Blocker::new(BlockerKind::NoEffect, "what is in hand"));
        }
        verdict(blockers)?;
        self.take_in_hand(to, cx);
        Ok(())
    }

    pub(crate) fn take_in_hand(&mut self, weapon: Option<WeaponId>, cx: &mut Context) {
        if let Some(old) = std::mem::replace(&mut self.pawn.held, weapon) {
            self.end_uses_of(old, cx);
        }
        let delay = weapon.map(|weapon| cx.rules.weapons[weapon].equip).filter(|&ticks| ticks > 0);
        self.pawn.equipped_at = delay.map(|ticks| self.clock.after(ticks));
    }
}

pub(super) fn is_thrown(weapon: WeaponId, rules: &Rules) -> bool {
    rules.slots[rules.weapons[weapon].slot].thrown
}
