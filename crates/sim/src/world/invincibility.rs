//! Which outcomes are harm, besides damage, and what an invincible character is spared.

use gavel_protocol::{AttributeId, Cause, EffectId, PhaseId};

use super::{World, hits::Hit};
use crate::{
    Character, Rules,
    defs::{HEALTH, Lifetime, MANA, Outcome, STAMINA},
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
        let target = self.character_of(hit.target.actor);
        let Some(target) = target.filter(|it| it.is_invincible(phase, rules)) else { return false };
        let hurts = || matches!(*outcome, Outcome::Apply(effect) if hurts(effect, target, rules));
        match hit.origin.by {
            Some(by) if by.is(hit.target) => false,
            Some(by) if by.is_ally_of(hit.target) => hurts(),
            Some(_) => may_harm(outcome, rules),
            None => matches!(hit.origin.cause, Cause::Hazard(_) | Cause::Prop(_)) && hurts(),
        }
    }

    /// Whether an enemy who does this has a share in a kill. Damage counts only once it is dealt.
    pub(super) fn is_an_attack(&self, outcome: &Outcome, hit: &Hit) -> bool {
        let rules = &self.game.rules;
        let target = self.character_of(hit.target.actor).filter(|it| it.has_health(rules));
        target.is_some_and(|target| match *outcome {
            Outcome::Damage(_) => false,
            Outcome::Apply(effect) if !target.accepts(effect, rules) => false,
            _ => may_harm(outcome, rules),
        })
    }
}

/// Whether it, or any effect that it leads to, takes from a pool that is good to have.
fn hurts(effect: EffectId, target: &Character, rules: &Rules) -> bool {
    let (mut effects, mut next) = (vec![effect], 0);
    while let Some(&effect) = effects.get(next) {
        for outcome in &rules.effects[effect].outcomes {
            match *outcome {
                Outcome::Damage(_) => return true,
                Outcome::Drain { pool, .. } if is_good(pool, rules) => return true,
                Outcome::Set { pool, ref value }
                    if is_good(pool, rules)
                        && value.fixed().unwrap_or(0.0) < target.maximum(pool, rules) =>
                {
                    return true;
                }
                Outcome::Apply(other) if !effects.contains(&other) => effects.push(other),
                _ => {}
            }
        }
        next += 1;
    }
    false
}

/// A game's own pool may be one that builds up to harm, such as heat.
fn is_good(pool: AttributeId, rules: &Rules) -> bool {
    [HEALTH, MANA, STAMINA].contains(&pool) || Some(pool) == rules.damage.shield
}

fn may_harm(outcome: &Outcome, rules: &Rules) -> bool {
    let protective = &rules.damage.invincible_tags;
    match *outcome {
        // Any tag, state or raised stat may be a harm. An instant effect's outcomes are judged
        // as they land.
        Outcome::Apply(effect) => rules.effects[effect].lifetime != Lifetime::Instant,
        Outcome::Restore { pool, .. } => !is_good(pool, rules),
        // What names the invincibility itself is meant to break it.
        Outcome::Remove(effect) => !rules.effects[effect].tags.intersects(protective),
        Outcome::Dispel(ref tags) => !tags.intersects(protective),
        Outcome::Damage(_)
        | Outcome::Drain { .. }
        | Outcome::Set { .. }
        | Outcome::Enter(_)
        | Outcome::Impulse { .. }
        | Outcome::Dash { .. }
        | Outcome::Teleport { .. }
        | Outcome::Launch(_)
        | Outcome::Pull(_)
        | Outcome::Take { .. } => true,
        _ => false,
    }
}
