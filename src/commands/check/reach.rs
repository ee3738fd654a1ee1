//! Which of a level's spawns and pickups can be reached on the navigation mesh.

use gavel_ai::NavMesh;
use gavel_sim::{Game, PickupPlace, SpawnPoint};
use glam::{Vec3, Vec3Swizzles};

/// How far from the mesh a place may be: to the side, as the mesh keeps clear of walls, and above.
const ASIDE: f32 = 1.25;
const ABOVE: f32 = 2.0;
const WAIST: Vec3 = Vec3::new(0.0, 0.9, 0.0);
/// A spawn that leads to less than this share of what the best one does is shut in.
const LEAST_SHARE: f32 = 0.5;

pub(super) struct Reachability<'a> {
    /// Each with whether it leads out to the rest of the level.
    pub spawns: Vec<(SpawnPoint, bool)>,
    /// Each with whether some spawn leads to it.
    pub pickups: Vec<(PickupPlace<'a>, bool)>,
    /// The points of the mesh at which players begin.
    pub starts: Vec<Vec3>,
    /// By polygon: whether some spawn leads to it.
    pub reached: Vec<bool>,
    /// By polygon: whether it is ground around a pickup that none leads to.
    pub cut_off: Vec<bool>,
    /// Of what is reached, in square metres.
    pub area: f32,
}

impl<'a> Reachability<'a> {
    pub fn of(game: &'a Game, mesh: &NavMesh) -> Self {
        let level = game.rules().level();
        let footing = |place: Vec3| {
            let is_beside = |&near: &Vec3| {
                let (from, to) = (near.with_y(near.y.max(place.y)) + WAIST, place + WAIST / 3.0);
                near.xz().distance(place.xz()) <= ASIDE
                    && (place.y - near.y).abs() <= ABOVE
                    && level.is_clear(from, to)
            };
            let around = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter();
            around.filter_map(|way| mesh.nearest(place + way)).filter(is_beside).collect::<Vec<_>>()
        };
        let areas: Vec<f32> = mesh.polygons().map(area).collect();
        let area_of = |reached: &[bool]| -> f32 {
            areas.iter().zip(reached).filter(|it| *it.1).map(|it| it.0).sum()
        };

        // A spawn may hang in the air.
        let landing = |feet: Vec3| {
            let (start, bottom) = (feet + WAIST, feet.with_y(level.bounds().0.y));
            start.lerp(bottom, level.ray(start, bottom).map_or(1.0, |hit| hit.fraction))
        };
        let start = |feet: Vec3| match footing(feet) {
            near if near.is_empty() => footing(landing(feet)),
            near => near,
        };
        let footings: Vec<Vec<Vec3>> = game.spawn_places().map(|it| start(it.feet)).collect();
        let ranges = || footings.iter().map(|footing| mesh.reachable_from(footing));
        let best = ranges().max_by(|a, b| area_of(a).total_cmp(&area_of(b))).unwrap_or_default();
        let enough = area_of(&best) * LEAST_SHARE;
        let gets_out = ranges().map(|range| {
            let shared: Vec<bool> = range.iter().zip(&best).map(|(&a, &b)| a && b).collect();
            area_of(&shared) > enough
        });
        let spawns = game.spawn_places().zip(gets_out).collect();

        let (starts, mut stranded) = (footings.concat(), Vec::new());
        let pickups = game.pickup_places().map(|pickup| {
            let ends = footing(pickup.at);
            let is_reached =
                starts.iter().any(|&from| ends.iter().any(|&to| mesh.can_reach(from, to)));
            stranded.extend(ends.into_iter().filter(|_| !is_reached));
            (pickup, is_reached)
        });
        let (pickups, reached) = (pickups.collect(), mesh.reachable_from(&starts));
        let beyond = mesh.reachable_from(&stranded).into_iter().zip(&reached);
        let cut_off = beyond.map(|(is_beyond, &is_reached)| is_beyond && !is_reached).collect();
        Self { spawns, pickups, starts, area: area_of(&reached), reached, cut_off }
    }
}

fn area(corners: &[Vec3]) -> f32 {
    let slice = |pair: &[Vec3]| (pair[0] - corners[0]).xz().perp_dot((pair[1] - corners[0]).xz());
    corners.windows(2).map(slice).sum::<f32>().abs() / 2.0
}
