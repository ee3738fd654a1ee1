//! Things that happened, as opposed to how things are. Each is described here once: its encoding,
//! its words in scenarios and JSON, and what the fog of war withholds of it all follow.

mod field;
mod fog;
mod parts;

use std::sync::Arc;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use self::{
    field::EventField,
    fog::{Withhold, anonymous, disclosed},
};
pub use self::{
    field::{Field, FieldType},
    fog::{Mention, Receiver},
    parts::{
        Actor, Cause, Direction, EndReason, Ending, GameField, Preference, SoundKind, Surface,
        WeaponResult,
    },
};
use crate::{
    AbilityId, ActionId, AttributeId, ClassId, CueId, EntityDefId, GameEventId, Holder, IntentSeq,
    ItemId, JournalEntry, Life, LooseId, MatchStatus, PickupId, Playback, PlayerId, PlayerInfo,
    ProjectileId, PropId, PropStateId, Refusal, Region, Round, StoryEvent, Value, VariableId,
    WeaponId, Widget, WidgetId,
};

/// A kind of event, and the key and type of each of its fields.
#[derive(Clone, Copy, Debug)]
pub struct EventKind {
    /// Its name in scenarios and JSON. One that only keeps a client up to date has none.
    pub word: Option<&'static str>,
    pub fields: &'static [(&'static str, FieldType)],
}

macro_rules! or {
    (, $default:expr) => {
        $default
    };
    ($given:expr, $default:expr) => {
        $given
    };
}

/// A row is `Variant = "word" { field as "key": Type => rule }`. The word, the key and the rule are
/// optional. Without a rule, the fog of war goes by the type, and one that has no rule does not compile.
macro_rules! events {
    ($(
        $(#[$doc:meta])* $kind:ident $(= $word:literal)?
        $(($whole:ident: $whole_type:ty))?
        $({ $($field:ident $(as $key:literal)?: $type:ty $(=> $rule:ident)?),* $(,)? })?,
    )*) => {
        /// Something that happened in a tick. Events reach a client reliably and in order.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Event {
            $($(#[$doc])* $kind $(($whole_type))? $({ $($field: $type),* })?,)*
        }

        impl Event {
            pub const KINDS: &[EventKind] = &[$(EventKind {
                word: or!($(Some($word))?, None),
                fields: &[$($((or!($($key)?, stringify!($field)), <$type>::TYPE)),*)?],
            }),*];

            /// See [`EventKind::word`].
            pub fn word(&self) -> Option<&'static str> {
                match self {
                    $(Self::$kind { .. } => or!($(Some($word))?, None),)*
                }
            }

            /// Calls `visit` with each field's key and value, in order.
            pub fn visit_fields<'a>(&'a self, mut visit: impl FnMut(&'static str, Field<'a>)) {
                match self {
                    $(Self::$kind $(($whole))? $({ $($field),* })? => {
                        $(visit(stringify!($whole), $whole.read());)?
                        $($(visit(or!($($key)?, stringify!($field)), $field.read());)*)?
                    })*
                }
            }

            /// Takes out what the receiver may not know. False if it may not know of the event at all.
            fn withhold(&mut self, to: &mut impl Receiver) -> bool {
                match self {
                    $(Self::$kind $(($whole))? $({ $($field),* })? => {
                        true $(&& $whole.withhold(to))?
                            $($(&& or!($($rule)?, Withhold::withhold)($field, to))*)?
                    })*
                }
            }
        }
    };
}

