//! The convex shapes of props, which can be placed in any pose.

use glam::{DMat3, DVec3, IVec3};

use super::{
    Extent, Geometry, Solid,
    geometry::Shape,
    hull::{self, Triangle},
};

/// A part of a direction this much smaller than its length is rounding error.
const NOISE: f64 = 1e-12;

/// A convex solid in a prop's own frame, in position units.
pub(crate) struct ConvexShape {
    points: Vec<DVec3>,
    /// One triangle of each flat side.
    sides: Vec<[DVec3; 3]>,
    edges: Vec<(DVec3, DVec3)>,
}

impl ConvexShape {
    pub fn all_of(geometry: &Geometry) -> Vec<Self> {
        geometry.shapes.iter().map(Self::new).collect()
    }

    fn new(shape: &Shape) -> Self {
        let faces = shape.surface();
        let facing = |face: Triangle| hull::normal(face).as_dvec3().normalize();
        let are_flush = |a, b| facing(a).abs_diff_eq(facing(b), NOISE);
        let (mut sides, mut edges) = (Vec::new(), Vec::new());
        for (index, &face) in faces.iter().enumerate() {
            let earlier = || faces[..index].iter().copied();
            if !earlier().any(|other| are_flush(face, other)) {
                sides.push(face.map(|corner| corner.as_dvec3()));
            }
            let is_crease = |&(a, b): &(IVec3, IVec3)| {
                earlier().any(|it| hull::edges(it).contains(&(b, a)) && !are_flush(face, it))
            };
            let creases = hull::edges(face).into_iter().filter(is_crease);
            edges.extend(creases.map(|(a, b)| (a.as_dvec3(), b.as_dvec3())));
        }
        Self { points: shape.points().iter().map(|it| it.as_dvec3()).collect(), sides, edges }
    }

    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.points.iter().copied()
    }

    /// Turned and scaled about the origin.
    pub fn transformed(&self, linear: DMat3) -> Solid {
        let points: Vec<DVec3> = self.points().map(|point| linear * point).collect();
        let sides = self.sides.iter().map(|corners| {
            let [a, b, c] = corners.map(|corner| linear * corner);
            ((b - a).cross(c - a), a)
        });
        let bevels = self.edges.iter().flat_map(|&(a, b)| {
            let along = without_noise(linear * (b - a));
            DVec3::AXES.map(|axis| (along.cross(axis), linear * a))
        });
        Solid::within(&points, sides.chain(bevels).map(|(way, at)| (without_noise(way), at)))
    }
}

fn without_noise(direction: DVec3) -> DVec3 {
    let least = DVec3::splat(direction.abs().max_element() * NOISE);
    DVec3::select(direction.abs().cmplt(least), DVec3::ZERO, direction)
}

impl Extent {
    /// The box around this one once it has been turned and scaled about the origin, and moved.
    pub fn transformed(&self, linear: DMat3, shift: DVec3) -> Self {
        let half = (self.max - self.min) / 2.0;
        Self::around(linear * (self.min + half) + shift, linear.abs() * half)
    }
}
