//! The static world: convex solids and triangle meshes behind one ray and sweep interface.

mod aabb;
mod bvh;
mod convex;
mod geometry;
mod hull;
mod matter;
mod obstacle;
mod occluder;
mod packed;
mod query;
mod solid;
mod solid_cache;
mod space;

use std::{collections::BTreeMap, fmt};

use gavel_protocol::{to_metres, to_units};
use glam::{DVec3, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use aabb::Aabb;
pub(crate) use aabb::Extent;
pub use bvh::Bvh;
pub(crate) use convex::ConvexShape;
use geometry::Shape;
pub use geometry::{Geometry, ShapeError, Side};
pub(crate) use geometry::{MAX_COORDINATE, MAX_STEPS};
pub use matter::Matter;
pub(crate) use obstacle::Obstacle;
pub use occluder::Occluder;
pub use packed::PackedLevel;
pub use query::Hit;
pub(crate) use query::{Contact, in_units};
pub(crate) use solid::{Path, Solid, TOUCH};
pub use solid_cache::LocalSolids;
pub(crate) use solid_cache::SolidCache;
pub use space::Space;

const MAX_PIECES: usize = Level::MAX_PIECES;
const MAX_POINTS: usize = Level::MAX_POINTS;
/// The walls of the play volume come first among the solids.
const WALLS: u32 = 6;

/// Why a level cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LevelError {
    #[error("the level's bounds are wrong: {0}")]
    Bounds(ShapeError),
    #[error("shape {index} of the level is wrong: {fault}")]
    Shape { index: usize, fault: ShapeError },
    #[error("a level may have at most {MAX_PIECES} solids and triangles, and this has {0} or more")]
    TooManyPieces(usize),
    #[error("a level may have at most {MAX_POINTS} points and vertices, and this has {0} or more")]
    TooManyPoints(usize),
}

/// Geometry that is ready for queries. It serialises as its shapes and bounds alone.
#[derive(Clone)]
pub struct Level {
    layers: BTreeMap<Matter, Geometry>,
    bounds: (Vec3, Vec3),
    volume: Extent,
    solids: Vec<Solid>,
    /// The solids from this one on stop no rays.
    first_clip: u32,
    /// Holds every solid but the walls.
    tree: Bvh<DVec3>,
    liquids: Vec<(Matter, Solid)>,
    liquid_tree: Bvh<DVec3>,
}

impl Level {
    /// The most solids and triangles.
    pub const MAX_PIECES: usize = 131_072;
    /// The most points and vertices.
    pub const MAX_POINTS: usize = 524_288;

    /// `min` to `max` is the play volume. Its sides stop bodies and sweeps, but not rays.
    pub fn new(geometry: Geometry, min: Vec3, max: Vec3) -> Result<Self, LevelError> {
        Self::of_layers([(Matter::Solid, geometry)].into(), min, max)
    }

    /// Like [`Level::new`], for shapes that are not all plain solids.
    pub(crate) fn of_layers(
        layers: BTreeMap<Matter, Geometry>,
        min: Vec3,
        max: Vec3,
    ) -> Result<Self, LevelError> {
        geometry::check_box(min, max).map_err(LevelError::Bounds)?;
        check_shapes(&layers.values().flat_map(|it| &it.shapes).collect::<Vec<_>>())?;

        let volume = Extent { min: to_units(min).as_dvec3(), max: to_units(max).as_dvec3() };
        let mut solids: Vec<_> = walls(volume).collect();
        let pieces = |wanted: fn(Matter) -> bool| {
            let layers = layers.iter().filter(move |(matter, _)| wanted(**matter));
            layers.flat_map(|(&matter, layer)| {
                layer.shapes.iter().flat_map(pieces_of).map(move |solid| (matter, solid))
            })
        };
        solids.extend(pieces(Matter::stops_rays).map(|(_, solid)| solid));
        let first_clip = solids.len() as u32;
        solids.extend(pieces(|it| it.stops_bodies() && !it.stops_rays()).map(|(_, solid)| solid));
        let liquids: Vec<(Matter, Solid)> = pieces(Matter::is_liquid).collect();
        let liquid_tree = Bvh::new((0..).zip(liquids.iter().map(|it| it.1.extent)));
        let extents = (0..).zip(solids.iter().map(|solid| solid.extent));
        let tree = Bvh::new(extents.skip(WALLS as usize));
        Ok(Self {
            layers,
            bounds: (min, max),
            volume,
            solids,
            first_clip,
            tree,
            liquids,
            liquid_tree,
        })
    }

