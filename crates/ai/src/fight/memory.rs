//! What it remembers: its last enemy, the last sound, and the lie of the land.

use gavel_protocol::{EntityId, SoundKind, to_metres};
use gavel_sim::defs::{HEALTH, Perception};
use glam::Vec3;

use super::eyes::Sighting;
use super::find;
use super::supplies::Supplies;
use super::territory::Territory;
use crate::Senses;

/// The seconds for which a wound counts as being under fire.
const SMART: f64 = 1.5;
/// A sound is given up for a farther one only after this many seconds.
const ATTENTION: f64 = 3.0;

/// Where an enemy was last seen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trace {
    pub id: EntityId,
    pub at: Vec3,
    seen: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Noise {
    pub near: Vec3,
    /// How far from there its source may be, in metres.
    pub doubt: f32,
    heard: f64,
}

#[derive(Debug, Default)]
pub(super) struct Memory {
    /// The seconds for which it has thought. A jump of the server's tick cannot upset this.
    pub now: f64,
    pub enemy: Option<Trace>,
    pub noise: Option<Noise>,
    pub supplies: Supplies,
    pub territory: Territory,
    health: f32,
    smarts_until: f64,
}

impl Memory {
    pub fn begin_life(&mut self, senses: &Senses) {
        (self.enemy, self.noise, self.health, self.smarts_until) = Default::default();
        self.territory.take_post(senses.me.position());
    }

    pub fn listen(&mut self, perception: &Perception, senses: &Senses) {
        for sound in senses.heard {
            let ear = senses.me.eye(senses.rules);
            let distance = sound.near.distance(ear);
            let is_busy =
                |it: Noise| self.now < it.heard + ATTENTION && it.near.distance(ear) < distance;
            if distance < perception.hearing && !self.noise.is_some_and(is_busy) {
                let is_breath = matches!(sound.kind, SoundKind::Breath | SoundKind::Gasp);
                let doubt = if is_breath { 1.5 } else { 4.0 };
                self.noise = Some(Noise { near: sound.near, doubt, heard: self.now });
            }
        }
    }

    /// Notices a wound.
    pub fn feel(&mut self, senses: &Senses) {
        let health = senses.me.attribute(HEALTH, senses.rules);
        if health < std::mem::replace(&mut self.health, health) {
            self.smarts_until = self.now + SMART;
        }
    }

    pub fn is_under_fire(&self) -> bool {
        self.now < self.smarts_until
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
            self.enemy = Some(Trace { id: body.id, at: to_metres(body.position), seen: self.now });
            self.noise = None;
        }
    }
}
