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
mod gate;
mod import;
mod interest;
mod mind;
mod name_pattern;
mod period;
mod state;
mod step;
mod table;
mod variable;

pub use ability::{AbilityDef, Aimed, Cooldown, Trigger, WeaponUse};
pub use attribute::{AttributeDef, HEALTH, MANA, PoolDef, SPEED, STAMINA};
pub(crate) use class::Loot;
pub use class::{Agility, ClassDef, Gait, Posture};
pub(crate) use condition::{Condition, Facts, Operand, Progress, Requirement, Requirements};
pub(crate) use custom::Consequences;
pub use custom::{CustomAction, MessageDef, Recipients};
pub use damage::DamageTypeDef;
pub(crate) use damage::{DamageRules, Drowning, FallRules};
pub use effect::{EffectDef, Lifetime, Modifier, ModifierKind, Refresh};
pub use entity::{Blocks, EntityDef, Prefab};
pub use gate::Gate;
pub(crate) use gate::{Demands, GateInput, GateRule};
pub use import::{ImportClass, ImportTable, LevelMovement, Material, Role};
pub use interest::{Interest, Relevance};
pub use mind::{Claims, Deed, Goal, Mind, MindAction, Perception, Sensed, Skill, Whom};
pub(crate) use name_pattern::Authorship;
pub(crate) use period::{Carry, PulseTimer};
pub use period::{Period, Pulses};
pub use state::StateDef;
pub(crate) use state::{Fact, StateRules};
pub use step::{Affects, Damage, Falloff, Magnitude, Outcome, Step, Target};
pub use table::{AnyTable, Table};
pub(crate) use variable::MAX_INTEGER;
pub use variable::{
    GameEventDef, GameFieldDef, HolderKind, Party, Readers, ValueSource, ValueType, VariableDef,
    VariableLifetime,
};

pub use crate::features::defs::*;
