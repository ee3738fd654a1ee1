//! An event's fields, for code that reads every kind of event alike.

use std::sync::Arc;

use glam::IVec3;

use crate::{
    Actor, Cause, DefId, GameField, Holder, IntentSeq, JournalEntry, JournalId, Life, MatchStatus,
    Playback, PlayerId, PlayerInfo, Refusal, Region, RegionId, Round, StoryEvent, Value, Widget,
    WidgetId,
};

/// The value of one field.
#[derive(Clone, Copy, Debug)]
pub enum Field<'a> {
    /// It is empty, or of no interest to people.
    Nothing,
    Flag(bool),
    Number(f32),
    Keyword(&'static str),
    Bytes(&'a [u8]),
    Position(IVec3),
    Actor(Actor),
    Player(PlayerId),
    Players(&'a [PlayerId]),
    /// A [`DefId::KIND`], and an index into that table.
    Definition(&'static str, usize),
    Cause(Cause),
    Refusal(&'a Refusal),
    Story(&'a StoryEvent),
    Holder(Holder),
    Value(Value),
    GameFields(&'a [GameField]),
}

/// What a scenario may expect of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldType {
    Flag,
    Number,
    Keyword(&'static [&'static str]),
    Text,
    Character,
    /// Of this [`DefId::KIND`].
    Definition(&'static str),
    Cause,
    Refusal,
    /// The game declares its type.
    Declared,
    /// Nothing.
    Unlisted,
}

pub(super) trait EventField {
    const TYPE: FieldType;

    fn read(&self) -> Field<'_>;
}

impl<I: DefId> EventField for I {
    const TYPE: FieldType = FieldType::Definition(I::KIND);

    fn read(&self) -> Field<'_> {
        Field::Definition(I::KIND, self.index())
    }
}

impl<T: EventField> EventField for Option<T> {
    const TYPE: FieldType = T::TYPE;

    fn read(&self) -> Field<'_> {
        self.as_ref().map_or(Field::Nothing, T::read)
    }
}

macro_rules! fields {
    ($($type:ty: $kind:expr, |$it:pat_param| $read:expr;)*) => {$(
        impl EventField for $type {
            const TYPE: FieldType = $kind;

            fn read(&self) -> Field<'_> {
                let $it = self;
                $read
            }
        }
    )*};
}

fields! {
    bool: FieldType::Flag, |it| Field::Flag(*it);
    f32: FieldType::Number, |it| Field::Number(*it);
    u16: FieldType::Number, |it| Field::Number((*it).into());
    Vec<u8>: FieldType::Text, |it| Field::Bytes(it);
    IVec3: FieldType::Unlisted, |it| Field::Position(*it);
    crate::Direction: FieldType::Unlisted, |it| Field::Position(crate::to_units(it.vector()));
    Actor: FieldType::Character, |it| Field::Actor(*it);
    PlayerId: FieldType::Character, |it| Field::Player(*it);
    Vec<PlayerId>: FieldType::Character, |it| Field::Players(it);
    Holder: FieldType::Character, |it| Field::Holder(*it);
    Cause: FieldType::Cause, |it| Field::Cause(*it);
    Refusal: FieldType::Refusal, |it| Field::Refusal(it);
    Box<StoryEvent>: FieldType::Unlisted, |it| Field::Story(it);
    Value: FieldType::Declared, |it| Field::Value(*it);
    Vec<GameField>: FieldType::Declared, |it| Field::GameFields(it);
    Arc<JournalEntry>: JournalId::TYPE, |it| it.id.read();
    Arc<Region>: RegionId::TYPE, |it| it.id.read();
    Life: FieldType::Unlisted, |_| Field::Nothing;
    IntentSeq: FieldType::Unlisted, |_| Field::Nothing;
    PlayerInfo: FieldType::Unlisted, |_| Field::Nothing;
    MatchStatus: FieldType::Unlisted, |_| Field::Nothing;
    Box<Playback>: FieldType::Unlisted, |_| Field::Nothing;
    Round: FieldType::Unlisted, |_| Field::Nothing;
    WidgetId: FieldType::Unlisted, |_| Field::Nothing;
    Arc<Widget>: FieldType::Unlisted, |_| Field::Nothing;
}
