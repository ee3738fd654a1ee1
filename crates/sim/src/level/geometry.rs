//! A level's shapes as their author gave them, with every corner moved onto the position grid.

use gavel_protocol::{to_metres, to_units};
use glam::{I64Vec3, IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::hull::{self, Triangle};

/// How far from the origin anything may be along each axis, in metres.
pub(crate) const MAX_COORDINATE: f32 = 4096.0;
const MAX_SOLID_POINTS: usize = 64;
pub(crate) const MAX_STEPS: u32 = 256;

/// The direction in which a ramp or a flight of stairs rises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    #[serde(rename = "+x")]
    PlusX,
    #[serde(rename = "-x")]
    MinusX,
    #[serde(rename = "+z")]
    PlusZ,
    #[serde(rename = "-z")]
    MinusZ,
}

impl Side {
    /// The axis, and the coordinates along it of a box's low end and high end.
    fn run(self, min: Vec3, max: Vec3) -> (usize, f32, f32) {
        match self {
            Self::PlusX => (0, min.x, max.x),
            Self::MinusX => (0, max.x, min.x),
            Self::PlusZ => (2, min.z, max.z),
            Self::MinusZ => (2, max.z, min.z),
        }
    }
}

/// Why a shape cannot be part of a level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    #[error("a solid needs at least 4 points, and this has {0}")]
    TooFewPoints(usize),
    #[error("a solid may have at most {MAX_SOLID_POINTS} points, and this has {0}")]
    TooManyPoints(usize),
    #[error("the shape is flat: it must be at least 1 mm thick in every direction")]
    Flat,
    #[error("every coordinate must be a number from -{MAX_COORDINATE} to {MAX_COORDINATE} metres")]
    TooFar,
    #[error("`min` must be less than `max` in x, y and z")]
    InsideOut,
    #[error("stairs need 1 to {MAX_STEPS} steps, not {0}")]
    StepCount(u32),
    #[error("a triangle uses vertex {index}, but the mesh has {vertices}, numbered from 0")]
    NoSuchVertex { index: u32, vertices: usize },
    #[error("the mesh has no triangle with any area")]
    EmptyMesh,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Shape {
    Solid { points: Vec<IVec3> },
    Mesh { vertices: Vec<IVec3>, triangles: Vec<[u32; 3]> },
}

impl Shape {
    pub(super) fn points(&self) -> &[IVec3] {
        let (Self::Solid { points } | Self::Mesh { vertices: points, .. }) = self;
        points
    }

    /// How many convex pieces it collides as, at most.
    pub(super) fn pieces(&self) -> usize {
        match self {
            Self::Solid { .. } => 1,
            Self::Mesh { triangles, .. } => triangles.len(),
        }
    }

    pub(super) fn check(&self) -> Result<(), ShapeError> {
        check_reach(self.points())?;
        match self {
            Self::Solid { points } => match points.len() {
                count @ ..4 => Err(ShapeError::TooFewPoints(count)),
                count if count > MAX_SOLID_POINTS => Err(ShapeError::TooManyPoints(count)),
                _ => hull::tetrahedron(points).map(drop).ok_or(ShapeError::Flat),
            },
            Self::Mesh { vertices, triangles } => {
                let vertices = vertices.len();
                match triangles.as_flattened().iter().find(|&&index| index as usize >= vertices) {
                    Some(&index) => Err(ShapeError::NoSuchVertex { index, vertices }),
                    None if self.surface().is_empty() => Err(ShapeError::EmptyMesh),
                    None => Ok(()),
                }
            }
        }
    }

    /// Exported meshes often hold triangles without area; those are left out.
    pub(super) fn surface(&self) -> Vec<Triangle> {
        match self {
            Self::Solid { points } => hull::faces(points).unwrap_or_default(),
            Self::Mesh { vertices, triangles } => triangles
                .iter()
                .map(|corners| corners.map(|index| vertices[index as usize]))
                .filter(|&triangle| hull::normal(triangle) != I64Vec3::ZERO)
                .collect(),
        }
    }
}

/// The shapes that a [`Level`](super::Level) is built from. A refused shape adds nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Geometry {
    pub(super) shapes: Vec<Shape>,
}

