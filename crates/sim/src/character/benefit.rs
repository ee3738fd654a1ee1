//! Whether outcomes would do anything for a character, so that nothing is used up in vain.

use gavel_protocol::EffectId;

use crate::{
    Character, PlayerState, Rules,
    defs::{Lifetime, Outcome, Refresh},
};

/// Whether any of `outcomes` would change anything for the character.
pub(crate) fn would_help(
    outcomes: &[Outcome],
    character: &Character,
    own: &PlayerState,
    rules: &Rules,
) -> bool {
    character.has_health(rules)
        && outcomes.iter().any(|outcome| match *outcome {
            Outcome::Give { item, .. } => own.room_for(item, rules) > 0,
            Outcome::Take { item, .. } => own.count(item) > 0,
            Outcome::Journal(entry) => !own.has_entry(entry),
            _ => would_matter(outcome, character, rules),
        })
}

fn would_matter(outcome: &Outcome, character: &Character, rules: &Rules) -> bool {
    let mut effects = character.effects().iter().map(|active| active.effect);
    character.has_health(rules)
        && match *outcome {
            Outcome::Restore { pool, .. } => character.has_room_in(pool, rules),
            Outcome::Drain { pool, .. } => character.attribute(pool, rules) > 0.0,
            Outcome::Ammo { .. } => character.weapons().iter().any(|weapon| weapon.room(rules) > 0),
            Outcome::Set { pool, ref value } => value.fixed().is_none_or(|it| {
                character.attribute(pool, rules) != it.min(character.maximum(pool, rules))
            }),
            Outcome::Apply(effect) => effect_would_matter(effect, character, rules),
            Outcome::Remove(effect) => effects.any(|it| it == effect),
            Outcome::Dispel(ref tags) => effects.any(|it| rules.effects[it].tags.intersects(tags)),
            Outcome::Cue { .. } | Outcome::Revive { .. } => false,
            _ => !outcome.is_a_jump(),
        }
}

fn effect_would_matter(effect: EffectId, character: &Character, rules: &Rules) -> bool {
    let def = &rules.effects[effect];
    let is_prolonged = matches!(def.lifetime, Lifetime::Timed(_)) && def.refresh != Refresh::Keep;
    let lingers = match character.effects().iter().find(|active| active.effect == effect) {
        Some(active) => is_prolonged || active.stacks < def.max_stacks,
        None => def.lifetime != Lifetime::Instant,
    };
    // It looks only one effect deep, as effects that apply effects can branch widely.
    let matters = |outcome: &Outcome| match *outcome {
        Outcome::Apply(next) => character.accepts(next, rules),
        _ => would_matter(outcome, character, rules),
    };
    character.accepts(effect, rules)
        && (lingers || (def.pulses.is_none() && def.outcomes.iter().any(matters)))
}
