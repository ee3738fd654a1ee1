//! A game's definitions as loading leaves them: names interned, durations in ticks, angles in
//! radians, lengths in metres.

mod ability;
mod attribute;
mod class;
mod condition;
mod custom;
mod damage;
mod effect;
mod entity;
mod expression;
mod gate;
mod import;
mod interest;
mod location;
mod mind;
mod name_pattern;
mod outcome;
mod period;
mod scope;
mod state;
mod step;
mod table;
mod variable;

pub(crate) use ability::Timing;
pub use ability::{AbilityDef, Aimed, Cooldown, Hold, Trigger, WeaponUse};
pub use attribute::{AttributeDef, HEALTH, MANA, PoolDef, SPEED, STAMINA};
pub(crate) use class::Loot;
pub use class::{Agility, ClassDef, Gait, Posture};
pub(crate) use condition::{Condition, Requirement, Requirements};
pub(crate) use custom::Consequences;
pub use custom::{CustomAction, MessageDef, Recipients};
pub use damage::DamageTypeDef;
pub(crate) use damage::{DamageRules, Drowning, FallRules};
pub use effect::{EffectDef, Lifetime, Modifier, ModifierKind, Refresh, Reveal};
pub use entity::{Blocks, EntityDef, Prefab};
pub use expression::Amount;
pub(crate) use expression::{Captures, Expression, Function, Input, MAX_CAPTURES};
pub use gate::Gate;
pub(crate) use gate::{Demands, GateInput, GateRule};
pub use import::{ImportClass, ImportTable, LevelMovement, Material, Role};
pub use interest::{Interest, Relevance};
pub(crate) use location::{Anchor, HistoryRules, SHORT_OF_A_WALL};
pub use location::{Location, Way};
pub use mind::{Claims, Deed, Goal, Mind, MindAction, Perception, Sensed, Skill, Whom};
pub(crate) use name_pattern::Authorship;
pub(crate) use outcome::Branches;
pub use outcome::{Damage, Falloff, Outcome, Pull, Summon, When};
pub(crate) use period::{Carry, PulseTimer};
pub use period::{Period, Pulses};
pub(crate) use scope::{Facts, HitContext, Operand, Progress, Scope};
pub use state::StateDef;
pub(crate) use state::{Fact, StateRules};
pub use step::{Affects, Scatter, Step, Target};
pub use table::{AnyTable, Table};
pub(crate) use variable::MAX_INTEGER;
pub use variable::{
    GameEventDef, GameFieldDef, HolderKind, Party, Readers, ValueSource, ValueType, VariableDef,
    VariableLifetime,
};

pub use crate::features::defs::*;
