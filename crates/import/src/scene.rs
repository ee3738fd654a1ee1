//! What a reader finds in a file, whatever its format: in metres, with y up.

use std::collections::BTreeMap;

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

/// Where something is in its file, for a message.
#[derive(Clone, Debug, Default)]
pub(crate) struct Location {
    /// Counted from 1, in a format that has lines.
    pub line: Option<usize>,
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
    pub place: Option<Location>,
    pub message: String,
}