impl Geometry {
    /// Every surface, for drawing. A solid's triangles run anticlockwise, seen from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.shapes.iter().flat_map(Shape::surface).map(|face| face.map(to_metres))
    }

    pub(crate) fn shape_count(&self) -> usize {
        self.shapes.len()
    }

    /// The pieces and the points of its shapes, from that one on.
    pub(crate) fn cost_from(&self, first: usize) -> (usize, usize) {
        let shapes = self.shapes[first..].iter();
        (shapes.clone().map(Shape::pieces).sum(), shapes.map(|it| it.points().len()).sum())
    }

    /// Of the box around it.
    pub(crate) fn size(&self) -> Vec3 {
        let points = || self.shapes.iter().flat_map(Shape::points).copied();
        let corners = points().reduce(IVec3::min).zip(points().reduce(IVec3::max));
        corners.map_or(Vec3::ZERO, |(min, max)| to_metres(max - min))
    }

    /// Adds the convex hull of `points`.
    pub fn add_solid(&mut self, points: &[Vec3]) -> Result<(), ShapeError> {
        self.shapes.push(solid(points)?);
        Ok(())
    }

    /// Between two corners, in metres.
    pub fn add_box(&mut self, min: Vec3, max: Vec3) -> Result<(), ShapeError> {
        check_box(min, max)?;
        self.add_solid(&corners(min, max))
    }

    /// Adds a wedge that fills the box at the side where it `rises`.
    pub fn add_ramp(&mut self, min: Vec3, max: Vec3, rises: Side) -> Result<(), ShapeError> {
        check_box(min, max)?;
        let (axis, _, high) = rises.run(min, max);
        let mut points = corners(min, max).to_vec();
        points.retain(|corner| corner.y == min.y || corner[axis] == high);
        self.add_solid(&points)
    }

    /// Adds equal steps, of which the last is level with the top of the box.
    pub fn add_stairs(
        &mut self,
        min: Vec3,
        max: Vec3,
        rises: Side,
        steps: u32,
    ) -> Result<(), ShapeError> {
        check_box(min, max)?;
        if !(1..=MAX_STEPS).contains(&steps) {
            return Err(ShapeError::StepCount(steps));
        }
        let (axis, low, high) = rises.run(min, max);
        let part = |from: f32, to: f32, step: u32| {
            let share = step as f32 / steps as f32;
            from * (1.0 - share) + to * share
        };
        let flight = (0..steps).map(|step| {
            let (mut near, mut far) = (min, max.with_y(part(min.y, max.y, step + 1)));
            (near[axis], far[axis]) = (part(low, high, step), part(low, high, step + 1));
            solid(&corners(near, far))
        });
        self.shapes.extend(flight.collect::<Result<Vec<_>, _>>()?);
        Ok(())
    }

    /// Adds triangles, which have no thickness and block from both sides.
    pub fn add_mesh(
        &mut self,
        vertices: &[Vec3],
        triangles: &[[u32; 3]],
    ) -> Result<(), ShapeError> {
        let mesh = Shape::Mesh { vertices: snap(vertices)?, triangles: triangles.to_vec() };
        mesh.check()?;
        self.shapes.push(mesh);
        Ok(())
    }
}

fn solid(points: &[Vec3]) -> Result<Shape, ShapeError> {
    let solid = Shape::Solid { points: snap(points)? };
    solid.check()?;
    Ok(solid)
}

fn corners(min: Vec3, max: Vec3) -> [Vec3; 8] {
    super::Aabb { min, max }.corners()
}

fn snap(points: &[Vec3]) -> Result<Vec<IVec3>, ShapeError> {
    let on_grid = |point: &Vec3| point.is_finite().then(|| to_units(*point));
    points.iter().map(on_grid).collect::<Option<_>>().ok_or(ShapeError::TooFar)
}

fn check_reach(points: &[IVec3]) -> Result<(), ShapeError> {
    let limit = to_units(Vec3::splat(MAX_COORDINATE));
    let near = points.iter().all(|&point| point.clamp(-limit, limit) == point);
    near.then_some(()).ok_or(ShapeError::TooFar)
}

pub(super) fn check_box(min: Vec3, max: Vec3) -> Result<(), ShapeError> {
    check_reach(&snap(&[min, max])?)?;
    min.cmplt(max).all().then_some(()).ok_or(ShapeError::InsideOut)
}
