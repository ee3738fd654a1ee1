//! Joins a mesh's primitives into one surface.

use std::collections::HashMap;

use glam::Vec3;
use gltf::json::{
    mesh::{Mode, Primitive, Semantic},
    validation::Checked::Valid,
};

use super::{accessor::Accessors, document::Mesh};

/// Exporters repeat a vertex for each normal that it has. Here each is given once.
#[derive(Default)]
pub(super) struct Surface {
    pub vertices: Vec<Vec3>,
    pub faces: Vec<Face>,
    numbers: HashMap<[u32; 3], u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    pub corners: [u32; 3],
    pub material: Option<usize>,
}

impl Surface {
    /// Also gives each reason for which something was left out.
    pub fn of(mesh: &Mesh, data: &mut Accessors) -> Result<(Self, Vec<&'static str>), String> {
        let (mut surface, mut reasons) = (Self::default(), Vec::new());
        for primitive in &mesh.primitives {
            let reason = surface.add(primitive, data)?;
            reasons.extend(reason.filter(|reason| !reasons.contains(reason)));
        }
        Ok((surface, reasons))
    }

    fn add(
        &mut self,
        of: &Primitive,
        data: &mut Accessors,
    ) -> Result<Option<&'static str>, String> {
        let mode = match of.mode {
            Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
            Valid(_) => return Ok(Some("points and lines have no surface, and are left out")),
            _ => return Err("a primitive's `mode` is unknown".to_owned()),
        };
        let Some(positions) = of.attributes.get(&Valid(Semantic::Positions)) else {
            return Ok(Some("a primitive with no positions is left out"));
        };
        let positions = data.positions(positions.value())?;
        let points = match of.indices {
            Some(indices) => indexed(&positions, data.read(indices.value())?)?,
            None => data.budget.spend(positions.len()).map(|()| positions.to_vec())?,
        };
        let (material, mut reason) = (of.material.map(|it| it.value()), None);
        for triangle in triangles(mode, points.len()) {
            let [a, b, c] = triangle.map(|index| points[index]);
            if !(a.is_finite() && b.is_finite() && c.is_finite()) {
                reason = Some("triangles with a corner that is not a number are left out");
            } else if a != b && b != c && c != a {
                let corners = [a, b, c].map(|point| self.number(point));
                self.faces.push(Face { corners, material });
            }
        }
        Ok(reason)
    }

    fn number(&mut self, point: Vec3) -> u32 {
        // Adding zero makes -0 and 0 one vertex.
        *self.numbers.entry((point + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
            self.vertices.push(point);
            self.vertices.len() as u32 - 1
        })
    }
}

fn indexed(positions: &[Vec3], indices: Vec<[f64; 1]>) -> Result<Vec<Vec3>, String> {
    let point = |[index]: [f64; 1]| {
        let found = positions.get(index as usize).filter(|_| index >= 0.0).copied();
        found.ok_or_else(|| format!("a primitive uses vertex {index}, and has {}", positions.len()))
    };
    indices.into_iter().map(point).collect()
}

fn triangles(mode: Mode, points: usize) -> impl Iterator<Item = [usize; 3]> {
    let count = if mode == Mode::Triangles { points / 3 } else { points.saturating_sub(2) };
    (0..count).map(move |n| match mode {
        Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
        Mode::TriangleFan => [n + 1, n + 2, 0],
        _ => [3 * n, 3 * n + 1, 3 * n + 2],
    })
}
