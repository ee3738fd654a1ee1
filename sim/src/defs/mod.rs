//! A game's definitions as loading leaves them: names interned, durations in ticks, angles in
//! radians, lengths in metres.

mod ability;
mod attribute;
mod class;
mod damage;
mod effect;
mod gate;
mod pickup;
mod state;
mod step;
mod table;
mod verb;
mod weapon;

pub use ability::{AbilityDef, Aimed, Cooldown, WeaponUse};
pub use attribute::{AttributeDef, HEALTH, MANA, PoolDef, SPEED, STAMINA};
pub use class::{ClassDef, Gait};
pub(crate) use damage::DamageRules;
pub use damage::DamageTypeDef;
pub use effect::{EffectDef, Lifetime, Modifier, ModifierKind, Refresh};
pub use gate::Gate;
pub(crate) use gate::{Demands, GateRule, Standing};
pub use pickup::PickupDef;
pub use state::StateDef;
pub(crate) use state::{Fact, StateRules};
pub use step::{Affects, Damage, Falloff, Magnitude, Outcome, Step, Target};
pub use table::Table;
pub use verb::Verb;
pub use weapon::{Guard, SlotDef, WeaponDef};
