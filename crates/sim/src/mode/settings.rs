//! A mode's own keys in a game's `[mode]` table.

use std::ops::RangeInclusive;

use gavel_protocol::{CueId, EffectId, TickRate};
use glam::Vec3;

use crate::{
    data::{Fields, Value},
    defs::Table,
};

/// Each read gives `None` if the key is absent or wrong. A wrong one is reported with its file and
/// line, and stops the game from loading, so any value will do in its place.
pub struct Settings<'a> {
    pub(crate) fields: &'a Fields<'a>,
    pub(crate) rate: TickRate,
    pub(crate) teams: usize,
    pub(crate) effects: &'a Table<EffectId, Value<'a>>,
    pub(crate) cues: &'a Table<CueId>,
}

impl Settings<'_> {
    /// Makes it an error for the key to be absent.
    pub fn require(&self, key: &'static str) -> &Self {
        self.fields.need(key);
        self
    }

    pub fn flag(&self, key: &'static str) -> Option<bool> {
        self.fields.get(key).flag()
    }

    /// None if the key is missing or at fault, as with the others. A fault is reported.
    pub fn integer(&self, key: &'static str, range: RangeInclusive<i32>) -> Option<i32> {
        self.fields.get(key).integer(range)
    }

    pub fn number(&self, key: &'static str, range: RangeInclusive<f32>) -> Option<f32> {
        self.fields.get(key).number(range)
    }

    /// A duration written in seconds, as ticks.
    pub fn ticks(&self, key: &'static str) -> Option<u32> {
        self.fields.get(key).ticks(self.rate)
    }

    /// `[x, y, z]`.
    pub fn point(&self, key: &'static str) -> Option<Vec3> {
        self.fields.get(key).point()
    }

    pub fn effect(&self, key: &'static str) -> Option<EffectId> {
        self.fields.get(key).id(self.effects)
    }

    pub fn cue(&self, key: &'static str) -> Option<CueId> {
        self.fields.get(key).id(self.cues)
    }

    pub fn tick_rate(&self) -> TickRate {
        self.rate
    }

    pub fn has_teams(&self) -> bool {
        self.teams > 0
    }

    /// Reports a fault at the key's line.
    pub fn error(&self, key: &'static str, message: &str) {
        self.fields.get(key).error(message);
    }
}
