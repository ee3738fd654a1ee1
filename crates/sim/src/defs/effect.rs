//! Effects: what lingers on a character.

use gavel_protocol::{AttributeId, IdSet, StateId, TagId, Text};
use serde::{Deserialize, Serialize};

use super::{Magnitude, Outcome};

/// An effect.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EffectDef {
    pub name: Text,
    pub lifetime: Lifetime,
    /// The outcomes happen this often; without it, once, when the effect is applied.
    pub pulses: Option<super::Pulses>,
    /// The probability that they happen each time.
    pub(crate) chance: f32,
    pub outcomes: Vec<Outcome>,
    pub modifiers: Vec<Modifier>,
    /// Modifiers and periodic amounts count once for each stack.
    pub max_stacks: u8,
    pub(crate) refresh: Refresh,
    pub states: IdSet<StateId>,
    /// Granted while it lasts. They also describe the effect, to immunity and dispels.
    pub tags: IdSet<TagId>,
    /// Effects with one of these tags are removed, and kept off while this lasts.
    pub(crate) immune_to: IdSet<TagId>,
    pub survives_death: bool,
    pub(crate) ends_on_attack: bool,
}

impl EffectDef {
    /// The instigator's attribute that the modifiers scale with.
    pub(crate) fn scales_with(&self) -> Option<AttributeId> {
        self.modifiers.iter().find_map(|modifier| modifier.amount.of)
    }
}

/// How long an effect stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lifetime {
    Instant,
    Timed(u32),
    Endless,
}

/// What applying a running effect again does to its timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Refresh {
    Restart,
    /// Adds a duration, up to one for each stack allowed.
    Extend,
    Keep,
}

/// A change to a stat.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Modifier {
    pub stat: AttributeId,
    pub kind: ModifierKind,
    pub amount: Magnitude,
}

/// A stat is `(base + adds) × (1 + percents) × multipliers × strongest`, unless overridden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ModifierKind {
    Add,
    /// Percentages are summed: two of -50 give nothing.
    Percent,
    /// Multipliers compound: two of 0.5 give a quarter.
    Multiply,
    /// Only the strongest multiplier below 1, and the strongest above, count: two of 0.5 give half.
    Strongest,
    /// The one applied last decides the value.
    Override,
}
