//! The weapons that a character carries: its slots, its hands, and meeting another weapon.

use gavel_protocol::{Blocker, BlockerKind, Intent, Op, SlotId, Tick, WeaponId, WeaponResult};
use serde::{Deserialize, Serialize};

use super::weapon::Weapon;
use crate::{
    Rules,
    character::{Character, Context, Verdict, verdict},
    defs::Verb,
};

/// A pawn's weapons.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Loadout {
    pub(super) string: super::recoil::ShotString,
    pub(super) held: Option<WeaponId>,
    pub(super) weapons: Vec<Weapon>,
    /// The one that is raised to be thrown.
    pub(super) throwable: Option<WeaponId>,
    pub(super) equipped_at: Option<Tick>,
}

impl Loadout {
    pub fn agrees_with(&self, other: &Self) -> bool {
        (self.held, self.throwable, &self.weapons) == (other.held, other.throwable, &other.weapons)
    }

    pub fn fits(&self, rules: &Rules) -> bool {
        let mut named = self.weapons.iter().map(Weapon::def).chain(self.held).chain(self.throwable);
        named.all(|it| rules.weapons.get(it).is_some())
    }
}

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
        &self.pawn.loadout.weapons
    }

    pub(super) fn held(&self) -> Option<WeaponId> {
        self.pawn.loadout.held
    }

    pub fn held_weapon(&self) -> Option<&Weapon> {
        self.weapon(self.held()?)
    }

    pub fn weapon(&self, def: WeaponId) -> Option<&Weapon> {
        self.weapons().iter().find(|weapon| weapon.def() == def)
    }

    pub(super) fn weapon_mut(&mut self, def: WeaponId) -> Option<&mut Weapon> {
        self.pawn.loadout.weapons.iter_mut().find(|weapon| weapon.def() == def)
    }

    pub(crate) fn give_ammo(&mut self, magazines: f32, rules: &Rules) {
        for weapon in &mut self.pawn.loadout.weapons {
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
        let in_hand = !is_thrown(id, rules) && (on_purpose || self.held().is_none());
        let result = if in_hand { WeaponResult::Accepted } else { WeaponResult::Stored };
        let peers = || self.weapons().iter().filter(|it| rules.weapons[it.def()].slot == slot);
        if peers().count() < usize::from(rules.slots[slot].count) {
            return Ok(WeaponPickup { result, displaced: None });
        }
        let is_spare = |it: &&Weapon| {
            self.held() == Some(it.def()) || (is_thrown(id, rules) && it.magazine() == Some(0))
        };
        let displaced = peers().find(is_spare).filter(|_| on_purpose).ok_or_else(|| {
            let free = format!("a free {} slot", rules.slots.name(slot));
            Blocker::new(BlockerKind::NotOwned, free).with_term("free slots", 0.0, Op::AtLeast, 1.0)
        })?;
        Ok(WeaponPickup { result, displaced: Some(displaced.def()) })
    }

    /// Takes what fits of `source`'s rounds into the carried weapon of its kind.
    pub(crate) fn refill_from(&mut self, source: &mut Weapon, rules: &Rules) {
        if let Some(own) = self.weapon_mut(source.def()) {
            source.pour_into(own, rules);
        }
    }

    /// As a life begins, with the first weapon already drawn.
    pub(crate) fn arm(&mut self, weapons: Vec<Weapon>, cx: &mut Context) {
        weapons.into_iter().for_each(|weapon| self.stow(weapon, cx));
        self.pawn.loadout.equipped_at = None;
    }

    /// The request names the weapon, as another may be in hand by the time the world answers.
    pub(crate) fn ask_to_discard(&mut self, intent: &mut Intent, cx: &mut Context) -> Verdict {
        let lacking = || self.lacking(Verb::Discard, "a weapon in hand", cx);
        intent.subject = self.held().ok_or_else(lacking)?.0;
        verdict(self.gate_living(intent.action, cx))
    }

    pub(crate) fn migrate_weapons(&mut self, cx: &mut Context) -> Vec<Weapon> {
        let rules = cx.rules;
        let slot_of = |weapon: &Weapon| -> SlotId { rules.weapons[weapon.def()].slot };
        let loadout = &mut self.pawn.loadout;
        loadout.weapons.iter_mut().for_each(|weapon| weapon.migrate(rules));
        loadout.weapons.sort_by_key(slot_of);
        loadout.held.take_if(|held| is_thrown(*held, rules));
        loadout.throwable.take_if(|raised| !is_thrown(*raised, rules));
        let is_surplus = |&(index, weapon): &(usize, &Weapon)| {
            let first = loadout.weapons.partition_point(|it| slot_of(it) < slot_of(weapon));
            index - first >= usize::from(rules.slots[slot_of(weapon)].count)
        };
        let surplus: Vec<_> =
            loadout.weapons.iter().enumerate().filter(is_surplus).map(|(_, it)| it.def()).collect();
        self.give_up_all(cx, |weapon| surplus.contains(&weapon.def()))
    }

    /// Takes the first weapon that can be held, if the hands are empty.
    pub(crate) fn rearm(&mut self, cx: &mut Context) {
        let first = self.holdable(cx.rules).next();
        if self.held().is_none() {
            self.take_in_hand(first, cx);
        }
    }

    pub(crate) fn weapons_mut(&mut self) -> &mut [Weapon] {
        &mut self.pawn.loadout.weapons
    }

    /// Puts a weapon in a slot that is free for it, and in the hands if they are empty.
    pub(crate) fn stow(&mut self, weapon: Weapon, cx: &mut Context) {
        let (id, slot_of) = (weapon.def(), |it: &Weapon| cx.rules.weapons[it.def()].slot);
        let place = self.pawn.loadout.weapons.partition_point(|it| slot_of(it) <= slot_of(&weapon));
        self.pawn.loadout.weapons.insert(place, weapon);
        if self.held().is_none() && !is_thrown(id, cx.rules) {
            self.take_in_hand(Some(id), cx);
        }
    }

    /// Gives a weapon up. If it was in hand, the first of the others takes its place.
    pub(crate) fn give_up(&mut self, id: WeaponId, cx: &mut Context) -> Option<Weapon> {
        let place = self.weapons().iter().position(|it| it.def() == id)?;
        self.end_uses_of(id, cx);
        let weapon = self.pawn.loadout.weapons.remove(place);
        self.pawn.loadout.throwable.take_if(|raised| *raised == id);
        if self.held() == Some(id) {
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
            self.weapons().iter().filter(|it| goes(it)).map(Weapon::def).collect();
        going.into_iter().filter_map(|id| self.give_up(id, cx)).collect()
    }

    pub(crate) fn equip(&mut self, weapon: WeaponId, cx: &mut Context) -> Verdict {
        let name = cx.rules.weapons.name(weapon);
        if self.weapon(weapon).is_none() || is_thrown(weapon, cx.rules) {
            return Err(self.lacking(Verb::Equip, &format!("{name} to hold"), cx));
        }
        self.swap(Verb::Equip, Some(weapon), cx)
    }

    pub(crate) fn cycle(&mut self, forward: bool, cx: &mut Context) -> Verdict {
        let mut ring: Vec<WeaponId> = self.holdable(cx.rules).collect();
        if !forward {
            ring.reverse();
        }
        let after = ring.iter().position(|&it| Some(it) == self.held()).map_or(0, |at| at + 1);
        self.swap(Verb::Cycle, ring.get(after).or(ring.first()).copied(), cx)
    }

    /// The weapons that can be taken in hand, in the order of their slots.
    fn holdable(&self, rules: &Rules) -> impl Iterator<Item = WeaponId> {
        self.weapons().iter().map(Weapon::def).filter(|&weapon| !is_thrown(weapon, rules))
    }

    pub(crate) fn swap(&mut self, verb: Verb, to: Option<WeaponId>, cx: &mut Context) -> Verdict {
        let mut blockers = self.gate_living(verb.id(), cx);
        if to == self.held() {
            blockers.push(Blocker::new(BlockerKind::NoEffect, "what is in hand"));
        }
        verdict(blockers)?;
        self.take_in_hand(to, cx);
        Ok(())
    }

    pub(crate) fn take_in_hand(&mut self, weapon: Option<WeaponId>, cx: &mut Context) {
        if let Some(old) = std::mem::replace(&mut self.pawn.loadout.held, weapon) {
            self.end_uses_of(old, cx);
        }
        let delay = weapon.map(|weapon| cx.rules.weapons[weapon].equip).filter(|&ticks| ticks > 0);
        self.pawn.loadout.equipped_at = delay.map(|ticks| self.clock().after(ticks));
    }
}

pub(super) fn is_thrown(weapon: WeaponId, rules: &Rules) -> bool {
    rules.slots[rules.weapons[weapon].slot].thrown
}