    pub(crate) fn check_size(pieces: usize, points: usize) -> Result<(), LevelError> {
        match (pieces > MAX_PIECES, points > MAX_POINTS) {
            (true, _) => Err(LevelError::TooManyPieces(pieces)),
            (_, true) => Err(LevelError::TooManyPoints(points)),
            _ => Ok(()),
        }
    }

    /// The corners of the play volume.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.bounds
    }

    /// Every surface that stops a body. A solid's triangles run anticlockwise, seen from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.obstacles().map(|(triangle, _)| triangle)
    }

    /// As [`Self::triangles`], each with whether it is a mesh's, which has no inside or outside.
    pub fn obstacles(&self) -> impl Iterator<Item = ([Vec3; 3], bool)> {
        let layers = self.layers.iter().filter(|(matter, _)| matter.stops_bodies());
        layers.flat_map(|(_, layer)| &layer.shapes).flat_map(|shape| {
            let is_mesh = matches!(shape, Shape::Mesh { .. });
            shape.surface().into_iter().map(move |face| (face.map(to_metres), is_mesh))
        })
    }

    /// The surfaces of one matter, for drawing.
    pub fn triangles_of(&self, matter: Matter) -> impl Iterator<Item = [Vec3; 3]> {
        self.layers.get(&matter).into_iter().flat_map(Geometry::triangles)
    }

    /// The liquid that `point` is in.
    pub fn liquid_at(&self, point: Vec3) -> Option<Matter> {
        // With some size, it cannot fall into the seam between two shapes.
        let (half, centre) = (DVec3::ONE, in_units(point));
        let near = self.liquid_tree.meeting(Extent::around(centre, half));
        let near = near.map(|index| &self.liquids[index as usize]);
        near.filter(|(_, solid)| solid.overlaps(half, centre)).map(|(matter, _)| *matter).min()
    }

    fn solid(&self, index: u32) -> &Solid {
        &self.solids[index as usize]
    }
}

fn pieces_of(shape: &Shape) -> Vec<Solid> {
    let faces = shape.surface();
    match shape {
        Shape::Solid { points } => vec![Solid::new(points, &faces)],
        Shape::Mesh { .. } => faces.iter().map(|face| Solid::new(face, &[*face])).collect(),
    }
}

/// Geometry may have been deserialised, so nothing about it is taken on trust.
fn check_shapes(shapes: &[&Shape]) -> Result<(), LevelError> {
    let pieces = shapes.iter().map(|shape| shape.pieces()).sum();
    Level::check_size(pieces, shapes.iter().map(|shape| shape.points().len()).sum())?;
    let check = |(index, shape): (usize, &&Shape)| {
        shape.check().map_err(|fault| LevelError::Shape { index, fault })
    };
    shapes.iter().enumerate().try_for_each(check)
}

/// Six solids that together fill all space outside `volume`.
fn walls(volume: Extent) -> impl Iterator<Item = Solid> {
    (0..3).flat_map(move |axis| {
        let mut sides = [Extent { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY }; 2];
        sides[0].max[axis] = volume.min[axis];
        sides[1].min[axis] = volume.max[axis];
        sides.map(Solid::filling)
    })
}

/// An empty one, which stands in for a level that is yet to be read.
impl Default for Level {
    fn default() -> Self {
        Self::new(Geometry::default(), Vec3::ZERO, Vec3::ONE).expect("a sound volume")
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level")
            .field("shapes", &self.layers.values().map(|it| it.shapes.len()).sum::<usize>())
            .field("bounds", &self.bounds)
            .finish_non_exhaustive()
    }
}

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.layers, self.bounds).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (layers, (min, max)) = Deserialize::deserialize(deserializer)?;
        Self::of_layers(layers, min, max).map_err(de::Error::custom)
    }
}
