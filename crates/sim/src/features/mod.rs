//! The optional parts of a game. Each folder holds one feature's definitions, loader, state, verbs
//! and step. A feature's state is private to it, and it reaches the world through the kernel's
//! methods. The kernel calls features from [`load`], [`hooks`], [`character_hooks`] and
//! [`verbs`].

pub(crate) mod areas;
pub(crate) mod carrying;
pub(crate) mod character_hooks;
pub(crate) mod cutscenes;
pub(crate) mod defs;
pub(crate) mod dialogue;
mod foresight;
pub(crate) mod hooks;
pub(crate) mod hud;
mod interaction;
pub(crate) mod inventory;
pub(crate) mod load;
pub(crate) mod menus;
pub(crate) mod pickups;
pub(crate) mod projectiles;
pub(crate) mod props;
pub(crate) mod puzzles;
pub(crate) mod scripts;
pub(crate) mod spawners;
pub(crate) mod stealth;
pub(crate) mod story;
mod timers;
pub(crate) mod trials;
mod usage;
pub(crate) mod verbs;
pub(crate) mod weapons;
pub(crate) mod zones;

use serde::{Deserialize, Serialize};

use crate::{Rules, secrets::Secrets, variant::variants};

pub use self::{
    carrying::CarriedObject,
    hud::Viewers,
    pickups::PickupPlace,
    props::{Askers, Cover, Operation, Presence, PropStop, PropUse, Survey},
    scripts::{
        Program, ScriptCost, ScriptDef, ScriptEngine, ScriptMessage, ScriptValue, Scripts, Vm,
    },
    weapons::Weapon,
    zones::defs::{Place, ZoneShape},
};
/// Every pawn has one. It is no [`Part`], as those are copied and looked up at each use.
pub(crate) use weapons::Loadout;

/// A game uses a feature if it defines something of it. One that it does not use is never run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Weapons,
    /// Anything that lies on the ground to be taken.
    Pickups,
    Inventory,
    Carrying,
    Props,
    Stealth,
    Menus,
    Dialogue,
    Puzzles,
    Trials,
    Cutscenes,
    Projectiles,
    Areas,
    Spawners,
    Abilities,
    Journal,
    Map,
    Scripts,
    /// Zones, and entities that can be touched.
    Zones,
}

/// A bit for each [`Feature`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Features(u32);

impl Features {
    pub fn used_by(rules: &Rules, secrets: &Secrets) -> Self {
        let (has_weapons, has_items) = (!rules.weapons.is_empty(), !rules.items.is_empty());
        let has_hiding_places = rules.props.iter().any(|(_, def)| def.hide.is_some());
        let has_menus = rules.menus.states.iter().any(Option::is_some);
        let has_zones = secrets.named_places.iter().any(|(_, it)| it.shape.is_some());
        let all = [
            (Feature::Weapons, has_weapons),
            (Feature::Pickups, has_weapons || has_items || !rules.pickups.is_empty()),
            (Feature::Inventory, has_items),
            (Feature::Carrying, !rules.loose.is_empty()),
            (Feature::Props, !rules.props.is_empty()),
            (Feature::Stealth, has_hiding_places || rules.heart.is_declared),
            (Feature::Menus, has_menus || !secrets.regions.is_empty()),
            (Feature::Dialogue, !secrets.story.dialogues.is_empty()),
            (Feature::Puzzles, !secrets.story.puzzles.is_empty()),
            (Feature::Trials, !secrets.story.trials.is_empty()),
            (Feature::Cutscenes, !secrets.story.cutscenes.is_empty()),
            (Feature::Projectiles, !rules.projectiles.is_empty()),
            (Feature::Areas, !rules.areas.is_empty()),
            (Feature::Spawners, !secrets.places.spawners.is_empty()),
            (Feature::Abilities, !rules.abilities.is_empty()),
            (Feature::Journal, !secrets.journal.is_empty()),
            (Feature::Map, !secrets.regions.is_empty()),
            (Feature::Scripts, !secrets.scripts.entries.is_empty()),
            (Feature::Zones, has_zones || rules.entities.iter().any(|(_, it)| it.touch.is_some())),
        ];
        Self(all.into_iter().map(|(feature, is_used)| u32::from(is_used) << feature as u32).sum())
    }
}

impl Rules {
    pub fn uses(&self, feature: Feature) -> bool {
        self.features.0 >> feature as u32 & 1 == 1
    }
}

/// What each feature keeps in a world, beside its entities.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct FeatureStates {
    pickups: pickups::State,
    inventory: inventory::State,
    carrying: carrying::State,
    props: props::State,
    stealth: stealth::State,
    dialogue: dialogue::State,
    puzzles: puzzles::State,
    trials: trials::State,
    cutscenes: cutscenes::State,
    projectiles: projectiles::State,
    spawners: spawners::State,
    timers: timers::State,
    zones: zones::State,
    hud: hud::State,
}

variants! {
    /// What an entity is, with the state that only that kind has.
    #[derive(Clone, Serialize, Deserialize)]
    enum Kind {
        Pawn(crate::world::PawnOf),
        Plain(crate::world::Plain),
        Lying(pickups::Lying),
        Loose(carrying::Loose),
        Projectile(projectiles::Projectile),
        Area(areas::Area),
    }
}

variants! {
    /// State that a pawn has only while it uses a feature.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    enum Part {
        Vitals(stealth::Vitals),
        Attachment(props::PropAttachment),
        HeldUse(props::HeldUse),
        Carried(carrying::CarriedObject),
        PhotoCamera(menus::PhotoCamera),
    }
}

pub(crate) use hud::markers::MarkerDef;
