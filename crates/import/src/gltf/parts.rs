//! Cuts a surface into parts. One that is closed, convex and faces outwards can be a solid, which
//! has an inside and costs less than its triangles.

use std::collections::{BTreeMap, BTreeSet};

use gavel_sim::Geometry;
use glam::{Affine3A, DVec3, Vec3};

use super::{
    document::Material,
    mesh::{Face, Surface},
    shortened,
};
use crate::{
    pieces::connected,
    scene::{Form, Location, Purpose, Shape},
};

/// A closed surface with as many points as a solid may have, 64, has this many faces.
const MAX_SOLID_FACES: usize = 124;
/// How far a convex part may bulge past one of its faces, as a share of its size.
const TOLERANCE: f64 = 1e-5;

#[derive(Clone)]
pub(super) struct Part {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    materials: Vec<String>,
    pub is_solid: bool,
}

/// Each convex piece, and then the rest by material.
pub(super) fn parts(surface: &Surface, materials: &[Material]) -> Vec<Part> {
    let (mut parts, mut rest) = (Vec::new(), BTreeMap::<Option<usize>, Vec<Face>>::new());
    for piece in connected(&surface.faces, surface.vertices.len(), |face| face.corners) {
        if is_convex(&piece, &surface.vertices) {
            parts.push(Part { is_solid: true, ..Part::new(&piece, surface, materials) });
        } else {
            piece.into_iter().for_each(|face| rest.entry(face.material).or_default().push(face));
        }
    }
    parts.extend(rest.values().map(|faces| Part::new(faces, surface, materials)));
    parts
}

impl Part {
    fn new(faces: &[Face], surface: &Surface, materials: &[Material]) -> Self {
        let (mut vertices, mut numbers) = (Vec::new(), BTreeMap::new());
        let mut renumber = |corner: u32| {
            *numbers.entry(corner).or_insert_with(|| {
                vertices.push(surface.vertices[corner as usize]);
                vertices.len() as u32 - 1
            })
        };
        let triangles = faces.iter().map(|face| face.corners.map(&mut renumber)).collect();
        let used: BTreeSet<usize> = faces.iter().filter_map(|face| face.material).collect();
        let names = used.into_iter().filter_map(|index| materials.get(index)?.name.as_deref());
        Self { vertices, triangles, materials: names.map(shortened).collect(), is_solid: false }
    }

    /// The convex hull of `vertices`.
    pub fn hull(vertices: Vec<Vec3>) -> Self {
        Self { vertices, triangles: Vec::new(), materials: Vec::new(), is_solid: true }
    }

    /// A level rectangle about the origin.
    pub fn sheet(x: f32, z: f32) -> Self {
        let vertices =
            [(-x, -z), (-x, z), (x, z), (x, -z)].map(|(x, z)| Vec3::new(x, 0.0, z) / 2.0);
        let triangles = vec![[0, 1, 2], [0, 2, 3]];
        Self { vertices: vertices.into(), triangles, materials: Vec::new(), is_solid: false }
    }

    pub fn moved(&self, by: Affine3A) -> Self {
        let mut part = self.clone();
        part.vertices.iter_mut().for_each(|vertex| *vertex = by.transform_point3(*vertex));
        if by.matrix3.determinant() < 0.0 {
            part.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        // One that is too thin for a solid still blocks as triangles.
        part.is_solid = part.is_solid && Geometry::default().add_solid(&part.vertices).is_ok();
        part
    }

    /// Whether `point` is within it or on it, if it is convex.
    pub fn holds(&self, point: Vec3) -> bool {
        let face = |corners: &[u32; 3]| corners.map(|it| self.vertices[it as usize].as_dvec3());
        self.triangles.iter().all(|it| height_above(face(it), point.as_dvec3()) < 1e-3)
    }

    pub fn into_shape(self, place: Location, purpose: Purpose) -> Shape {
        let Self { vertices, triangles, materials, is_solid } = self;
        let form =
            if is_solid { Form::Solid(vertices) } else { Form::Mesh { vertices, triangles } };
        Shape { place, form, materials, purpose }
    }
}

fn is_convex(faces: &[Face], vertices: &[Vec3]) -> bool {
    if !(4..=MAX_SOLID_FACES).contains(&faces.len()) {
        return false;
    }
    let sides = |&Face { corners: [a, b, c], .. }: &Face| [(a, b), (b, c), (c, a)];
    let edges: BTreeSet<(u32, u32)> = faces.iter().flat_map(sides).collect();
    if !edges.iter().all(|&(from, to)| edges.contains(&(to, from))) {
        return false;
    }
    let at = |corner: u32| vertices[corner as usize].as_dvec3();
    let corners: BTreeSet<u32> = edges.iter().map(|edge| edge.0).collect();
    let points: Vec<DVec3> = corners.into_iter().map(at).collect();
    let size = points.iter().map(|point| point.distance(points[0])).fold(0.0, f64::max);
    faces.iter().all(|face| {
        let face = face.corners.map(at);
        points.iter().all(|&point| height_above(face, point) <= size * TOLERANCE)
    })
}

fn height_above([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    (b - a).cross(c - a).normalize_or_zero().dot(point - a)
}
