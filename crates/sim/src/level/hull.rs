//! The convex hull of points on the grid. Integer arithmetic makes it exact for any input,
//! however thin, which a floating-point hull is not.

use glam::{I64Vec3, IVec3};

/// Corners that run anticlockwise, seen from the front.
pub(super) type Triangle = [IVec3; 3];

/// Points out of the front, and is zero if the triangle has no area.
pub(super) fn normal([a, b, c]: Triangle) -> I64Vec3 {
    (b - a).as_i64vec3().cross((c - a).as_i64vec3())
}

fn height_above(triangle: Triangle, point: IVec3) -> i128 {
    let (normal, offset) = (normal(triangle), point - triangle[0]);
    (0..3).map(|axis| i128::from(normal[axis]) * i128::from(offset[axis])).sum()
}

pub(super) fn edges([a, b, c]: Triangle) -> [(IVec3, IVec3); 3] {
    [(a, b), (b, c), (c, a)]
}

/// The hull's faces, fronts outward. `None` if the points enclose no volume.
pub(super) fn faces(points: &[IVec3]) -> Option<Vec<Triangle>> {
    let mut faces = tetrahedron(points)?.to_vec();
    for &point in points {
        let covered: Vec<_> =
            faces.extract_if(.., |face| height_above(*face, point) > 0).flat_map(edges).collect();
        let rim = covered.iter().filter(|&&(a, b)| !covered.contains(&(b, a)));
        faces.extend(rim.map(|&(a, b)| [a, b, point]));
    }
    Some(faces)
}

pub(super) fn tetrahedron(points: &[IVec3]) -> Option<[Triangle; 4]> {
    let a = *points.first()?;
    let b = *points.iter().find(|&&b| b != a)?;
    let c = *points.iter().find(|&&c| normal([a, b, c]) != I64Vec3::ZERO)?;
    let d = *points.iter().find(|&&d| height_above([a, b, c], d) != 0)?;
    let (b, c) = if height_above([a, b, c], d) > 0 { (c, b) } else { (b, c) };
    Some([[a, b, c], [b, a, d], [c, b, d], [a, c, d]])
}
