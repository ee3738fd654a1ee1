//! The convex solids that a prop or a liquid is made of.

use gavel_sim::{Aabb, Geometry, ShapeError};
use glam::Vec3;

use crate::{hull::outermost, pieces::connected, scene::Form};

/// What a flat mesh is thickened to, in metres.
const LEAST_THICKNESS: f32 = 0.02;

/// The points of each solid that a form makes. Each connected piece of a mesh gives its hull, or
/// its box if it is flat.
pub(super) fn convex(form: &Form) -> Vec<Result<Vec<Vec3>, ShapeError>> {
    let checked = |points: Vec<Vec3>| Geometry::default().add_solid(&points).map(|()| points);
    let Form::Mesh { vertices, triangles } = form else {
        return vec![checked(form.points().to_vec())];
    };
    let hull = |piece: Vec<[u32; 3]>| {
        let corners = || piece.as_flattened().iter().map(|&it| &vertices[it as usize]);
        checked(outermost(corners().copied())).or_else(|_| {
            let bounds = Aabb::of(corners().copied());
            let lack = (LEAST_THICKNESS - bounds.size()).max(Vec3::ZERO);
            checked(bounds.grown(lack / 2.0).corners().into())
        })
    };
    connected(triangles, vertices.len(), |&corners| corners).into_iter().map(hull).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_mesh_with_many_vertices_stays_round() {
        let rim = (0..200).map(|step| glam::Vec2::from_angle(step as f32 * 0.031_416) * 4.0);
        let vertices = rim.flat_map(|it| [0.0, 0.2].map(|y| Vec3::new(it.x, y, it.y))).collect();
        let triangles = (0..398).map(|at| [at, at + 1, at + 2]).collect();
        let solid = convex(&Form::Mesh { vertices, triangles }).remove(0).unwrap();
        assert!(solid.len() > 32 && solid.iter().all(|it| it.with_y(0.0).length() < 4.01));
        assert!(Aabb::of(solid).size().abs_diff_eq(Vec3::new(8.0, 0.2, 8.0), 0.01));
    }

    #[test]
    fn two_ponds_of_one_mesh_do_not_flood_the_land_between() {
        let pond = |x: f32| [Vec3::X * x, Vec3::X * (x + 1.0), Vec3::new(x, 0.0, 1.0)];
        let vertices = [pond(0.0), pond(9.0)].concat();
        let solids = convex(&Form::Mesh { vertices, triangles: vec![[0, 1, 2], [3, 4, 5]] });
        let spans =
            solids.iter().flatten().map(|it| Aabb::of(it.clone())).map(|it| (it.min.x, it.max.x));
        assert_eq!(spans.collect::<Vec<_>>(), [(0.0, 1.0), (9.0, 10.0)]);
    }
}
