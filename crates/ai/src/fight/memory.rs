//! A bot's memory: its last enemy, the last sound, known items and visited places.

use gavel_protocol::{EntityId, SoundKind, to_metres};
use gavel_sim::defs::{HEALTH, Perception};
use glam::Vec3;

use super::find;
use super::items::ItemMemory;
use super::patrol::Patrol;
use super::targeting::Sighting;
use crate::Senses;

/// The seconds for which a wound counts as being under fire.
const UNDER_FIRE_SECONDS: f64 = 1.5;
/// A sound is given up for a farther one only after this many seconds.
const SOUND_HOLD_SECONDS: f64 = 3.0;

/// Where an enemy was last seen.
#[derive(Clone, Copy, Debug)]
pub(super) struct LastSeen {
    pub id: EntityId,
    pub at: Vec3,
    seen: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Noise {
    pub near: Vec3,
    /// How far from there its source may be, in metres.
    pub uncertainty: f32,
    heard: f64,
}

#[derive(Debug, Default)]
pub(super) struct Memory {
    /// The seconds for which it has thought. A jump of the server's tick cannot upset this.
    pub now: f64,
    pub enemy: Option<LastSeen>,
    pub noise: Option<Noise>,
    pub items: ItemMemory,
    pub patrol: Patrol,
    health: f32,
    under_fire_until: f64,
}

impl Memory {
    pub fn begin_life(&mut self, senses: &Senses) {
        (self.enemy, self.noise, self.health, self.under_fire_until) = Default::default();
        self.patrol.take_post(senses.me.position());
    }

    pub fn listen(&mut self, perception: &Perception, senses: &Senses) {
        for sound in senses.heard {
            let ear = senses.me.eye(senses.rules);
            let distance = sound.near.distance(ear);
            let is_busy = |it: Noise| {
                self.now < it.heard + SOUND_HOLD_SECONDS && it.near.distance(ear) < distance
            };
            if distance < perception.hearing && !self.noise.is_some_and(is_busy) {
                let is_breath = matches!(sound.kind, SoundKind::Breath | SoundKind::Gasp);
                let uncertainty = if is_breath { 1.5 } else { 4.0 };
                self.noise = Some(Noise { near: sound.near, uncertainty, heard: self.now });
            }
        }
    }

    pub fn notice_damage(&mut self, senses: &Senses) {
        let health = senses.me.attribute(HEALTH, senses.rules);
        if health < std::mem::replace(&mut self.health, health) {
            self.under_fire_until = self.now + UNDER_FIRE_SECONDS;
        }
    }

    pub fn is_under_fire(&self) -> bool {
        self.now < self.under_fire_until
    }

    /// Notes the enemy in sight, and lets the rest fade. A sound that it is following does not.
    pub fn update(
        &mut self,
        enemy: Option<Sighting>,
        is_investigating: bool,
        perception: &Perception,
        senses: &Senses,
    ) {
        let oldest = self.now - f64::from(perception.memory);
        self.enemy.take_if(|it| {
            it.seen < oldest || find(senses, it.id).is_some_and(|body| body.health == 0)
        });
        self.noise.take_if(|it| it.heard < oldest && !is_investigating);
        if let Some(Sighting { body, .. }) = enemy {
            self.enemy =
                Some(LastSeen { id: body.id, at: to_metres(body.position), seen: self.now });
            self.noise = None;
        }
    }
}
