//! Effects: what lingers on a character.

use gavel_protocol::{AbilityId, AttributeId, IdSet, StateId, TagId, Text};
use serde::{Deserialize, Serialize};

use super::{Amount, Condition, Expression, Outcome};

/// An effect.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
    /// In place of the lifetime's length, if that is an expression.
    pub(crate) duration: Option<Amount>,
    /// It ends on the first tick on which this holds of its bearer.
    pub(crate) ends_when: Option<Condition>,
    /// It ends when an ability that it gives is used.
    pub(crate) ends_on_use: bool,
    /// Its bearer holds these down, whether or not its player does.
    pub(crate) holds: gavel_protocol::Buttons,
    pub grants: Vec<AbilityId>,
    /// The second takes the place of the first.
    pub replaces: Vec<(AbilityId, AbilityId)>,
    /// Its bearer is shown to them through walls and concealment.
    pub reveals: Option<Reveal>,
    pub(crate) captures: Vec<Expression>,
}

impl EffectDef {
    /// The abilities that it gives.
    pub fn abilities(&self) -> impl Iterator<Item = AbilityId> {
        self.grants.iter().copied().chain(self.replaces.iter().map(|it| it.1))
    }
}

/// To whom an effect shows its bearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Reveal {
    /// Whoever applied it.
    Instigator,
    /// Its team too.
    Team,
    All,
}

/// How long an effect stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum Lifetime {
    #[default]
    Instant,
    Timed(u32),
    Endless,
}

/// What applying a running effect again does to its timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Default, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Refresh {
    #[default]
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
    /// The amount is this, plus `scaled`.
    pub base: f32,
    /// So many times the value that was captured in that slot when the effect was applied.
    pub scaled: Option<(f32, u8)>,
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
