//! Coarse sounds from what a player cannot see.

use gavel_protocol::{Event, Tick, to_units};
use gavel_sim::{Noise, World};
use glam::Vec3;

/// A sound is placed at the middle of a cube of this side, in metres.
const CELL: f32 = 8.0;
const GAP_SECONDS: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ears {
    last_heard: Option<Tick>,
}

impl Ears {
    /// The nearest of this tick's unseen noises, unless one was heard just now. Distance is taken
    /// to the coarse place, or the edge of earshot would tell the exact one.
    pub fn listen(
        &mut self,
        world: &World,
        eye: Vec3,
        is_unseen: impl Fn(&Noise) -> bool,
    ) -> Option<Event> {
        let gap = world.game().rules().tick_rate().ticks(GAP_SECONDS);
        self.last_heard.take_if(|at| at.until(world.tick()) >= gap);
        if self.last_heard.is_some() {
            return None;
        }
        let coarse = |noise: &Noise| ((noise.at / CELL).floor() + 0.5) * CELL;
        let (_, noise) = (world.noises().iter())
            .map(|noise| (coarse(noise).distance(eye), noise))
            .filter(|&(distance, noise)| {
                distance < world.game().interest().earshot && is_unseen(noise)
            })
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.last_heard = Some(world.tick());
        Some(Event::Heard { kind: noise.kind, near: to_units(coarse(noise)) })
    }
}
