//! Reads and changes a character's attributes. Pools are private to this file, and stats are never
//! stored, so nothing else can change either.

use gavel_protocol::{AttributeId, Blocker, BlockerKind, DefId, Op, Tick};
use serde::{Deserialize, Serialize};

use super::{Character, Verdict, verdict};
use crate::{
    Rules,
    defs::{ClassDef, HEALTH, ModifierKind, PoolDef},
    world::Wound,
};

/// Less than this is rounding error: nobody lives on it, or is refused for want of it.
pub(crate) const CRUMB: f32 = 1e-3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Pools(Vec<Pool>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Pool {
    value: f32,
    regen_from: Option<Tick>,
}

impl Rules {
    pub(crate) fn pools(&self) -> impl Iterator<Item = (AttributeId, &PoolDef)> {
        self.attributes.iter().filter_map(|(id, def)| Some((id, def.pool.as_ref()?)))
    }
}

impl Pools {
    pub fn empty(rules: &Rules) -> Self {
        Self(rules.pools().map(|_| Pool { value: 0.0, regen_from: None }).collect())
    }

    /// As a life begins.
    pub fn of_class(class: &ClassDef, rules: &Rules) -> Self {
        let first =
            |id: AttributeId| Pool { value: class.attributes[id.index()], regen_from: None };
        Self(rules.pools().map(|(id, _)| first(id)).collect())
    }

    /// Becomes `fresh`, but if it `keeps` them, for the pools that survive death.
    pub fn renew(&mut self, mut fresh: Self, keeps: bool, rules: &Rules) {
        for (_, def) in rules.pools().filter(|(_, def)| keeps && def.survives_death) {
            fresh.0[def.slot].value = self.0[def.slot].value;
        }
        *self = fresh;
    }

    pub fn fit(&self, rules: &Rules) -> bool {
        self.0.len() == rules.pools().count()
    }
}

impl Character {
    /// What a pool holds, or a stat with its modifiers.
    pub fn attribute(&self, id: AttributeId, rules: &Rules) -> f32 {
        match &rules.attributes[id].pool {
            Some(pool) => self.pools.0[pool.slot].value,
            None => self.stat(id, rules),
        }
    }

    /// A pool's maximum; for a stat, its value.
    pub fn maximum(&self, id: AttributeId, rules: &Rules) -> f32 {
        self.stat(rules.attributes[id].pool.as_ref().map_or(id, |pool| pool.max), rules)
    }

    /// Health and its maximum in whole points, rounded so that only the dead show 0.
    pub(crate) fn shown_health(&self, rules: &Rules) -> (u32, u32) {
        let shown = |value: f32| (value - CRUMB / 2.0).ceil() as u32;
        (shown(self.attribute(HEALTH, rules)), shown(self.maximum(HEALTH, rules)))
    }

    /// Alive, and not waiting for this tick's death to be declared.
    pub(crate) fn has_health(&self, rules: &Rules) -> bool {
        self.is_alive() && self.attribute(HEALTH, rules) > 0.0
    }

    fn stat(&self, id: AttributeId, rules: &Rules) -> f32 {
        let mut sum = self.class_def(rules).attributes[id.index()];
        let (mut percent, mut product, mut weakest, mut strongest) = (0.0, 1.0, 1.0f32, 1.0f32);
        let mut fixed = None;
        for active in &self.effects {
            for (kind, amount) in active.modifiers_of(id, rules) {
                let stacks = f32::from(active.stacks);
                match kind {
                    ModifierKind::Add => sum += amount * stacks,
                    ModifierKind::Percent => percent += amount * stacks,
                    ModifierKind::Multiply => product *= libm::powf(amount, stacks),
                    ModifierKind::Strongest => {
                        (weakest, strongest) = (weakest.min(amount), strongest.max(amount));
                    }
                    ModifierKind::Override => fixed = Some(amount),
                }
            }
        }
        let scale = (1.0 + percent / 100.0f32).max(0.0) * product * weakest * strongest;
        let def = &rules.attributes[id];
        // `max` and `min` drop a NaN, which an overflowing product times zero would be.
        fixed.unwrap_or(sum * scale).max(def.lowest).min(def.highest)
    }

    /// One blocker for each cost that cannot be paid. A cost never kills.
    pub(crate) fn shortfalls<'a>(
        &'a self,
        costs: &'a [(AttributeId, f32)],
        rules: &'a Rules,
    ) -> impl Iterator<Item = Blocker> + 'a {
        costs.iter().filter_map(|&(id, want)| {
            let have = self.attribute(id, rules);
            let (enough, op) = match id {
                HEALTH => (have - want > CRUMB, Op::Greater),
                _ => (have + CRUMB >= want, Op::AtLeast),
            };
            let name = rules.attributes.name(id);
            (!enough).then(|| Blocker::new(BlockerKind::Cost, name).with_term(name, have, op, want))
        })
    }

    /// Pays every cost, or none.
    pub(super) fn spend(&mut self, costs: &[(AttributeId, f32)], rules: &Rules) -> Verdict {
        verdict(self.shortfalls(costs, rules).collect())?;
        for &(id, cost) in costs {
            self.lower(id, cost, rules);
        }
        Ok(())
    }

    /// Takes up to `amount` from a pool other than health, and returns what it took.
    pub(crate) fn drain(&mut self, id: AttributeId, amount: f32, rules: &Rules) -> f32 {
        if id == HEALTH { 0.0 } else { self.lower(id, amount, rules) }
    }

    /// Takes health, and returns what it took. Only the damage code can make a [`Wound`].
    pub(crate) fn suffer(&mut self, wound: Wound, rules: &Rules) -> f32 {
        self.lower(HEALTH, wound.amount(), rules)
    }

    /// A revived life begins with only `share` of its maximum health.
    pub(super) fn start_wounded(&mut self, share: f32, rules: &Rules) {
        let value = self.maximum(HEALTH, rules) * share;
        if let Some(pool) = &rules.attributes[HEALTH].pool {
            self.pools.0[pool.slot].value = value;
        }
    }

    pub(crate) fn pool_values(&self, rules: &Rules) -> Vec<(AttributeId, f32)> {
        rules.pools().map(|(id, _)| (id, self.attribute(id, rules))).collect()
    }

    /// A life that was only interrupted goes on with what it had.
    pub(crate) fn resume_with(&mut self, values: &[(AttributeId, f32)], rules: &Rules) {
        for &(id, value) in values {
            if let Some(pool) = &rules.attributes[id].pool {
                self.pools.0[pool.slot].value = value;
            }
        }
        self.clamp_pools(rules);
    }

    /// Adds what fits under the maximum, and returns it. The dead gain nothing.
    pub(crate) fn restore(&mut self, id: AttributeId, amount: f32, rules: &Rules) -> f32 {
        let Some(pool) = &rules.attributes[id].pool else { return 0.0 };
        if !self.has_health(rules) {
            return 0.0;
        }
        let max = self.stat(pool.max, rules);
        let value = &mut self.pools.0[pool.slot].value;
        let before = *value;
        *value = (before + amount.max(0.0)).min(max.max(before));
        *value - before
    }

    /// Whether restoring this pool would add anything.
    pub(crate) fn has_room_in(&self, id: AttributeId, rules: &Rules) -> bool {
        self.maximum(id, rules) - self.attribute(id, rules) > CRUMB
    }

    fn lower(&mut self, id: AttributeId, amount: f32, rules: &Rules) -> f32 {
        let Some(def) = rules.attributes[id].pool.as_ref().filter(|_| amount > 0.0) else {
            return 0.0;
        };
        let pool = &mut self.pools.0[def.slot];
        let before = pool.value;
        pool.value = if before - amount > CRUMB { before - amount } else { 0.0 };
        pool.regen_from = (def.regen_delay > 0).then(|| self.clock.after(def.regen_delay));
        before - pool.value
    }

    pub(super) fn regenerate(&mut self, rules: &Rules) {
        let now = self.clock;
        for (id, def) in rules.pools() {
            let regen_from = &mut self.pools.0[def.slot].regen_from;
            regen_from.take_if(|from| now.has_reached(*from));
            if let Some(regen) = def.regen.filter(|_| regen_from.is_none()) {
                let gain = self.stat(regen, rules) / rules.tick_rate.hz() as f32;
                if gain >= 0.0 {
                    self.restore(id, gain, rules);
                } else if id != HEALTH && self.is_alive() {
                    // Decay is no loss that the delay waits after.
                    let value = &mut self.pools.0[def.slot].value;
                    *value = (*value + gain).max(0.0);
                }
            }
        }
    }

    /// Puts each pool in its place in a reloaded game. A new one starts as it would in a new life.
    pub(super) fn migrate_pools(&mut self, former: &Rules, rules: &Rules) {
        let mut fresh = match self.entity() {
            Some(_) => Pools::of_class(self.class_def(rules), rules),
            None => Pools::empty(rules),
        };
        for (id, def) in rules.pools() {
            let old = former.attributes.id(rules.attributes.name(id));
            if let Some(old) = old.and_then(|old| former.attributes[old].pool.as_ref()) {
                fresh.0[def.slot] = self.pools.0[old.slot];
            }
        }
        self.pools = fresh;
    }

    /// After a maximum may have fallen.
    pub(super) fn clamp_pools(&mut self, rules: &Rules) {
        for (_, def) in rules.pools() {
            let max = self.stat(def.max, rules);
            let value = &mut self.pools.0[def.slot].value;
            *value = value.min(max);
        }
    }
}
