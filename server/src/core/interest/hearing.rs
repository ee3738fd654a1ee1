//! Coarse sounds from what a player cannot see.

use gavel_protocol::{Event, Tick, to_units};
use gavel_sim::{Noise, World};
use glam::Vec3;

const GAP_SECONDS: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hearing {
    last_heard: Option<Tick>,
}

impl Hearing {
    /// The nearest of this tick's unseen noises, unless one was heard just now.
    pub fn listen(
        &mut self,
        world: &World,
        eye: Vec3,
        is_unseen: impl Fn(&Noise) -> bool,
    ) -> Option<Event> {
        let noise = self.pick(world, eye, world.noises().iter(), is_unseen)?;
        Some(Event::Heard { kind: noise.kind, near: to_units(noise.near()) })
    }

    /// The same, among the wanted ones of `noises`.
    pub fn pick<'n>(
        &mut self,
        world: &World,
        eye: Vec3,
        noises: impl Iterator<Item = &'n Noise>,
        is_wanted: impl Fn(&Noise) -> bool,
    ) -> Option<&'n Noise> {
        let gap = world.game().rules().tick_rate().ticks(GAP_SECONDS);
        self.last_heard.take_if(|at| at.until(world.tick()) >= gap);
        if self.last_heard.is_some() {
            return None;
        }
        let (_, noise) = noises
            .filter(|noise| world.is_audible(noise, eye) && is_wanted(noise))
            .map(|noise| (noise.near().distance(eye), noise))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.last_heard = Some(world.tick());
        Some(noise)
    }
}
