//! What a reader finds in a file, whatever its format: in metres, with y up.

use std::{collections::BTreeMap, fmt::Display};

use gavel_sim::{Geometry, ShapeError};
use glam::Vec3;

use crate::Format;

#[derive(Debug, Default)]
pub(crate) struct Scene {
    pub format: Format,
    /// As a share of what the game gives an imported level, if the file sets it.
    pub gravity: Option<f32>,
    /// The shapes that belong to no entity.
    pub world: Vec<Shape>,
    pub entities: Vec<Entity>,
    /// What was left out, and why.
    pub warnings: Vec<(Location, String)>,
}

impl Scene {
    pub fn warn(&mut self, place: &Location, message: impl Into<String>) {
        self.warnings.push((place.clone(), message.into()));
    }
}

/// Where something is in its file, for a message.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    /// Counted from 1. It is 0 in a format that has no lines.
    pub line: usize,
    /// Such as `entity 4, brush 2` or `node "Door"`.
    pub name: String,
}

#[derive(Debug)]
pub(crate) struct Shape {
    pub place: Location,
    pub form: Form,
    /// The names of its textures or materials, which the import table may give a meaning. A brush
    /// has one for each face.
    pub materials: Vec<String>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It is all that its materials say.
    Whole,
    /// A mesh whose collisions are those of a collider.
    Drawn,
    Collider,
    Trigger,
}

/// In the level's own frame, not its entity's.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// The convex hull of these points.
    Solid(Vec<Vec3>),
    Mesh {
        vertices: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
    },
}

impl Form {
    pub fn points(&self) -> &[Vec3] {
        match self {
            Self::Solid(points) | Self::Mesh { vertices: points, .. } => points,
        }
    }

    pub fn add_to(&self, geometry: &mut Geometry) -> Result<(), ShapeError> {
        match self {
            Self::Solid(points) => geometry.add_solid(points),
            Self::Mesh { vertices, triangles } => geometry.add_mesh(vertices, triangles),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Entity {
    pub place: Location,
    pub class: String,
    /// What the editor calls it, in a format where all things have names.
    pub name: Option<String>,
    /// For a spawn or a destination, where the feet go.
    pub at: Vec3,
    /// The way that it faces, moves or pushes; a unit vector.
    pub direction: Vec3,
    pub shapes: Vec<Shape>,
    /// Its other properties, as text.
    pub keys: BTreeMap<String, String>,
    /// The metres in one unit of the lengths and speeds in `keys`.
    pub unit: f32,
}

/// Why a file gives no level.
#[derive(Debug)]
pub(crate) struct Fault {
    pub place: Location,
    pub message: String,
}

/// The file as a whole.
pub(crate) const NOWHERE: &Location = &Location { line: 0, name: String::new() };

pub(crate) fn fault(message: impl Display) -> Fault {
    NOWHERE.fault(message)
}

impl Location {
    pub fn fault(&self, message: impl Display) -> Fault {
        Fault { place: self.clone(), message: message.to_string() }
    }
}
