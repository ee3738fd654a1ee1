//! The small types that events are made of.

use serde::{Deserialize, Serialize};

use super::field::{EventField, Field, FieldType};
use crate::{
    AbilityId, ActionId, AreaId, EffectId, EntityId, ItemId, LooseId, PickupId, PlayerId, PropId,
    Value, WeaponId,
};

/// A character or another entity, as an event names it. The entity may be gone by the time the event is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Actor {
    pub entity: EntityId,
    pub player: Option<PlayerId>,
}

/// The means by which an instigator did something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Weapon(WeaponId),
    Ability(AbilityId),
    Effect(EffectId),
    Pickup(PickupId),
    /// An area that the level placed.
    Hazard(AreaId),
    Fall,
    /// The player left its team, or went to watch.
    Forfeit,
    /// The game mode's doing.
    Mode,
    /// A trial or a cutscene.
    Story,
    /// An operator's or a test's order.
    Directive,
    /// An action that the game adds.
    Action(ActionId),
    Prop(PropId),
    Item(ItemId),
    /// A thrown object.
    Loose(LooseId),
    /// Finding a region, or reading a journal entry.
    Finding,
    Drowning,
}

/// One value of an event that a game declares.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameField {
    /// None if it was not given, or the receiver may not know it.
    pub value: Option<Value>,
    /// A position that the game discloses to the whole audience, seen or not.
    pub is_public: bool,
}

macro_rules! keywords {
    ($($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $key:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$about])* #[serde(rename = $key)] $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            /// Every variant's name in JSON and data files.
            pub const KEYS: &[&str] = &[$($key),*];

            pub const fn key(self) -> &'static str {
                Self::KEYS[self as usize]
            }
        }

        impl EventField for $name {
            const TYPE: FieldType = FieldType::Keyword(Self::KEYS);

            fn read(&self) -> Field<'_> {
                Field::Keyword(self.key())
            }
        }

        impl super::fog::Harmless for $name {}
    )*};
}

/// A direction, to within about half a degree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Direction([i8; 3]);

impl Direction {
    pub fn of(way: glam::Vec3) -> Self {
        Self((way.normalize_or_zero() * 127.0).round().to_array().map(|it| it as i8))
    }

    /// Of length 1.
    pub fn vector(self) -> glam::Vec3 {
        glam::Vec3::from(self.0.map(f32::from)).normalize_or_zero()
    }
}

keywords! {
    /// What a shot or a projectile met.
    Surface {
        Level = "level",
        Prop = "prop",
        Entity = "entity",
        Body = "body",
    }

    /// Why an ability ended.
    EndReason {
        Completed = "completed",
        Cancelled = "cancelled",
        Interrupted = "interrupted",
        CommitFailed = "commit_failed",
        TargetLost = "target_lost",
        Died = "died",
        Unequipped = "unequipped",
        Disconnected = "disconnected",
        PhaseChanged = "phase_changed",
        TimedOut = "timed_out",
    }
    /// What came of picking up a weapon.
    WeaponResult {
        /// One of its kind was carried already, and took its rounds.
        Refilled = "refilled",
        /// It is in hand.
        Accepted = "accepted",
        /// It is in a slot, and the hands are as they were.
        Stored = "stored",
    }
    /// Why a conversation, a puzzle, a trial or a cutscene is over.
    Ending {
        Completed = "completed",
        Left = "left",
        Died = "died",
        OutOfReach = "out_of_reach",
        Interrupted = "interrupted",
        TimedOut = "timed_out",
        Failed = "failed",
        Skipped = "skipped",
    }
    /// What an unseen thing sounded like.
    SoundKind {
        Shot = "shot",
        Blast = "blast",
        /// Of one who hides.
        Breath = "breath",
        /// Of one who held its breath for too long.
        Gasp = "gasp",
    }
    /// An option of the settings menu. An intent's subject is its position in [`Self::ALL`].
    Preference {
        /// Touching a thing takes it.
        AutoPickUp = "auto_pick_up",
        /// An empty weapon in hand is reloaded.
        AutoReload = "auto_reload",
        /// Equipment is put on as it is gained, if its slot is free.
        AutoEquip = "auto_equip",
    }
}

impl Preference {
    pub const fn is_on_by_default(self) -> bool {
        matches!(self, Self::AutoPickUp)
    }
}
