//! What a client is told about the things in the world.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{Angle, EffectId, EntityId, IdSet, PlayerId, StateId, TeamId, WeaponId};

/// The most bytes that a character's private state takes, so that it always fits in a datagram.
pub const MAX_OWNER_STATE_BYTES: usize = 920;

/// What sort of thing an entity is, and so which table its `def` refers to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum EntityKind {
    /// `def` is a `ClassId`.
    #[default]
    Character,
    /// `def` is a `PickupId`.
    Pickup,
    /// A weapon that lies in the world. `def` is a `WeaponId`.
    Weapon,
    /// `def` is a `ProjectileId`.
    Projectile,
    /// A lasting area, which stands on its position. `def` is an `AreaId`.
    Area,
    /// A thing that can be broken. `def` is a `ClassId`.
    Object,
    /// Items that lie in the world. `def` is an `ItemId`.
    Stack,
    /// An object that can be lifted. `def` is a `LooseId`.
    Loose,
    /// One that the game defines, and that is none of the above. `def` is an `EntityDefId`.
    Plain,
}

/// The public state of one entity. Fields that mean nothing for its kind hold their default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EntityView {
    pub id: EntityId,
    pub kind: EntityKind,
    pub def: u16,
    /// The player whose pawn it is.
    pub player: Option<PlayerId>,
    pub team: Option<TeamId>,
    /// In units of [`UNITS_PER_METRE`](crate::UNITS_PER_METRE); a character's feet.
    pub position: IVec3,
    /// The distance moved in its last tick, in the same units. On steady motion
    /// `position + n * velocity` is exact.
    pub velocity: IVec3,
    /// Counts its teleports, wrapping. It did not travel between two views that differ in this.
    pub warps: u8,
    pub yaw: Angle,
    pub pitch: Angle,
    /// Rounded up, so that only the dead show 0.
    pub health: u32,
    pub max_health: u32,
    pub states: IdSet<StateId>,
    pub effects: IdSet<EffectId>,
    /// The weapon in its hands, which decides the upper-body overlay.
    pub weapon: Option<WeaponId>,
    /// The player who owns a plain entity.
    pub owner: Option<PlayerId>,
    /// What it is attached to or carried by. `position` is still in the world.
    pub parent: Option<EntityId>,
}

impl EntityView {
    pub fn new(id: EntityId, kind: EntityKind, def: u16, position: IVec3) -> Self {
        Self { id, kind, def, position, ..Self::default() }
    }
}
