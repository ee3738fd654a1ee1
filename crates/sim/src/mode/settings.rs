//! A mode's own keys in a game's `[mode]` table.

use std::ops::RangeInclusive;

use gavel_protocol::{CueId, EffectId, EntityDefId, GameEventId, TagId, TickRate, VariableId};
use glam::Vec3;

use crate::{
    data::{Fields, Value},
    load::Names,
    schema::keys::{self, Form},
};

/// Each read gives `None` if the key is absent or wrong. A wrong one is reported with its file and
/// line, and stops the game from loading, so any value will do in its place.
pub struct Settings<'a> {
    pub(crate) fields: &'a Fields<'a>,
    pub(crate) teams: usize,
    pub(crate) names: &'a Names<'a>,
}

impl Settings<'_> {
    /// Makes it an error for the key to be absent.
    pub fn require(&self, key: &'static str) -> &Self {
        self.fields.require(self.fields.of_mode(key, None));
        self
    }

    pub fn flag(&self, key: &'static str) -> Option<bool> {
        self.fields.of_mode(key, Some(Form::Flag)).flag()
    }

    /// None if the key is missing or at fault, as with the others. A fault is reported.
    pub fn integer(&self, key: &'static str, range: RangeInclusive<i32>) -> Option<i32> {
        let form = Form::Integer((*range.start()).into()..=(*range.end()).into());
        self.fields.of_mode(key, Some(form)).within(range).integer()
    }

    pub fn number(&self, key: &'static str, range: RangeInclusive<f32>) -> Option<f32> {
        // By way of its digits, as 0.1 in 32 bits is a little more than the 0.1 that an editor checks.
        let [low, high] =
            [range.start(), range.end()].map(|it| it.to_string().parse().unwrap_or_default());
        self.fields.of_mode(key, Some(Form::Number("number", low..=high))).within(range).number()
    }

    /// A duration written in seconds, as ticks.
    pub fn ticks(&self, key: &'static str) -> Option<u32> {
        self.fields
            .of_mode(key, keys::named("time").forms.first().cloned())
            .typed("time")
            .ticks(self.names.rate)
    }

    /// `[x, y, z]`.
    pub fn point(&self, key: &'static str) -> Option<Vec3> {
        self.fields.of_mode(key, Some(Form::Point(None))).point()
    }

    pub fn effect(&self, key: &'static str) -> Option<EffectId> {
        self.name(key, &["effect"]).id(&self.names.effects)
    }

    pub fn cue(&self, key: &'static str) -> Option<CueId> {
        self.name(key, &["cue"]).id(&self.names.cues)
    }

    pub fn variable(&self, key: &'static str) -> Option<VariableId> {
        self.name(key, &["flag", "variable"]).id(&self.names.variables)
    }

    /// One of the game's own events.
    pub fn event(&self, key: &'static str) -> Option<GameEventId> {
        self.name(key, &["event"]).id(&self.names.events)
    }

    /// A kind of plain entity.
    pub fn entity(&self, key: &'static str) -> Option<EntityDefId> {
        self.name(key, &["entity"]).id(&self.names.entities)
    }

    pub fn tag(&self, key: &'static str) -> Option<TagId> {
        self.name(key, &["tag"]).id(&self.names.tags)
    }

    pub fn tick_rate(&self) -> TickRate {
        self.names.rate
    }

    pub fn has_teams(&self) -> bool {
        self.teams > 0
    }

    /// Reports a fault at the key's line.
    pub fn error(&self, key: &'static str, message: &str) {
        self.fields.of_mode(key, None).error(message);
    }

    fn name(&self, key: &'static str, sections: &[&'static str]) -> Value<'_> {
        self.fields.of_mode(key, Some(Form::Name(sections.to_vec())))
    }
}
