//! What an invincible character is spared, besides damage.

use gavel_protocol::{Cause, EffectId, PhaseId};

use super::{World, hits::Hit};
use crate::{
    Character, Rules,
    defs::{Modifier, ModifierKind, Outcome},
};

impl Character {
    pub(super) fn is_invincible(&self, phase: PhaseId, rules: &Rules) -> bool {
        rules.damage.safe_phases.contains(phase)
            || rules.damage.invincible_tags.intersects(self.tags())
    }
}

impl World {
    /// An enemy can do no harm to the invincible. Allies and the level also give help that may look
    /// like harm, such as a push or a tag, so of theirs only an effect that hurts is kept off.
    pub(super) fn is_spared(&self, outcome: &Outcome, hit: &Hit) -> bool {
        let (rules, phase) = (&self.game.rules, self.state.status.phase);
        if !self.character_of(hit.target.actor).is_some_and(|it| it.is_invincible(phase, rules)) {
            return false;
        }
        let hurts = || matches!(*outcome, Outcome::Apply(effect) if hurts(effect, rules));
        match hit.origin.by {
            Some(by) if by.is(hit.target) => false,
            Some(by) if by.is_ally_of(hit.target) => hurts(),
            Some(_) => may_harm(outcome, rules),
            None => matches!(hit.origin.cause, Cause::Hazard(_) | Cause::Prop(_)) && hurts(),
        }
    }
}

/// An effect that it applies in turn is judged when that happens.
fn hurts(effect: EffectId, rules: &Rules) -> bool {
    let def = &rules.effects[effect];
    let damages = |id: EffectId| {
        rules.effects[id].outcomes.iter().any(|outcome| matches!(outcome, Outcome::Damage(_)))
    };
    damages(effect)
        || def.outcomes.iter().any(|it| matches!(*it, Outcome::Apply(id) if damages(id)))
}

fn may_harm(outcome: &Outcome, rules: &Rules) -> bool {
    let protective = rules.damage.invincible_tags;
    match *outcome {
        Outcome::Apply(effect) => {
            let def = &rules.effects[effect];
            // Any tag or state may be one that blocks an action.
            !def.tags.is_empty()
                || !def.states.is_empty()
                || !def.immune_to.is_empty()
                || !def.modifiers.iter().all(is_a_gain)
                || def
                    .outcomes
                    .iter()
                    .any(|it| matches!(it, Outcome::Apply(_)) || may_harm(it, rules))
        }
        // What names the invincibility itself is meant to break it.
        Outcome::Remove(effect) => !rules.effects[effect].tags.intersects(protective),
        Outcome::Dispel(tags) => !tags.intersects(protective),
        Outcome::Damage(_)
        | Outcome::Drain { .. }
        | Outcome::Set { .. }
        | Outcome::Enter(_)
        | Outcome::Impulse { .. }
        | Outcome::Dash { .. }
        | Outcome::Teleport { .. }
        | Outcome::Launch(_)
        | Outcome::Take { .. } => true,
        _ => false,
    }
}

fn is_a_gain(modifier: &Modifier) -> bool {
    let neutral = match modifier.kind {
        ModifierKind::Add | ModifierKind::Percent => 0.0,
        ModifierKind::Multiply | ModifierKind::Strongest => 1.0,
        ModifierKind::Override => return false,
    };
    modifier.amount.base >= neutral && modifier.amount.per_point >= 0.0
}
