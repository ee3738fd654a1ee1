//! A weapon instance.

use gavel_protocol::{Tick, WeaponId};
use serde::{Deserialize, Serialize};

use crate::{Rules, defs::Carry};

/// One weapon. Its rounds and its refire timer go wherever it goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weapon {
    def: WeaponId,
    /// The spawner that issued it, and counts it against its cap.
    pub(crate) spawner: Option<u16>,
    /// None for a weapon that needs no ammunition.
    pub(super) magazine: Option<u16>,
    pub(super) reserve: u16,
    pub(super) carry: Carry,
    pub(super) ready_at: Option<Tick>,
}

impl Weapon {
    pub(crate) fn new(def: WeaponId, rules: &Rules) -> Self {
        let kind = &rules.weapons[def];
        let (magazine, reserve) = (kind.magazine, kind.reserve);
        Self { def, spawner: None, magazine, reserve, carry: Carry::default(), ready_at: None }
    }

    pub fn def(&self) -> WeaponId {
        self.def
    }

    /// The rounds loaded; none for a weapon that needs no ammunition.
    pub fn magazine(&self) -> Option<u16> {
        self.magazine
    }

    /// The rounds that are not in its magazine.
    pub fn reserve(&self) -> u16 {
        self.reserve
    }

    /// How many more rounds a refill could add.
    pub fn room(&self, rules: &Rules) -> u16 {
        let def = &rules.weapons[self.def];
        match def.reload {
            Some(_) => def.max_reserve.saturating_sub(self.reserve),
            None => def.magazine.unwrap_or(0).saturating_sub(self.magazine.unwrap_or(0)),
        }
    }

    /// Adds what fits of `rounds`, and returns that.
    pub(super) fn refill(&mut self, rounds: u16, rules: &Rules) -> u16 {
        let moved = rounds.min(self.room(rules));
        match (rules.weapons[self.def].reload, &mut self.magazine) {
            (None, Some(magazine)) => *magazine += moved,
            _ => self.reserve += moved,
        }
        moved
    }

    pub(crate) fn rounds(&self) -> u16 {
        self.magazine.unwrap_or(0).saturating_add(self.reserve)
    }

    /// Moves to `other` what fits there, from the reserve first.
    pub(super) fn pour_into(&mut self, other: &mut Self, rules: &Rules) {
        let moved = other.refill(self.rounds(), rules);
        let from_reserve = moved.min(self.reserve);
        self.reserve -= from_reserve;
        self.magazine = self.magazine.map(|rounds| rounds - (moved - from_reserve));
    }

    /// Loses the rounds that a reloaded game has no room for.
    pub(crate) fn migrate(&mut self, rules: &Rules) {
        let def = &rules.weapons[self.def];
        self.magazine = def.magazine.map(|size| self.magazine.unwrap_or(size).min(size));
        self.reserve = self.reserve.min(def.max_reserve);
    }

    /// Forgets a refire time that has passed.
    pub(crate) fn cool(&mut self, now: Tick) {
        self.ready_at.take_if(|at| now.has_reached(*at));
    }
}