events! {
    /// A player joined, or its line of the scoreboard changed.
    PlayerUpdated(info: PlayerInfo),
    PlayerLeft { player: PlayerId },
    MatchUpdated(status: MatchStatus),
    /// An intent was carried out.
    Accepted { intent: IntentSeq },
    /// An intent was refused, or, with no `intent`, a held control.
    Refused = "refused" { intent: Option<IntentSeq>, refusal: Refusal },
    /// A life began. `respawn` is true if it follows a death in the same match.
    Spawned = "spawned" { who: Actor, life: Life, respawn: bool },
    Jumped = "jumped" { who: Actor },
    Landed = "landed" { who: Actor },
    AbilityStarted = "ability_started" { who: Actor, ability: AbilityId },
    AbilityCommitted = "ability_committed" { who: Actor, ability: AbilityId },
    AbilityEnded = "ability_ended" { who: Actor, ability: AbilityId, reason: EndReason },
    /// A ray was cast, for clients to draw. It passes through a body that the client cannot see.
    /// If it met anything, `normal` points out of that `surface`.
    Traced = "traced" {
        who: Actor,
        cause: Cause,
        from: IVec3 => disclosed,
        to: IVec3 => disclosed,
        normal: Option<Direction>,
        surface: Option<Surface>,
    },
    /// It is never sent: a client predicts it of its own character.
    Launched = "launched" { who: Actor, projectile: ProjectileId, from: IVec3 => disclosed, direction: Direction, speed: f32 },
    /// `amount` is the health lost, and `absorbed` what the guard, resistance, armour and shield
    /// stopped. `at` and `normal` say where the body was hit, if the instigator is known.
    Damaged = "damaged" {
        victim as "who": Actor,
        instigator as "by": Option<Actor>,
        cause: Cause,
        amount: f32,
        absorbed: f32,
        headshot: bool,
        at: Option<IVec3> => disclosed,
        normal: Option<Direction>,
    },
    Restored = "restored" {
        who: Actor,
        instigator as "by": Option<Actor>,
        cause: Cause,
        pool: AttributeId,
        amount: f32,
    },
    /// The kill feed. A party that is out of view has the entity [`EntityId::NOBODY`](crate::EntityId::NOBODY).
    Died = "died" {
        victim as "who": Actor => anonymous,
        killer as "by": Option<Actor> => anonymous,
        cause: Cause,
        assists as "assist": Vec<PlayerId>,
    },
    /// A character of a class with `object = true` lost its last health.
    Broken = "broken" { object as "who": Actor, by: Option<Actor>, class: ClassId },
    /// A plain entity lost its last health.
    Destroyed = "destroyed" { who: Actor, by: Option<Actor>, entity: EntityDefId },
    /// A new life began where the last one ended.
    Revived = "revived" { who: Actor, life: Life, by: Option<Actor> },
    Collected = "collected" { who: Actor, pickup: PickupId },
    WeaponTaken = "weapon_taken" { who: Actor, weapon: WeaponId, result: WeaponResult },
    WeaponDropped = "weapon_dropped" { who: Actor, weapon: WeaponId },
    /// News for one player, or with no `of` for the room.
    Story { of as "who": Option<PlayerId>, news: Box<StoryEvent> },
    /// Something for clients to show or play. `direction` points out of the `surface` that was hit,
    /// or else is the way that its user aims. `size` is in metres.
    Cue = "cue" {
        cue: CueId,
        at: IVec3 => disclosed,
        on as "who": Option<Actor>,
        by: Option<Actor>,
        direction: Option<Direction>,
        surface: Option<Surface>,
        size: Option<f32>,
    },
    /// Chat, or a game's own message. With no `from`, the server sent it.
    Message = "message" { from as "who": Option<PlayerId>, action: ActionId, body: Vec<u8> },
    /// Variables, props, the round, widgets and all that players have gathered are as when a match begins.
    Reset,
    /// A prop has a new course.
    PropPlayed { prop: PropId, playback: Box<Playback> },
    /// It is never sent: each end works it out from the prop's course.
    PropReached = "reached" { prop: PropId, state: PropStateId },
    /// An instant use took effect, or a held one was completed.
    PropUsed = "used" { who: Actor, prop: PropId },
    /// With no `value`, it has its default again, or the client may no longer know it.
    VariableChanged = "variable_changed" { holder as "who": Holder, variable: VariableId, value: Option<Value> },
    /// One of the game's own events. Its fields are in the order that they were declared.
    Game = "game_event" { event as "name": GameEventId, fields: Vec<GameField> },
    /// `count` is how many are held now.
    ItemsChanged = "items_changed" { who: Actor, item: ItemId, count as "held": u16 },
    /// Equipment was put on or taken off.
    Equipped = "equipped" { who: Actor, item: ItemId, worn: bool },
    Grabbed = "grabbed" { who: Actor, object as "loose": LooseId },
    LetGo = "let_go" { who: Actor, object as "loose": LooseId, thrown: bool },
    JournalWritten = "journal_written" { who: Actor, entry: Arc<JournalEntry> },
    /// Every entry so far has been read.
    JournalRead { who: Actor },
    RegionFound = "region_found" { who: Actor, region: Arc<Region> },
    /// Every region so far has been seen on the map.
    MapRead { who: Actor },
    SettingChanged { who: Actor, setting: Preference, on: bool },
    /// Something out of sight was loud, within some metres of `near`.
    Heard { kind: SoundKind, near: IVec3 => disclosed },
    RoundUpdated(round: Round),
    /// With no `widget`, it is gone. A marker is meant to show its viewers what they cannot see.
    WidgetChanged { id: WidgetId, widget: Option<Arc<Widget>> => disclosed },
}
