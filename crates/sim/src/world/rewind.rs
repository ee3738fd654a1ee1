//! Lag compensation: where bodies were when a shooter saw them.

use std::collections::VecDeque;

use gavel_protocol::{EntityId, Moment, to_metres};
use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::World;
use crate::{Character, Rules, character::Hitbox, defs::Posture};

/// A pawn's place at the end of each recent tick, which is what snapshots showed. It starts
/// afresh with each life and each teleport, so no rewind crosses either.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct PositionHistory {
    of: Option<(EntityId, u8)>,
    /// The newest first.
    marks: VecDeque<Mark>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Mark {
    feet: IVec3,
    posture: Posture,
}

impl Mark {
    fn of(character: &Character) -> Self {
        Self { feet: character.motion().0, posture: character.posture() }
    }
}

fn identity(character: &Character) -> Option<(EntityId, u8)> {
    Some((character.entity()?, character.warps()))
}

impl PositionHistory {
    /// `body` as it was `age` ticks before the tick being stepped, or as early as is known.
    fn rewound(&self, body: Hitbox, character: &Character, age: f32, rules: &Rules) -> Hitbox {
        let known = if self.of == identity(character) { self.marks.len() } else { 0 };
        let mark = |age: usize| match age.min(known).checked_sub(1) {
            Some(index) => self.marks[index],
            None => Mark::of(character),
        };
        let (later, earlier) = (mark(age as usize), mark(age.ceil() as usize));
        // A posture changes between two ticks; the taller shape covers whichever was drawn.
        let class = character.class_def(rules);
        let height = class.height_in(later.posture).max(class.height_in(earlier.posture));
        let feet = to_metres(later.feet).lerp(to_metres(earlier.feet), age.fract());
        Hitbox { feet, height, ..body }
    }
}

impl World {
    pub(super) fn record_positions(&mut self) {
        let length = self.game.rules.max_rewind() as usize;
        for record in self.state.records.values_mut() {
            let (trail, of) = (&mut record.trail, identity(&record.character));
            if std::mem::replace(&mut trail.of, of) != of {
                trail.marks.clear();
            }
            trail.marks.push_front(Mark::of(&record.character));
            trail.marks.truncate(length);
        }
    }

    /// The ticks from what a command's sender saw until now, within the game's cap.
    pub(super) fn age_of(&self, view: Option<Moment>) -> f32 {
        let age = view.map_or(0.0, |view| Moment::at(self.state.tick).ticks_since(view));
        age.clamp(0.0, self.game.rules.max_rewind() as f32)
    }

    /// `body` as it was `age` ticks ago. Whether it lives, and its team, are as they are now.
    pub(super) fn rewound(&self, body: &Hitbox, age: f32) -> Hitbox {
        let record = (age > 0.0).then(|| self.state.records.get(&body.who.actor.into())).flatten();
        record.map_or(*body, |it| it.trail.rewound(*body, &it.character, age, &self.game.rules))
    }
}
