//! What stands between a hit and a character's health.

use gavel_protocol::{AttributeId, DamageTypeId, IdSet, PhaseId, TagId};
use serde::{Deserialize, Serialize};

/// A kind of damage, and which defences work against it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DamageTypeDef {
    /// The stat that gives the percentage resisted.
    pub(crate) resisted_by: Option<AttributeId>,
    pub armour: bool,
    pub shield: bool,
    pub(crate) blockable: bool,
}

impl DamageTypeDef {
    /// Damage that names no type.
    pub(crate) const PLAIN: Self =
        Self { resisted_by: None, armour: true, shield: true, blockable: true };
}

/// A game's rules for all damage.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct DamageRules {
    /// The stat that scales damage by `100 / (100 + armour)`.
    pub armour: Option<AttributeId>,
    /// The pool that is emptied before health.
    pub shield: Option<AttributeId>,
    /// The stat of the instigator that multiplies its damage.
    pub power: Option<AttributeId>,
    pub friendly_fire: f32,
    pub self_damage: f32,
    pub invincible_tags: IdSet<TagId>,
    pub safe_phases: IdSet<PhaseId>,
    pub fall: Option<FallRules>,
    pub drowning: Drowning,
    /// For this many ticks a hit counts towards an assist, or a kill by a fall or hazard.
    pub credit_window: u32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Drowning {
    /// Ticks with the eyes in a liquid.
    pub after: u32,
    pub per_second: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct FallRules {
    pub safe_speed: f32,
    /// The damage for each metre a second over that.
    pub per_speed: f32,
    pub kind: Option<DamageTypeId>,
}
