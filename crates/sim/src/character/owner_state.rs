//! The private state that a character's owner is sent, to predict from.

use std::borrow::Cow;

use gavel_protocol::{MAX_OWNER_STATE_BYTES, wire};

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
        if self.weapons().iter().any(|weapon| weapon.home.is_some()) {
            told.to_mut().weapons_mut().iter_mut().for_each(|weapon| weapon.home = None);
        }
        told
    }

    /// Writes as much of it as fits in a datagram. What is left out still holds on the server, so
    /// the bound costs at most some corrections, and changes no rule.
    pub(crate) fn write_owner_state(mut told: Cow<Self>, rules: &Rules, out: &mut Vec<u8>) {
        loop {
            out.clear();
            wire::encode_fixed_into(&*told, out);
            if out.len() <= MAX_OWNER_STATE_BYTES || !told.to_mut().leave_one_out(rules) {
                return;
            }
        }
    }

    /// Drops what prediction needs least, and tells whether there was anything to drop.
    fn leave_one_out(&mut self, rules: &Rules) -> bool {
        let need = |active: &ActiveEffect| {
            let def = &rules.effects[active.effect];
            let is_read = |stat| {
                stat == SPEED
                    || rules.attributes.iter().any(|(_, it)| {
                        it.pool
                            .as_ref()
                            .is_some_and(|pool| pool.max == stat || pool.regen == Some(stat))
                    })
            };
            (
                !def.states.is_empty() || def.modifiers.iter().any(|it| is_read(it.stat)),
                !def.tags.is_empty(),
            )
        };
        let least = self.effects.iter().enumerate().min_by_key(|(_, active)| need(active));
        match least.map(|(index, _)| index) {
            Some(index) => _ = self.effects.remove(index),
            None if !self.pawn.entered.is_empty() => _ = self.pawn.entered.remove(0),
            None => return self.pawn.activations.pop().is_some(),
        }
        true
    }
}
