//! From the planes of a brush to its corners, in the map's own units.

use glam::{DVec3, Vec3};

use super::primitive::Face;
use crate::hull::MAX_POINTS;

/// Further than any level reaches, at any sensible scale.
const FAR: f64 = 1e8;
/// A corner this near to a plane is on it.
const ON_PLANE: f64 = 1e-4;
/// Corners this near to each other are one.
const SAME_CORNER: f64 = 0.01;
const MAX_FACES: usize = 256;
/// A brush is cut into at most two to the power of this many parts.
const MAX_CUTS: u32 = 8;

/// The brush is behind it.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    normal: DVec3,
    offset: f64,
}

/// Each part is a convex solid with few enough points for a level.
pub(super) fn parts(faces: &[Face]) -> Result<Vec<Vec<DVec3>>, String> {
    if faces.len() > MAX_FACES {
        return Err(format!("it has {} faces, and the most is {MAX_FACES}", faces.len()));
    }
    // As in Quake's compilers, a face whose points are in line is passed over.
    let planes: Vec<Plane> = faces.iter().filter_map(|face| face.plane).collect();
    if !planes.iter().all(|plane| plane.offset.abs() < FAR) {
        return Err("one of its coordinates is huge, or no number".to_owned());
    }
    let points = corners(&planes);
    if planes.len() < 4 || points.iter().any(|point| point.abs().max_element() > FAR / 2.0) {
        return Err("its faces do not close it on every side".to_owned());
    }
    if points.len() < 4 {
        return Err("its faces enclose nothing".to_owned());
    }
    let mut parts = Vec::new();
    divide(planes, points, MAX_CUTS, &mut parts);
    Ok(parts)
}

/// From a map's axes and units to a level's.
pub(super) fn to_level(point: DVec3, units_per_metre: f32) -> Vec3 {
    (DVec3::new(point.x, point.z, -point.y) / f64::from(units_per_metre)).as_vec3()
}

/// Halves it, along whichever axis leaves the fewest corners, until each part has few enough.
fn divide(planes: Vec<Plane>, points: Vec<DVec3>, cuts: u32, parts: &mut Vec<Vec<DVec3>>) {
    if points.len() <= MAX_POINTS || cuts == 0 {
        return parts.push(points);
    }
    let middle = points.iter().sum::<DVec3>() / points.len() as f64;
    let touches = |it: &Plane| points.iter().any(|&point| it.height(point) > -SAME_CORNER);
    let planes: Vec<Plane> = planes.into_iter().filter(touches).collect();
    let halves = |axis: DVec3| {
        [axis, -axis].map(|normal| {
            let half = [&planes[..], &[Plane { normal, offset: normal.dot(middle) }]].concat();
            (corners(&half), half)
        })
    };
    let best = DVec3::AXES.map(halves).into_iter().min_by_key(|[a, b]| a.0.len().max(b.0.len()));
    for (points, planes) in best.into_iter().flatten() {
        divide(planes, points, cuts - 1, parts);
    }
}

/// Each face is a huge square, cut down by all the other planes.
fn corners(planes: &[Plane]) -> Vec<DVec3> {
    let (mut points, mut spare) = (Vec::<DVec3>::new(), Vec::new());
    for plane in planes {
        let (across, along) = plane.normal.any_orthonormal_pair();
        let square = [across + along, along - across, -across - along, across - along];
        let mut face = square.map(|way| plane.normal * plane.offset + way * FAR).to_vec();
        for other in planes {
            other.cut(&mut face, &mut spare);
        }
        for corner in face {
            if !points.iter().rev().any(|known| known.abs_diff_eq(corner, SAME_CORNER)) {
                points.push(corner);
            }
        }
    }
    points
}

impl Plane {
    /// The points run clockwise, seen from outside. One that is too far gives a plane that is.
    pub fn through(points: [[f64; 3]; 3]) -> Option<Self> {
        if !points.as_flattened().iter().all(|it| it.abs() < FAR) {
            return Some(Self { normal: DVec3::Z, offset: FAR });
        }
        let [a, b, c] = points.map(DVec3::from);
        let normal = (a - b).cross(c - b).try_normalize()?;
        Some(Self { normal, offset: normal.dot(b) })
    }

    /// Of the points `p` for which `outward · p + constant` is 0.
    pub fn of_equation(outward: DVec3, constant: f64) -> Option<Self> {
        Some(Self { normal: outward.try_normalize()?, offset: -constant / outward.length() })
    }

    fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// Removes the part of `face` that is in front.
    fn cut(&self, face: &mut Vec<DVec3>, spare: &mut Vec<DVec3>) {
        if face.iter().all(|&point| self.height(point) <= ON_PLANE) {
            return;
        }
        spare.clear();
        for (index, &from) in face.iter().enumerate() {
            let to = face[(index + 1) % face.len()];
            let (start, end) = (self.height(from), self.height(to));
            if start <= ON_PLANE {
                spare.push(from);
            }
            if start.min(end) < -ON_PLANE && start.max(end) > ON_PLANE {
                spare.push(from + (to - from) * (start / (start - end)));
            }
        }
        std::mem::swap(face, spare);
    }
}
