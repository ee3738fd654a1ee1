//! What a client is told about the things in the world.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{
    AbilityId, Angle, AreaId, ClassId, DefId, EffectId, EntityDefId, EntityId, IdSet, ItemId,
    LooseId, Moment, PickupId, PlayerId, ProjectileId, StateId, TeamId, Tick, WeaponId,
    coding::{Activity, Maybe, Motion, Step, Toggles, Turn, field_table},
};

/// The most bytes that a character's private state takes. It may need several snapshots.
pub const MAX_OWNER_STATE_BYTES: usize = 8192;

/// What sort of thing an entity is, and so which table its `def` refers to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntityKind {
    #[default]
    Character,
    Pickup,
    /// A weapon that lies in the world.
    Weapon,
    Projectile,
    /// A lasting area, which stands on its position.
    Area,
    /// A thing that can be broken.
    Object,
    /// Items that lie in the world.
    Stack,
    /// An object that can be lifted.
    Loose,
    /// One that the game defines, and that is none of the above.
    Plain,
}

impl EntityKind {
    /// The [`DefId::KIND`] of the table that `def` refers to.
    pub fn def_kind(self) -> &'static str {
        match self {
            Self::Character | Self::Object => ClassId::KIND,
            Self::Pickup => PickupId::KIND,
            Self::Weapon => WeaponId::KIND,
            Self::Projectile => ProjectileId::KIND,
            Self::Area => AreaId::KIND,
            Self::Stack => ItemId::KIND,
            Self::Loose => LooseId::KIND,
            Self::Plain => EntityDefId::KIND,
        }
    }
}

/// How far an ability has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    WindUp,
    Channel,
    Recovery,
}

/// An ability, a swing or a reload that is under way, as onlookers see it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Action {
    pub ability: AbilityId,
    pub stage: Stage,
    /// The low bits of the tick at which it began. It is not a count, which would change every tick.
    pub began: u16,
    /// How long it takes in all, unless it is cut short.
    pub ticks: u16,
}

impl Action {
    /// From 0 to 1 at `moment`, which is within minutes of `near`.
    pub fn progress(self, moment: Moment, near: Tick) -> f32 {
        let until_near = (near.0 as u16).wrapping_sub(self.began) as i16;
        let elapsed = f32::from(until_near) + moment.ticks_since(Moment::at(near));
        (elapsed / f32::from(self.ticks.max(1))).clamp(0.0, 1.0)
    }
}

field_table! {
    /// The public state of one entity. Fields that mean nothing for its kind hold their default.
    // Snapshots, journals and checksums all follow from this table.
    #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct EntityView, coded by EntityFields {
        id: EntityId;
        yaw: Angle => Turn::YAW;
        pitch: Angle => Turn::PITCH;
        /// In units of [`UNITS_PER_METRE`](crate::UNITS_PER_METRE); a character's feet.
        position: IVec3,
        /// The distance moved in its last tick, in the same units. On steady motion
        /// `position + n * velocity` is exact.
        velocity: IVec3 => Motion;
        /// Rounded up, so that only the dead show 0.
        health: u32 => Step(6);
        states: IdSet<StateId> => Toggles;
        effects: IdSet<EffectId> => Toggles;
        /// The weapon in its hands, which decides the upper-body overlay.
        weapon: Option<WeaponId> => Maybe(Step(1));
        /// The player whose pawn it is.
        player: Option<PlayerId> => Maybe(Step(2));
        def: u16 => Step(1);
        kind: EntityKind => Step(1);
        max_health: u32 => Step(6);
        team: Option<TeamId> => Maybe(Step(1));
        /// Counts its teleports, wrapping. It did not travel between two views that differ in this.
        warps: u8 => Step(0);
        /// What it is attached to or carried by. `position` is still in the world.
        parent: Option<EntityId> => Maybe(Step(4));
        /// The player who owns a plain entity.
        owner: Option<PlayerId> => Maybe(Step(2));
        /// What a character is in the middle of.
        action: Option<Action> => Maybe(Activity);
    }
}

impl EntityView {
    pub fn new(id: EntityId, kind: EntityKind, def: u16, position: IVec3) -> Self {
        Self { id, kind, def, position, ..Self::default() }
    }
}
