//! Cooldowns, with shared groups and charges.

use gavel_protocol::Tick;
use serde::{Deserialize, Serialize};

use super::BeforeReload;
use crate::{
    Rules,
    defs::{Carry, Cooldown, Period},
};

/// Only groups that lack a charge, or regained their last on this tick, are listed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Cooldowns(Vec<Recharging>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Recharging {
    group: u16,
    spent: u8,
    next_at: Tick,
    period: Period,
    carry: Carry,
}

impl Cooldowns {
    pub fn recharge(&mut self, now: Tick) {
        self.0.retain(|entry| entry.spent > 0);
        for entry in self.0.iter_mut().filter(|entry| now.has_reached(entry.next_at)) {
            entry.spent -= 1;
            if entry.spent > 0 {
                entry.next_at = now.after(entry.period.next_wait(&mut entry.carry));
            }
        }
    }

    /// As if [`Self::recharge`] had been called on every tick up to `now`.
    pub fn catch_up(&mut self, now: Tick) {
        self.0.retain_mut(|entry| {
            while entry.spent > 0 && now.has_reached(entry.next_at) {
                entry.spent -= 1;
                entry.next_at = entry.next_at.after(entry.period.next_wait(&mut entry.carry));
            }
            entry.spent > 0
        });
    }

    pub fn charges(&self, cooldown: Cooldown) -> u8 {
        cooldown.charges.saturating_sub(self.entry(cooldown).map_or(0, |entry| entry.spent))
    }

    /// The ticks until there is a charge; 0 if there is one now.
    pub fn wait(&self, cooldown: Cooldown, now: Tick) -> u32 {
        let empty = self.entry(cooldown).filter(|entry| entry.spent >= cooldown.charges);
        empty.map_or(0, |entry| {
            let owed =
                u32::from(entry.spent - cooldown.charges).saturating_mul(entry.period.ticks());
            now.until(entry.next_at).saturating_add(owed)
        })
    }

    pub fn spend(&mut self, cooldown: Cooldown, now: Tick) {
        let Cooldown { group, period, .. } = cooldown;
        if self.entry(cooldown).is_none() {
            let carry = Carry::default();
            self.0.push(Recharging { group, spent: 0, next_at: now, period, carry });
        }
        for entry in self.0.iter_mut().filter(|entry| entry.group == group) {
            if entry.spent == 0 {
                entry.next_at = now.after(period.next_wait(&mut entry.carry));
            }
            (entry.spent, entry.period) = (entry.spent.saturating_add(1), period);
        }
    }

    /// A group has no name, so it follows the first of its abilities that still has a cooldown. No
    /// wait is left longer than the reloaded game would make it.
    pub fn regroup(&mut self, former: &BeforeReload, rules: &Rules, now: Tick) {
        for entry in std::mem::take(&mut self.0) {
            let members = former.rules.abilities.iter();
            let heir = members
                .filter(|(_, def)| def.cooldown.is_some_and(|it| it.group == entry.group))
                .find_map(|(id, _)| rules.abilities[former.renames.id(id)?].cooldown);
            let Some(heir) = heir.filter(|&it| self.entry(it).is_none()) else { continue };
            let all = rules.abilities.iter().filter_map(|(_, def)| def.cooldown);
            let (period, charges) = (all.filter(|it| it.group == heir.group))
                .fold((Period::TICK, 0), |most, it| {
                    (it.period.max(most.0), it.charges.max(most.1))
                });
            self.0.push(Recharging {
                group: heir.group,
                spent: entry.spent.min(charges),
                next_at: now.at_most(Some(entry.next_at), period.longest()),
                period: entry.period.min(period),
                carry: entry.carry,
            });
        }
    }

    fn entry(&self, cooldown: Cooldown) -> Option<&Recharging> {
        self.0.iter().find(|entry| entry.group == cooldown.group)
    }
}
