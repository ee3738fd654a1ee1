//! Lag compensation: where bodies were when a shooter saw them.

use std::collections::VecDeque;

use gavel_protocol::{EntityId, Moment, Tick, to_metres};
use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::World;
use crate::{Character, Rules, character::Hitbox, defs::Posture, level::Obstacle};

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

/// The obstacles at the end of each tick on which they changed, the newest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct ObstacleHistory(VecDeque<(Tick, Vec<Obstacle>)>);

impl World {
    /// Those that a client saw, whose view was so many ticks old.
    pub(super) fn obstacles_seen(&self, age: f32) -> &[Obstacle] {
        let then = self.state.tick.before(libm::roundf(age) as u32);
        if age < 1.0 {
            return &self.state.room_state.obstacles;
        }
        self.state
            .past_obstacles
            .0
            .iter()
            .find(|(tick, _)| then.has_reached(*tick))
            .map_or(&[], |it| &it.1)
    }

    fn record_obstacles(&mut self) {
        let (now, history) = (&self.state.room_state.obstacles, &mut self.state.past_obstacles.0);
        let oldest = self.state.tick.before(self.game.rules.max_rewind() + 1);
        if history.front().map_or(&[][..], |it| &it.1) != now {
            history.push_front((self.state.tick, now.clone()));
        }
        if let Some(last) = history.iter().position(|(tick, _)| oldest.has_reached(*tick)) {
            history.truncate(last + 1);
            // So that it never seems to be in the future, however long it stands.
            history[last].0 = oldest;
        }
    }

    pub(super) fn record_positions(&mut self) {
        self.record_obstacles();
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
    /// None for an entity that was not there yet.
    pub(super) fn rewound(&self, body: &Hitbox, age: f32) -> Option<Hitbox> {
        if age <= 0.0 {
            return Some(*body);
        }
        if let Some(it) = self.state.records.get(&body.who.actor.into()) {
            return Some(it.trail.rewound(*body, &it.character, age, &self.game.rules));
        }
        let (id, now) = (body.who.actor.entity, self.state.entities.get(body.who.actor.entity)?);
        let then = self.obstacles_seen(age).iter().find(|it| it.id == id)?;
        Some(Hitbox {
            feet: body.feet + to_metres(then.foot) - now.position(),
            yaw: then.yaw,
            ..*body
        })
    }
}
