//! Things that happened, as opposed to how things are.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{
    AbilityId, EffectId, EntityId, IntentSeq, Life, MatchStatus, PickupId, PlayerId, PlayerInfo,
    Refusal, WeaponId,
};

/// A character as an event names it. The entity may be gone by the time the event is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Actor {
    pub entity: EntityId,
    pub player: Option<PlayerId>,
}

/// The means by which an instigator did something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    Weapon(WeaponId),
    Ability(AbilityId),
    Effect(EffectId),
    Pickup(PickupId),
    /// An operator's or a test's order.
    Directive,
}

/// Why an ability ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EndReason {
    Completed,
    Cancelled,
    Interrupted,
    CommitFailed,
    TargetLost,
    Died,
    Unequipped,
    Disconnected,
    PhaseChanged,
    TimedOut,
}

/// Something that happened in a tick. Events reach a client reliably and in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A player joined, or its line of the scoreboard changed.
    PlayerUpdated(PlayerInfo),
    PlayerLeft {
        player: PlayerId,
    },
    MatchUpdated(MatchStatus),
    /// An intent was carried out.
    Accepted {
        intent: IntentSeq,
    },
    /// An intent was refused, or, with no `intent`, a held control.
    Refused {
        intent: Option<IntentSeq>,
        refusal: Refusal,
    },
    /// A life began. `respawn` is false for a player's first.
    Spawned {
        who: Actor,
        life: Life,
        respawn: bool,
    },
    Jumped {
        who: Actor,
    },
    Landed {
        who: Actor,
    },
    AbilityStarted {
        who: Actor,
        ability: AbilityId,
    },
    AbilityCommitted {
        who: Actor,
        ability: AbilityId,
    },
    AbilityEnded {
        who: Actor,
        ability: AbilityId,
        reason: EndReason,
    },
    /// A ray was cast, for clients to draw.
    Traced {
        who: Actor,
        cause: Cause,
        from: IVec3,
        to: IVec3,
    },
    /// `amount` is the health lost, after mitigation.
    Damaged {
        victim: Actor,
        instigator: Option<Actor>,
        cause: Cause,
        amount: f32,
    },
    Died {
        victim: Actor,
        killer: Option<Actor>,
        cause: Cause,
    },
    Collected {
        who: Actor,
        pickup: PickupId,
    },
}
