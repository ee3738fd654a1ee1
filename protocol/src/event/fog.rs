//! What the fog of war withholds of an event. It goes by the types of the fields, so a new event
//! cannot name a hidden entity by oversight.

use std::{borrow::Cow, sync::Arc};

use glam::IVec3;

use crate::{
    Actor, Cause, DefId, Direction, EntityId, Event, Field, GameField, Holder, IntentSeq,
    JournalEntry, Life, MatchStatus, Playback, PlayerId, PlayerInfo, Refusal, Region, Round,
    StoryEvent, Surface, Value, WidgetId,
};

/// Something that an event names, and that a receiver may be unable to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mention {
    Actor(Actor),
    Place(IVec3),
}

impl Mention {
    fn entity(entity: EntityId) -> Self {
        Self::Actor(Actor { entity, player: None })
    }

    fn of(field: GameField) -> Option<Self> {
        match field.value? {
            Value::Position(at) => (!field.is_public).then_some(Self::Place(at)),
            value => value.entity().map(Self::entity),
        }
    }
}

/// One who is to be told of events.
pub trait Receiver {
    fn knows(&mut self, mention: Mention) -> bool;
}

impl<F: FnMut(Mention) -> bool> Receiver for F {
    fn knows(&mut self, mention: Mention) -> bool {
        self(mention)
    }
}

impl Event {
    /// Calls `visit` with each entity that it names, and each place that its audience may not see.
    pub fn visit_mentions(&self, mut visit: impl FnMut(Mention)) {
        self.visit_fields(|_, field| match field {
            Field::Actor(actor) => visit(Mention::Actor(actor)),
            Field::Holder(holder) => {
                holder.entity().map(Mention::entity).into_iter().for_each(&mut visit)
            }
            Field::Value(value) => {
                value.entity().map(Mention::entity).into_iter().for_each(&mut visit)
            }
            Field::GameFields(all) => {
                all.iter().copied().filter_map(Mention::of).for_each(&mut visit)
            }
            Field::Nothing
            | Field::Flag(_)
            | Field::Number(_)
            | Field::Keyword(_)
            | Field::Bytes(_)
            | Field::Position(_)
            | Field::Player(_)
            | Field::Players(_)
            | Field::Definition(..)
            | Field::Cause(_)
            | Field::Refusal(_)
            | Field::Story(_) => {}
        });
    }

    /// The event without what `receiver` cannot see. None if it is about something unseen.
    pub fn as_known_to(&self, receiver: &mut impl Receiver) -> Option<Cow<'_, Self>> {
        let mut is_known = true;
        self.visit_mentions(|it| is_known = is_known && receiver.knows(it));
        if is_known {
            return Some(Cow::Borrowed(self));
        }
        let mut event = self.clone();
        let is_told = event.withhold(receiver);
        // Where a hit landed tells where it came from.
        if let Self::Damaged { instigator: None, at, normal, .. } = &mut event {
            (*at, *normal) = (None, None);
        } else if let Self::Cue { by: None, on: Some(_), direction, .. } = &mut event {
            *direction = None;
        }
        is_told.then_some(Cow::Owned(event))
    }
}

/// The rule for a type of field. A position has none, so each event must state one.
pub(super) trait Withhold {
    /// False if the whole event must be withheld.
    fn withhold(&mut self, to: &mut impl Receiver) -> bool;
}

/// The event is about this one.
impl Withhold for Actor {
    fn withhold(&mut self, to: &mut impl Receiver) -> bool {
        to.knows(Mention::Actor(*self))
    }
}

impl Withhold for Option<Actor> {
    fn withhold(&mut self, to: &mut impl Receiver) -> bool {
        self.take_if(|it| !it.withhold(to));
        true
    }
}

impl Withhold for Holder {
    fn withhold(&mut self, to: &mut impl Receiver) -> bool {
        self.entity().is_none_or(|it| to.knows(Mention::entity(it)))
    }
}

/// A variable stays set, so that a condition on it is predicted right.
impl Withhold for Option<Value> {
    fn withhold(&mut self, to: &mut impl Receiver) -> bool {
        if self.and_then(Value::entity).is_some_and(|it| !to.knows(Mention::entity(it))) {
            *self = Some(Value::Entity(EntityId::NOBODY));
        }
        true
    }
}

impl Withhold for Vec<GameField> {
    fn withhold(&mut self, to: &mut impl Receiver) -> bool {
        for field in self.iter_mut().filter(|it| Mention::of(**it).is_some_and(|it| !to.knows(it)))
        {
            field.value = None;
        }
        true
    }
}

/// A type that names no entity, and no place where one is.
pub(super) trait Harmless {}

impl<T: Harmless> Withhold for T {
    fn withhold(&mut self, _: &mut impl Receiver) -> bool {
        true
    }
}

impl<I: DefId> Harmless for I {}

macro_rules! harmless {
    ($($type:ty),*) => { $(impl Harmless for $type {})* };
}

harmless! {
    bool, f32, Option<f32>, u16, Direction, Option<Direction>, Option<Surface>, Vec<u8>, Life, IntentSeq, Option<IntentSeq>, PlayerId, Option<PlayerId>,
    Vec<PlayerId>, PlayerInfo, MatchStatus, Cause, Refusal, Box<Playback>,
    Box<StoryEvent>, Arc<JournalEntry>, Arc<Region>, Round, WidgetId
}

/// A rule: an unseen party is named as a player, but not as an entity.
pub(super) fn anonymous<'a>(
    party: impl Into<Option<&'a mut Actor>>,
    to: &mut impl Receiver,
) -> bool {
    if let Some(party) = party.into().filter(|it| !to.knows(Mention::Actor(**it))) {
        party.entity = EntityId::NOBODY;
    }
    true
}

/// A rule: the event goes only to those who may know this position.
pub(super) fn disclosed<T>(_: &mut T, _: &mut impl Receiver) -> bool {
    true
}
