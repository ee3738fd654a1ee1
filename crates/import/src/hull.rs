//! Convex solids from any number of points.

use std::collections::BTreeSet;

use gavel_protocol::{to_metres, to_units};
use gavel_sim::Aabb;
use glam::{Vec2, Vec3};

/// The most points of one of a level's solids.
pub(crate) const MAX_POINTS: usize = 64;
const DIRECTIONS: u32 = 128;

/// The distinct points on the position grid; of too many, those that lie furthest out.
pub(crate) fn outermost(points: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
    let distinct: BTreeSet<[i32; 3]> = points.map(|it| to_units(it).to_array()).collect();
    let points: Vec<Vec3> = distinct.into_iter().map(|it| to_metres(it.into())).collect();
    if points.len() <= MAX_POINTS {
        return points;
    }
    let size = Aabb::of(points.iter().copied()).size().max(Vec3::splat(1e-3));
    let mut chosen = Vec::new();
    // The directions are those of its box, so that a long shape keeps its thin sides.
    for way in directions().map(|way| way / size) {
        let furthest = points.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
        chosen.extend(furthest.filter(|&it| chosen.len() < MAX_POINTS && !chosen.contains(it)));
    }
    chosen
}

/// To the sides, edges and corners of a cube, and then evenly in between, wherever they are cut off.
fn directions() -> impl Iterator<Item = Vec3> {
    let cube = (0..27).map(|n| glam::ivec3(n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1).as_vec3());
    let spread = (27..DIRECTIONS).map(|n| {
        let (turn, rise) = ((n as f32 * 0.754_877_7).fract(), (n as f32 * 0.569_840_3).fract());
        let y = 2.0 * rise - 1.0;
        let level = Vec2::from_angle(turn * std::f32::consts::TAU) * (1.0 - y * y).sqrt();
        Vec3::new(level.x, y, level.y)
    });
    cube.filter(|&way| way != Vec3::ZERO).chain(spread)
}
