//! Walks round entities that block bodies. They come and go, so the navigation mesh leaves them out.

use glam::Vec3;

use crate::Senses;

/// How far ahead it looks.
const PROBE: f32 = 1.0;
/// The room that it leaves at a corner.
const MARGIN: f32 = 0.25;
/// It has passed a corner when it is this near.
const NEAR: f32 = 0.3;
/// It gives a detour up after this many seconds.
const PATIENCE: f32 = 6.0;

#[derive(Debug, Default)]
pub(super) struct Detour {
    /// The corners still to pass, the last first.
    corners: Vec<Vec3>,
    ticks_left: u32,
}

impl Detour {
    /// The way to go in place of `heading`, if something is in that way.
    pub fn steer(&mut self, heading: Vec3, senses: &Senses) -> Option<Vec3> {
        let (at, half) = senses.body_above_step();
        self.ticks_left = self.ticks_left.saturating_sub(1);
        self.corners.pop_if(|it| (*it - at).with_y(0.0).length() < NEAR);
        if self.ticks_left == 0 || heading == Vec3::ZERO {
            self.corners.clear();
        }
        if self.corners.is_empty() && heading != Vec3::ZERO && senses.room_state.has_walls() {
            let wall = senses.space().sweep(half, at, at + heading * PROBE)?.entity?;
            self.corners = way_round(senses.space().footprint(wall)?, heading, senses)?;
            self.ticks_left = senses.rules.tick_rate().ticks(PATIENCE);
        }
        Some((*self.corners.last()? - at).with_y(0.0).normalize_or_zero())
    }
}

/// The shorter way to its far side that the body has room for.
fn way_round(footprint: [Vec3; 4], heading: Vec3, senses: &Senses) -> Option<Vec<Vec3>> {
    let (at, half) = senses.body_above_step();
    let room = half.x * std::f32::consts::SQRT_2 + MARGIN;
    let corners = [0, 1, 2, 3].map(|nth| {
        let outwards =
            [1, 3].map(|other| (footprint[nth] - footprint[(nth + other) % 4]).normalize_or_zero());
        (footprint[nth] + (outwards[0] + outwards[1]) * room).with_y(at.y)
    });
    let depth = |it: &Vec3| (*it - at).dot(heading);
    let beyond = at + heading * corners.iter().map(depth).fold(0.0, f32::max);
    let is_free = |from: Vec3, to: Vec3| senses.space().sweep(half, from, to).is_none();
    let ways = [1.0, -1.0].into_iter().filter_map(|side| {
        let mut way = Vec::from_iter(
            corners.into_iter().filter(|it| (*it - at).cross(heading).y * side > 0.0),
        );
        way.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        let points = || [at].into_iter().chain(way.iter().copied());
        let is_open = !way.is_empty() && points().zip(&way).all(|(from, &to)| is_free(from, to));
        let length: f32 =
            points().zip(way.iter().chain([&beyond])).map(|(from, &to)| from.distance(to)).sum();
        is_open.then_some((length, way))
    });
    let (_, mut way) = ways.min_by(|a, b| a.0.total_cmp(&b.0))?;
    way.reverse();
    Some(way)
}
