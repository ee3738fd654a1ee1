//! The private state that a character's owner is sent, to predict from.

use std::borrow::Cow;

use gavel_protocol::{EffectId, IdSet, MAX_OWNER_STATE_BYTES, wire};

use super::{ActiveEffect, Character};
use crate::{Rules, defs::SPEED};

impl Character {
    /// The character as its owner is told of it: without who applied each effect, or which spawner
    /// issued each weapon. No prediction reads either.
    pub fn as_told(&self) -> Cow<'_, Self> {
        let mut told = Cow::Borrowed(self);
        if self.effects.iter().any(|active| active.from.is_some()) {
            told.to_mut().effects.iter_mut().for_each(|active| active.from = None);
        }
        if self.weapons().iter().any(|weapon| weapon.spawner.is_some()) {
            told.to_mut().weapons_mut().iter_mut().for_each(|weapon| weapon.spawner = None);
        }
        told
    }

    /// Writes as much of it as a private state holds. What is left out still holds on the server, so
    /// the bound costs at most some corrections, and changes no rule.
    pub(crate) fn write_owner_state(mut told: Cow<Self>, rules: &Rules, out: &mut Vec<u8>) {
        loop {
            out.clear();
            wire::encode_fixed_into(&*told, out);
            let excess = out.len().saturating_sub(MAX_OWNER_STATE_BYTES);
            // None is written longer than it is in memory, so this is never too many.
            let count = excess.div_ceil(size_of::<ActiveEffect>());
            if excess == 0 || !told.to_mut().leave_out(count, rules) {
                return;
            }
        }
    }

    /// Drops up to `count` of what prediction needs least, and tells whether there was any.
    fn leave_out(&mut self, count: usize, rules: &Rules) -> bool {
        let need = |active: &ActiveEffect| {
            let def = &rules.effects[active.effect];
            let is_read = |stat| {
                stat == SPEED
                    || rules.pools().any(|(_, it)| it.max == stat || it.regen == Some(stat))
            };
            (
                !def.states.is_empty()
                    || def.abilities().next().is_some()
                    || def.modifiers.iter().any(|it| is_read(it.stat)),
                !def.tags.is_empty(),
            )
        };
        if !self.effects.is_empty() {
            let mut least = self.effects.clone();
            least.sort_by_cached_key(need);
            let dropped: IdSet<EffectId> = least.iter().take(count).map(|it| it.effect).collect();
            self.effects.retain(|it| !dropped.contains(it.effect));
        } else if !self.pawn.entered.is_empty() {
            self.pawn.entered.drain(..count.min(self.pawn.entered.len()));
        } else {
            return self.pawn.activations.pop().is_some();
        }
        true
    }
}
