//! Counted ray casts and sweeps. Interest management makes all its collision queries through here.

use std::cell::Cell;

use gavel_sim::{Level, LocalSolids, Occluder, Space, World};
use glam::Vec3;

/// What a prop will have uncovered in this many seconds counts as uncovered, so that nobody appears
/// late in an opening door.
const PROP_LOOK_AHEAD: f32 = 0.25;

/// The occluders that last blocked the line between two entities, the latest first.
pub(super) type Occluders = [Option<Occluder>; 2];

pub(super) struct Obstacles<'a> {
    level: &'a Level,
    now: Space<'a>,
    soon: Space<'a>,
    casts: Cell<usize>,
    /// Whose sight is being tested, as some entities hide things from only some sides.
    viewer: Cell<gavel_sim::Allegiance>,
}

impl<'a> Obstacles<'a> {
    pub fn new(world: &'a World) -> Self {
        let rules = world.game().rules();
        let soon = world.tick().after(rules.tick_rate().ticks(PROP_LOOK_AHEAD));
        let soon = world.room_state().space(rules, soon);
        Self {
            level: rules.level(),
            now: world.space(),
            soon,
            casts: Cell::new(0),
            viewer: Cell::default(),
        }
    }

    pub fn look_as(&self, viewer: gavel_sim::Allegiance) {
        self.viewer.set(viewer);
    }

    /// The rays and sweeps so far.
    pub fn casts(&self) -> usize {
        self.casts.get()
    }

    /// Whether nothing blocks sight between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3, occluders: &mut Occluders) -> bool {
        self.casts.update(|casts| casts + 1);
        let Some(occluder) = self.level.occluder(from, to, occluders) else {
            return [self.now, self.soon]
                .iter()
                .any(|space| space.for_side(self.viewer.get()).is_clear_but_for_level(from, to));
        };
        if occluders[0] != Some(occluder) {
            *occluders = [Some(occluder), occluders[0]];
        }
        false
    }

    /// True only if no point of one box can be seen from any of the other.
    pub fn is_fully_occluded(&self, from: [Vec3; 2], to: [Vec3; 2], occluders: &Occluders) -> bool {
        self.casts.update(|casts| casts + 1);
        occluders.iter().flatten().any(|&occluder| self.level.hides(occluder, from, to))
    }

    pub fn solids_near(&self, min: Vec3, max: Vec3) -> LocalSolids<'a> {
        self.level.solids_near(min, max)
    }

    /// How much of `wish` a box can move, and what is left of it along the surface that it meets.
    pub fn travel(
        &self,
        near: &LocalSolids,
        half_extents: Vec3,
        from: Vec3,
        wish: Vec3,
    ) -> (Vec3, Vec3) {
        if wish == Vec3::ZERO {
            return (wish, wish);
        }
        self.casts.update(|casts| casts + 1);
        let sweep = |space: Space| space.sweep_in(near, half_extents, from, from + wish);
        let hit = sweep(self.now).and_then(|now| match now.prop {
            Some(_) => {
                sweep(self.soon).map(|soon| if soon.fraction > now.fraction { soon } else { now })
            }
            None => Some(now),
        });
        hit.map_or((wish, Vec3::ZERO), |hit| {
            let left = wish * (1.0 - hit.fraction);
            (wish * hit.fraction, left.reject_from_normalized(hit.normal))
        })
    }
}
