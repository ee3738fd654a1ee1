//! What a character remembers of its own past, for abilities that go back to it. It is part of the
//! character, so that a client can predict them.

use gavel_protocol::{AttributeId, to_metres};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::Character;
use crate::Rules;

/// The most pools whose past a game can ask for.
pub(crate) const MAX_PAST_POOLS: usize = 4;
const SAMPLE_SECONDS: f32 = 0.1;

/// A ring, in which the tick decides a sample's place, so that a snapshot carries only the newest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct History(Vec<Sample>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Sample {
    feet: IVec3,
    pools: [f32; MAX_PAST_POOLS],
}

impl Character {
    pub(super) fn remember(&mut self, rules: &Rules) {
        let (wanted, step) = (&rules.history, rules.tick_rate.ticks(SAMPLE_SECONDS));
        if wanted.ticks == 0 || !self.clock.0.is_multiple_of(step) {
            return;
        }
        let has_one = |all: &[_]| all.iter().any(|it| wanted.abilities.contains(it));
        let given = || rules.effects.iter().flat_map(|(_, it)| it.abilities()).collect::<Vec<_>>();
        if !(wanted.is_for_everybody || has_one(&self.own_abilities(rules)) || has_one(&given())) {
            return self.pawn.history.0.clear();
        }
        let mut sample = Sample { feet: self.pawn.body.position, pools: [0.0; MAX_PAST_POOLS] };
        sample
            .pools
            .iter_mut()
            .zip(&wanted.pools)
            .for_each(|(it, &id)| *it = self.attribute(id, rules));
        let (ring, length) = (&mut self.pawn.history.0, wanted.ticks / step + 2);
        if ring.len() != length as usize {
            *ring = vec![sample; length as usize];
        }
        ring[(self.clock.0 / step % length) as usize] = sample;
    }

    /// The one nearest that time, which is somewhere that it really was.
    fn sample(&self, ago: u32, rules: &Rules) -> Option<&Sample> {
        let (ring, step) = (&self.pawn.history.0, rules.tick_rate.ticks(SAMPLE_SECONDS));
        let then = self.clock.before(ago.max(step)).after(step / 2);
        ring.get(((then.0 / step) as usize).checked_rem(ring.len())?).filter(|_| ago > 0)
    }

    /// Where its feet were so many ticks ago, or as its life began.
    pub(crate) fn past_position(&self, ago: u32, rules: &Rules) -> Vec3 {
        self.sample(ago, rules).map_or(self.position(), |it| to_metres(it.feet))
    }

    pub(crate) fn past_pool(&self, pool: AttributeId, ago: u32, rules: &Rules) -> f32 {
        let slot = rules.history.pools.iter().position(|&it| it == pool);
        let past = slot.zip(self.sample(ago, rules)).and_then(|(slot, it)| it.pools.get(slot));
        past.map_or_else(|| self.attribute(pool, rules), |it| *it)
    }
}
