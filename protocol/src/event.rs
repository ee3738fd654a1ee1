//! Things that happened, as opposed to how things are.

use std::sync::Arc;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{
    AbilityId, ActionId, AreaId, AttributeId, ClassId, CueId, EffectId, EntityId, FlagId,
    IntentSeq, ItemId, JournalEntry, Life, LooseId, MatchStatus, PickupId, Playback, PlayerId,
    PlayerInfo, Preference, PropId, PropStateId, Refusal, Region, StoryEvent, WeaponId,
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
    /// A life began. `respawn` is true if it follows a death in the same match.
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
    /// `amount` is the health lost, and `absorbed` what the guard, resistance, armour and shield
    /// stopped.
    Damaged {
        victim: Actor,
        instigator: Option<Actor>,
        cause: Cause,
        amount: f32,
        absorbed: f32,
        headshot: bool,
    },
    Restored {
        who: Actor,
        instigator: Option<Actor>,
        cause: Cause,
        pool: AttributeId,
        amount: f32,
    },
    /// The kill feed. A party that is out of view has the entity [`EntityId::NOBODY`].
    Died {
        victim: Actor,
        killer: Option<Actor>,
        cause: Cause,
        assists: Vec<PlayerId>,
    },
    /// A thing that can be broken was.
    Broken {
        object: Actor,
        class: ClassId,
        by: Option<Actor>,
    },
    /// A new life began where the last one ended.
    Revived {
        who: Actor,
        life: Life,
        by: Option<Actor>,
    },
    Collected {
        who: Actor,
        pickup: PickupId,
    },
    WeaponTaken {
        who: Actor,
        weapon: WeaponId,
        result: WeaponResult,
    },
    WeaponDropped {
        who: Actor,
        weapon: WeaponId,
    },
    /// News for one player, or with no `of` for the room.
    Story {
        of: Option<PlayerId>,
        news: Box<StoryEvent>,
    },
    /// Something for clients to show or play.
    Cue {
        cue: CueId,
        at: IVec3,
        on: Option<Actor>,
    },
    /// Chat, or a game's own message. With no `from`, the server sent it.
    Message {
        action: ActionId,
        from: Option<PlayerId>,
        body: Vec<u8>,
    },
    /// Flags, props and all that players have gathered are as when a match begins.
    Reset,
    /// A prop has a new course.
    PropPlayed {
        prop: PropId,
        playback: Box<Playback>,
    },
    /// It is never sent: each end works it out from the prop's course.
    PropReached {
        prop: PropId,
        state: PropStateId,
    },
    /// An instant use took effect, or a held one was completed.
    PropUsed {
        who: Actor,
        prop: PropId,
    },
    /// A flag of the room, or with `of` a personal one, has a new value.
    FlagChanged {
        flag: FlagId,
        value: i32,
        of: Option<Actor>,
    },
    /// `count` is how many are held now.
    ItemsChanged {
        who: Actor,
        item: ItemId,
        count: u16,
    },
    /// Equipment was put on or taken off.
    Equipped {
        who: Actor,
        item: ItemId,
        worn: bool,
    },
    Grabbed {
        who: Actor,
        object: LooseId,
    },
    LetGo {
        who: Actor,
        object: LooseId,
        thrown: bool,
    },
    JournalWritten {
        who: Actor,
        entry: Arc<JournalEntry>,
    },
    /// Every entry so far has been read.
    JournalRead {
        who: Actor,
    },
    RegionFound {
        who: Actor,
        region: Arc<Region>,
    },
    /// Every region so far has been seen on the map.
    MapRead {
        who: Actor,
    },
    SettingChanged {
        who: Actor,
        setting: Preference,
        on: bool,
    },
    /// Something out of sight was loud, within some metres of `near`.
    Heard {
        kind: SoundKind,
        near: IVec3,
    },
}

/// What an unseen thing sounded like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SoundKind {
    Shot,
    Blast,
    /// Of one who hides.
    Breath,
    /// Of one who held its breath for too long.
    Gasp,
}

/// What came of meeting a weapon. The fourth result, rejection, changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WeaponResult {
    /// One of its kind was carried already, and took its rounds.
    Refilled,
    /// It is in hand.
    Accepted,
    /// It is in a slot, and the hands are as they were.
    Stored,
}
