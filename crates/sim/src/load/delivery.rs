//! Warns of outcomes that can do nothing, given how they reach their target.

use super::{Names, unmatched};
use crate::{
    data::{Fields, Value},
    defs::{Affects, Damage, HolderKind, Outcome},
};

/// What is known of the hits that carry a list of outcomes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Delivery {
    pub bearer: Bearer,
    /// Whose side the target is on, if that is known.
    pub sides: Option<Affects>,
    /// The longest that the way to the target can be. None if there is no way to measure.
    pub reach: Option<f32>,
    pub finds_heads: bool,
    /// Another character may be behind it.
    pub has_attacker: bool,
}

/// Whom the outcomes are done to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Bearer {
    #[default]
    Anybody,
    Living,
    Dead,
    Nobody,
}

impl Delivery {
    pub fn to(bearer: Bearer) -> Self {
        Self { bearer, ..Self::default() }
    }

    /// One character's hit on those of `sides`.
    pub fn attack(sides: Affects) -> Self {
        let bearer = if sides.dead { Bearer::Dead } else { Bearer::Living };
        Self { bearer, sides: Some(sides), has_attacker: true, ..Self::default() }
    }

    /// Call it for each outcome of a list in turn, as one may kill or revive for the next.
    pub fn check(&mut self, outcome: &Outcome, fields: &Fields, names: &Names) {
        if let Some(why) = self.obstacle(outcome, names) {
            fields.value().warn(format_args!("this does nothing: {why}"));
        }
        if let Outcome::Damage(damage) = outcome {
            self.check_damage(damage, fields);
        }
        if let (Outcome::Revive { .. }, Bearer::Dead)
        | (Outcome::Damage(_) | Outcome::Set { .. }, Bearer::Living) = (outcome, self.bearer)
        {
            self.bearer = Bearer::Anybody;
        }
    }

    fn obstacle(&self, outcome: &Outcome, names: &Names) -> Option<&'static str> {
        let is_set = |value: Value, key| value.peek(key).flag() == Some(true);
        let is_harmless_to = |it: Affects| {
            !it.enemies
                && (!it.allies || names.damage.friendly_fire == 0.0)
                && (!it.own || names.damage.self_damage == 0.0)
        };
        Some(match (outcome, self.bearer) {
            (
                Outcome::Play { .. }
                | Outcome::Cutscene(_)
                | Outcome::EndMatch { .. }
                | Outcome::Call(_)
                | Outcome::Despawn(_)
                | Outcome::Emit { .. },
                _,
            ) => {
                return None;
            }
            (
                &(Outcome::SetVariable { variable, .. } | Outcome::AddToVariable { variable, .. }),
                _,
            ) if names.variables[variable].on == HolderKind::Room => {
                return None;
            }
            (_, Bearer::Nobody) => {
                "these outcomes have no target, so use only the room's variables, events, props, cutscenes \
                 and `end_match`"
            }
            (Outcome::Revive { .. }, Bearer::Living) => {
                "it reaches only the living; revive from a step that has \"dead\" in its \
                 `affects` or its `aim`, or with `trigger = \"died\"`"
            }
            (&Outcome::Apply(effect), Bearer::Dead)
                if !is_set(names.effects[effect], "survives_death") =>
            {
                "it reaches only the dead; put a `revive` before it in the same step, or \
                 give the effect `survives_death = true`"
            }
            (
                Outcome::Damage(_)
                | Outcome::Restore { .. }
                | Outcome::Drain { .. }
                | Outcome::Set { .. }
                | Outcome::Enter(_)
                | Outcome::Dash { .. },
                Bearer::Dead,
            ) => "it reaches only the dead; put a `revive` before it in the same step",
            (Outcome::Damage(_), _) if self.sides.is_some_and(is_harmless_to) => {
                "it reaches no enemy, and `[damage]` has `friendly_fire` or `self_damage` at 0"
            }
            (&Outcome::Remove(effect), _)
                if !names.effects[effect].peek("duration").is_present()
                    && !is_set(names.effects[effect], "endless") =>
            {
                "that effect has no `duration` and is not `endless`, so nobody ever has it"
            }
            (Outcome::Dispel(tags), _)
                if !tags.is_empty()
                    && !unmatched::tags_of(&names.effects, names).intersects(tags) =>
            {
                "no effect has one of those `tags`"
            }
            (Outcome::Impulse { away, up }, _) if [away.fixed(), up.fixed()] == [Some(0.0); 2] => {
                "give the impulse `away` or `up`"
            }
            (Outcome::Dash { duration, .. }, _) if duration.fixed() == Some(0.0) => {
                "give the dash a `duration` above 0"
            }
            _ => return None,
        })
    }

    fn check_damage(&self, damage: &Damage, fields: &Fields) {
        if damage.headshot != 1.0 && !self.finds_heads {
            let why = "only a step that hits another character, or a thrown object, finds a head";
            fields.get("headshot").warn_unused(why);
        }
        match (damage.falloff, self.reach) {
            (Some(_), None) => fields.get("falloff").warn_unused(
                "these outcomes cover no distance; put the damage in a step or an area",
            ),
            (Some(falloff), Some(reach)) if falloff.start >= reach => fields
                .get("falloff")
                .warn_unused(format_args!("its `start` must be less than the {reach} m reached")),
            _ => {}
        }
        if damage.leech > 0.0 && !self.has_attacker {
            fields.get("leech").warn_unused("no other character deals this damage");
        }
    }
}
