//! 2D geometry, as seen from above.

use glam::Vec3;

/// Positive if `b` turns from `a` the way that a polygon's corners do.
pub(super) fn turn(a: Vec3, b: Vec3) -> f32 {
    a.x * b.z - a.z * b.x
}

/// The level way from one point to another.
pub(super) fn flat_offset(from: Vec3, to: Vec3) -> Vec3 {
    Vec3::new(to.x - from.x, 0.0, to.z - from.z)
}

pub(super) fn flat_distance(from: Vec3, to: Vec3) -> f32 {
    flat_offset(from, to).length()
}

/// The point from `a` to `b` that is nearest to `point`, whatever their heights.
pub(super) fn nearest_between(a: Vec3, b: Vec3, point: Vec3) -> Vec3 {
    let way = flat_offset(a, b);
    let share = flat_offset(a, point).dot(way) / way.length_squared().max(f32::MIN_POSITIVE);
    a + (b - a) * share.clamp(0.0, 1.0)
}

pub(super) fn edges(corners: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    (0..corners.len()).map(|index| (corners[index], corners[(index + 1) % corners.len()]))
}

/// The point of a convex polygon that is nearest to `point`, on the polygon's surface.
pub(super) fn nearest_within(corners: &[Vec3], point: Vec3) -> Vec3 {
    let mut outside: Option<(f32, Vec3)> = None;
    for (a, b) in edges(corners).filter(|&(a, b)| turn(b - a, point - a) < 0.0) {
        let near = nearest_between(a, b, point);
        let distance = flat_distance(near, point);
        if outside.is_none_or(|(least, _)| distance < least) {
            outside = Some((distance, near));
        }
    }
    if let Some((_, near)) = outside {
        return near;
    }
    let apex = corners[0];
    let height = corners[1..].windows(2).find_map(|pair| {
        let (b, c, to) = (pair[0] - apex, pair[1] - apex, point - apex);
        let whole = turn(b, c);
        (whole > 1e-6 && turn(to, c) >= 0.0)
            .then(|| apex.y + (b.y * turn(to, c) + c.y * turn(b, to)) / whole)
    });
    point.with_y(height.unwrap_or(apex.y))
}

/// Negative if the corners run the other way.
pub(super) fn area(corners: &[Vec3]) -> f32 {
    edges(corners).map(|(a, b)| turn(a - corners[0], b - corners[0])).sum::<f32>() / 2.0
}

pub(super) fn middle(corners: &[Vec3]) -> Vec3 {
    corners.iter().sum::<Vec3>() / corners.len() as f32
}
