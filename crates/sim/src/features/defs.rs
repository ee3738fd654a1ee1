//! The features' definitions, which [`crate::defs`] offers beside the kernel's.

pub use super::areas::defs::AreaDef;
pub use super::carrying::defs::{CarryRules, LooseDef};
pub use super::dialogue::defs::choice_id;
pub(crate) use super::dialogue::defs::{ChoiceDef, DialogueDef, Guarded, Jump, NodeDef};
pub use super::interaction::Interaction;
pub(crate) use super::inventory::defs::MAX_COUNT;
pub use super::inventory::defs::{Equipment, ItemDef, Usage};
pub use super::menus::defs::Menu;
pub(crate) use super::menus::defs::{JournalDef, MenuRules, RegionDef};
pub use super::pickups::defs::{PickupDef, PickupRules};
pub use super::projectiles::defs::ProjectileDef;
pub use super::props::cue::{PropCue, PropCueKind};
pub use super::props::defs::PropDef;
pub(crate) use super::props::mechanism::{
    Base, Blocked, Course, Keyframe, Mark, Mechanism, Pace, Push, Reaction, Reactions,
};
pub use super::props::mechanism::{Params, Play, PropStateDef};
pub(crate) use super::stealth::defs::{BreathRules, HeartRules};
pub use super::stealth::defs::{HideDef, SeatDef};
pub use super::verbs::Verb;
pub use super::weapons::defs::{DropPolicy, Guard, SlotDef, WeaponDef};
pub(crate) use super::{
    cutscenes::defs::{CutsceneDef, Quorum},
    puzzles::defs::PuzzleDef,
    spawners::defs::Spawner,
    story::defs::Story,
    trials::defs::TrialDef,
};
