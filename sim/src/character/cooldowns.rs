//! Cooldowns, with shared groups and charges.

use gavel_protocol::Tick;
use serde::{Deserialize, Serialize};

use super::Former;
use crate::{Rules, defs::Cooldown};

/// Only groups that lack a charge are listed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Cooldowns(Vec<Recharging>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Recharging {
    group: u16,
    spent: u8,
    next_at: Tick,
    period: u32,
}

impl Cooldowns {
    pub fn recharge(&mut self, now: Tick) {
        self.0.retain_mut(|entry| {
            if now.has_reached(entry.next_at) {
                entry.spent = entry.spent.saturating_sub(1);
                entry.next_at = now.after(entry.period);
            }
            entry.spent > 0
        });
    }

    /// As if [`Self::recharge`] had been called on every tick up to `now`.
    pub fn catch_up(&mut self, now: Tick) {
        self.0.retain_mut(|entry| {
            while entry.spent > 0 && now.has_reached(entry.next_at) {
                (entry.spent, entry.next_at) = (entry.spent - 1, entry.next_at.after(entry.period));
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
            let owed = u32::from(entry.spent - cooldown.charges).saturating_mul(entry.period);
            now.until(entry.next_at).saturating_add(owed)
        })
    }

    pub fn spend(&mut self, cooldown: Cooldown, now: Tick) {
        let Cooldown { group, ticks: period, .. } = cooldown;
        match self.0.iter_mut().find(|entry| entry.group == group) {
            Some(entry) => (entry.spent, entry.period) = (entry.spent.saturating_add(1), period),
            None => self.0.push(Recharging { group, spent: 1, next_at: now.after(period), period }),
        }
    }

    /// A group has no name, so it follows the first of its abilities that still has a cooldown. No
    /// wait is left longer than the reloaded game would make it.
    pub fn regroup(&mut self, former: &Former, rules: &Rules, now: Tick) {
        for entry in std::mem::take(&mut self.0) {
            let members = former.rules.abilities.iter();
            let heir = members
                .filter(|(_, def)| def.cooldown.is_some_and(|it| it.group == entry.group))
                .find_map(|(id, _)| rules.abilities[former.renames.id(id)?].cooldown);
            let Some(heir) = heir.filter(|&it| self.entry(it).is_none()) else { continue };
            let all = rules.abilities.iter().filter_map(|(_, def)| def.cooldown);
            let (ticks, charges) = (all.filter(|it| it.group == heir.group))
                .fold((0, 0), |most, it| (it.ticks.max(most.0), it.charges.max(most.1)));
            self.0.push(Recharging {
                group: heir.group,
                spent: entry.spent.min(charges),
                next_at: now.at_most(Some(entry.next_at), ticks),
                period: entry.period.min(ticks),
            });
        }
    }

    fn entry(&self, cooldown: Cooldown) -> Option<&Recharging> {
        self.0.iter().find(|entry| entry.group == cooldown.group)
    }
}
