//! What a thing does, in one word, which decides its colour and emblem.

use gavel_protocol::{AttributeId, EffectId};
use gavel_sim::{
    Rules,
    defs::{HEALTH, MANA, Modifier, ModifierKind, Outcome, SPEED, STAMINA, Step},
};
use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum SceneTone {
    Harm,
    Hinder,
    Heal,
    Mana,
    Haste,
    Guard,
    Power,
    Ammo,
    Kit,
}

impl SceneTone {
    /// That of the first outcome that has one.
    pub fn of_outcomes(outcomes: &[Outcome], rules: &Rules) -> Option<Self> {
        outcomes.iter().find_map(|outcome| match outcome {
            Outcome::Apply(effect) => Some(Self::of_effect(*effect, rules)),
            // One level deep, since an area may leave another like itself.
            Outcome::Area(area) => {
                rules.areas()[*area].outcomes.iter().find_map(|it| Self::of_instant(it, rules))
            }
            other => Self::of_instant(other, rules),
        })
    }

    pub fn of_steps(steps: &[Step], rules: &Rules) -> Self {
        let first = steps.iter().find_map(|step| Self::of_outcomes(&step.outcomes, rules));
        first.unwrap_or(Self::Power)
    }

    pub fn of_effect(effect: EffectId, rules: &Rules) -> Self {
        let def = &rules.effects()[effect];
        let by_outcome = def.outcomes.iter().find_map(|it| Self::of_instant(it, rules));
        let by_modifier = || def.modifiers.first().map(|it| Self::of_modifier(it, rules));
        by_outcome.or_else(by_modifier).unwrap_or_else(|| {
            let mut abilities = rules.abilities().iter();
            let silences = abilities.any(|(_, it)| it.blocked_by.intersects(&def.tags));
            if silences || def.states.iter().next().is_some() { Self::Hinder } else { Self::Guard }
        })
    }

    pub fn of_attribute(attribute: AttributeId, rules: &Rules) -> Self {
        match attribute {
            HEALTH => Self::Heal,
            MANA => Self::Mana,
            STAMINA | SPEED => Self::Haste,
            _ if rules.is_defence(attribute) => Self::Guard,
            _ => Self::Power,
        }
    }

    fn of_instant(outcome: &Outcome, rules: &Rules) -> Option<Self> {
        Some(match outcome {
            Outcome::Damage(_) => Self::Harm,
            Outcome::Drain { .. } => Self::Hinder,
            Outcome::Restore { pool, .. } | Outcome::Set { pool, .. } => {
                Self::of_attribute(*pool, rules)
            }
            Outcome::Revive { .. } | Outcome::Dispel(_) => Self::Heal,
            Outcome::Ammo { .. } => Self::Ammo,
            Outcome::Give { .. } | Outcome::Journal(_) => Self::Kit,
            Outcome::Dash { .. } | Outcome::Launch(_) => Self::Haste,
            _ => return None,
        })
    }

    fn of_modifier(modifier: &Modifier, rules: &Rules) -> Self {
        let neutral = match modifier.kind {
            ModifierKind::Multiply | ModifierKind::Strongest => 1.0,
            _ => 0.0,
        };
        if modifier.base + modifier.scaled.map_or(0.0, |it| it.0) < neutral {
            Self::Hinder
        } else {
            Self::of_attribute(modifier.stat, rules)
        }
    }
}
