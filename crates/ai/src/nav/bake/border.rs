//! Points along the mesh's border, from which links may start.

use gavel_sim::{Aabb, Bvh};
use glam::Vec3;

use crate::nav::mesh::{NavMesh, NavPoint};
use crate::nav::plane::{edges, flat_distance, flat_offset};

/// The metres between two points of one edge, and the most points on it.
const SPACING: f32 = 1.2;
const MAX_POINTS: usize = 16;
/// The most points that are tried at a door or at one stop of a lift.
pub(super) const MAX_TRIES: usize = 24;

/// A point at which harmless ground ends.
#[derive(Clone, Copy)]
pub(super) struct BorderPoint {
    pub spot: NavPoint,
    pub outward: Vec3,
}

pub(super) struct Border {
    pub edge_points: Vec<BorderPoint>,
    tree: Bvh,
}

impl Border {
    pub fn of(mesh: &NavMesh) -> Self {
        let mut edge_points = Vec::new();
        for (polygon, own) in (0..).zip(&mesh.polygons) {
            for (edge, (a, b)) in (0..).zip(edges(&own.corners)) {
                let (along, length) = flat_offset(a, b).normalize_and_length();
                let is_onward = |to: u32| !mesh.is_harmless(polygon) || mesh.is_harmless(to);
                let portals = own.portals.iter().filter(|it| it.edge == edge && is_onward(it.to));
                let mut open: Vec<(f32, f32)> =
                    portals.map(|it| (flat_distance(a, it.a), flat_distance(a, it.b))).collect();
                open.sort_by(|a, b| a.0.total_cmp(&b.0));
                let mut start = 0.0_f32;
                for (end, next) in open.into_iter().chain([(length, length)]) {
                    let count = (((end - start - 0.05) / SPACING).ceil() as usize).min(MAX_POINTS);
                    edge_points.extend((0..count).map(|it| {
                        let share =
                            (start + (end - start) * (it as f32 + 0.5) / count as f32) / length;
                        BorderPoint {
                            spot: NavPoint { polygon, at: a.lerp(b, share) },
                            outward: Vec3::new(along.z, 0.0, -along.x),
                        }
                    }));
                    start = start.max(next);
                }
            }
        }
        Self {
            tree: Bvh::new((0..).zip(edge_points.iter().map(|it| Aabb::of([it.spot.at])))),
            edge_points,
        }
    }

    /// Those in a region, the nearest to `point` first.
    pub fn within(&self, region: Aabb, point: Vec3) -> Vec<BorderPoint> {
        let mut found: Vec<BorderPoint> =
            self.tree.meeting(region).map(|it| self.edge_points[it as usize]).collect();
        found.sort_by(|a, b| a.spot.at.distance(point).total_cmp(&b.spot.at.distance(point)));
        found
    }

    /// Some of those in a region that face `point`, the nearest first.
    pub fn facing(&self, region: Aabb, point: Vec3) -> impl Iterator<Item = BorderPoint> + use<> {
        let all = self.within(region, point).into_iter();
        all.filter(move |it| flat_offset(it.spot.at, point).dot(it.outward) > 0.0).take(MAX_TRIES)
    }
}

impl BorderPoint {
    /// A spot up to `distance` back from the edge, against `heading`.
    pub fn back(&self, heading: Vec3, distance: f32, mesh: &NavMesh) -> NavPoint {
        let inside = mesh.trace(self.spot, self.spot.at - self.outward * 0.12).unwrap_or(self.spot);
        let mut tries = [1.0, 0.6, 0.3].into_iter();
        tries
            .find_map(|share| mesh.trace(inside, inside.at - heading * distance * share))
            .unwrap_or(inside)
    }
}
