//! Identities of live things, and of the definitions in a game's data.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident($repr:ty)) => {
        $(#[$doc])*
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
        )]
        pub struct $name(pub $repr);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

id! {
    /// A player's record in a room. It outlives the player's pawns.
    PlayerId(u32)
}
id! {
    /// A thing in the world. Each life of a player is a new entity. Ids wrap, so their order
    /// is for sorting only.
    EntityId(u32)
}

impl EntityId {
    /// No entity ever has this id.
    pub const NOBODY: Self = Self(0);
}

id! {
    /// Counts a character's lives, wrapping. 0 until the first spawn.
    Life(u16)
}
id! {
    /// Numbers a client's intents, wrapping.
    IntentSeq(u16)
}
id! {
    /// A thing on a HUD. Ids start again after a reset.
    WidgetId(u32)
}

/// The position of a definition in its table. Authors use names; loading interns them.
pub trait DefId: Copy + Eq {
    /// The name by which serde knows it, and sets of it.
    const KIND: &'static str;

    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! def_ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Every [`DefId::KIND`].
        pub const DEF_KINDS: &[&str] = &[$(stringify!($name)),*];
        $(
        id! { $(#[$doc])* $name(u16) }

        impl DefId for $name {
            const KIND: &'static str = stringify!($name);

            fn from_index(index: usize) -> Self {
                Self(index as u16)
            }

            fn index(self) -> usize {
                usize::from(self.0)
            }
        }
        )*
    };
}

def_ids! {
    /// An ability.
    AbilityId,
    /// An action of the gating table, such as `Action.Move.Jump`.
    ActionId,
    /// A kind of lasting area.
    AreaId,
    /// An attribute, such as health.
    AttributeId,
    /// A character class.
    ClassId,
    /// Something for clients to show or play.
    CueId,
    /// A cutscene.
    CutsceneId,
    /// A kind of damage.
    DamageTypeId,
    /// A dialogue graph.
    DialogueId,
    /// An effect.
    EffectId,
    /// A place where equipment is worn.
    EquipmentSlotId,
    /// A kind of plain entity.
    EntityDefId,
    /// An event that the game declares.
    GameEventId,
    /// A kind of item.
    ItemId,
    /// An entry of the journal.
    JournalId,
    /// A kind of loose object.
    LooseId,
    /// A node of a dialogue graph.
    NodeId,
    /// A phase of the match, such as `InGame`.
    PhaseId,
    /// A kind of pickup.
    PickupId,
    /// A named point or zone of the level.
    PlaceId,
    /// A kind of projectile.
    ProjectileId,
    /// A prop.
    PropId,
    /// One of a prop's states.
    PropStateId,
    /// A region of the map.
    RegionId,
    /// A puzzle.
    PuzzleId,
    /// A script that the game's data names.
    ScriptId,
    /// A class of weapon slot.
    SlotId,
    /// A character state, such as `Crouching`.
    StateId,
    /// A tag.
    TagId,
    /// A team.
    TeamId,
    /// An entry of `[text]`.
    TextId,
    /// A trial.
    TrialId,
    /// A variable, or a flag.
    VariableId,
    /// A kind of weapon.
    WeaponId,
}
