//! A game's definitions as loading leaves them: names interned, durations in ticks, angles in
//! radians, lengths in metres.

mod ability;
mod area;
mod attribute;
mod class;
mod condition;
mod cover;
mod custom;
mod damage;
mod effect;
mod flag;
mod gate;
mod interest;
mod item;
mod loose;
mod mechanism;
mod menu;
mod pickup;
mod projectile;
mod prop;
mod prop_cue;
mod state;
mod step;
mod table;
mod verb;
mod weapon;

pub use ability::{AbilityDef, Aimed, Cooldown, Trigger, WeaponUse};
pub use area::AreaDef;
pub use attribute::{AttributeDef, HEALTH, MANA, PoolDef, SPEED, STAMINA};
pub(crate) use class::Loot;
pub use class::{Agility, ClassDef, Gait, Posture};
pub(crate) use condition::{Condition, Facts, Operand, Progress, Requirement, Requirements};
pub(crate) use cover::{BreathRules, HeartRules};
pub use cover::{HideDef, SeatDef};
pub(crate) use custom::Consequences;
pub use custom::{CustomAction, MessageDef, Recipients};
pub use damage::DamageTypeDef;
pub(crate) use damage::{DamageRules, FallRules};
pub use effect::{EffectDef, Lifetime, Modifier, ModifierKind, Refresh};
pub use flag::FlagDef;
pub(crate) use flag::MAX_FLAG;
pub use gate::Gate;
pub(crate) use gate::{Demands, GateRule, Standing};
pub use interest::{Interest, Relevance};
pub(crate) use item::MAX_COUNT;
pub use item::{Equipment, ItemDef, Usage};
pub use loose::{CarryRules, LooseDef};
pub(crate) use mechanism::{
    Base, Blocked, Course, Keyframe, Mark, Mechanism, Pace, Push, Reaction, Reactions,
};
pub use mechanism::{Params, Play, PropStateDef};
pub use menu::Menu;
pub(crate) use menu::{JournalDef, MenuRules, RegionDef};
pub use pickup::{PickupDef, Taking};
pub use projectile::ProjectileDef;
pub use prop::PropDef;
pub use prop_cue::{PropCue, PropCueKind};
pub use state::StateDef;
pub(crate) use state::{Fact, StateRules};
pub use step::{Affects, Damage, Falloff, Magnitude, Outcome, Step, Target};
pub use table::Table;
pub use verb::Verb;
pub use weapon::{Fate, Guard, SlotDef, WeaponDef};
