//! The level's visible triangles.

use std::collections::HashSet;

use gavel_sim::{Level, Matter};
use glam::Vec3;
use serde::Serialize;
use tsify::Tsify;

/// Each list has nine numbers for a triangle.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct LevelLook {
    min: [f32; 3],
    max: [f32; 3],
    /// Closed shapes, anticlockwise from outside.
    pub solids: Vec<f32>,
    /// Meshes and decor, which are seen from both sides.
    pub sheets: Vec<f32>,
    pub water: Vec<f32>,
    slime: Vec<f32>,
    lava: Vec<f32>,
}

impl LevelLook {
    pub fn of(level: &Level) -> Self {
        let key = |face: &[Vec3; 3]| face.map(|corner| corner.to_array().map(f32::to_bits));
        let meshes: HashSet<_> = level.obstacles().filter(|it| it.1).map(|it| key(&it.0)).collect();
        let (sheets, solids): (Vec<_>, Vec<_>) =
            level.triangles_of(Matter::Solid).partition(|face| meshes.contains(&key(face)));
        let (min, max) = level.bounds();
        Self {
            min: min.into(),
            max: max.into(),
            solids: flatten(solids),
            sheets: flatten(sheets.into_iter().chain(level.triangles_of(Matter::Decor))),
            water: flatten(level.triangles_of(Matter::Water)),
            slime: flatten(level.triangles_of(Matter::Slime)),
            lava: flatten(level.triangles_of(Matter::Lava)),
        }
    }
}

pub fn flatten(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Vec<f32> {
    triangles.into_iter().flatten().flat_map(|corner| corner.to_array()).collect()
}
