//! Random play on random levels, judged by parry's geometry and not by the level's own.

use gavel_protocol::{to_metres, to_units};
use gavel_sim::{Geometry, Level};
use gavel_testkit::assert_near;
use glam::{Vec3, vec3};
use parry3d::{
    bounding_volume::Aabb,
    query::{Ray, RayCast, details::intersection_test_aabb_triangle},
    shape::Triangle,
};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::mover::*;

const SEEDS: std::ops::Range<u64> = 0..40;
const CORNER: Vec3 = vec3(6.0, 9.0, 6.0);

struct Junkyard {
    level: Level,
    /// Every triangle between the points of a solid: they lie within it and cover its surface.
    triangles: Vec<Triangle>,
    /// A sheet that divides the level in two.
    partition: Triangle,
}

fn within(rng: &mut Pcg32, half: Vec3) -> Vec3 {
    half * Vec3::from_array(std::array::from_fn(|_| rng.random_range(-1.0..1.0)))
}

impl Junkyard {
    fn new(rng: &mut Pcg32) -> Self {
        let mut geometry = Geometry::default();
        let mut triangles = Vec::new();
        for shape in 0..24 {
            let centre = within(rng, vec3(6.0, 1.0, 6.0));
            let size = within(rng, Vec3::splat(1.3)) + 1.5;
            // Round numbers make the exact ties and flush faces that real levels are full of.
            let grid = if rng.random() { 2.0 } else { 1024.0 };
            let count = if shape % 3 == 0 { 3 } else { rng.random_range(4..8) };
            let points: Vec<_> =
                (0..count).map(|_| ((centre + within(rng, size)) * grid).round() / grid).collect();
            let added = match count {
                3 => geometry.add_mesh(&points, &[[0, 1, 2]]),
                _ => geometry.add_solid(&points),
            };
            for a in (0..count).filter(|_| added.is_ok()) {
                for (b, c) in (0..a).flat_map(|b| (0..b).map(move |c| (b, c))) {
                    triangles.push(Triangle::new(points[a], points[b], points[c]));
                }
            }
        }
        let corners = [vec3(4.0, -20.0, -40.0), vec3(4.0, -20.0, 40.0), vec3(4.0, 50.0, 0.0)]
            .map(|corner| to_metres(to_units(corner + within(rng, Vec3::X * 6.0))));
        geometry.add_mesh(&corners, &[[0, 1, 2]]).unwrap();
        let partition = Triangle::from(corners);
        triangles.push(partition);
        triangles.retain(|triangle| triangle.scaled_normal() != Vec3::ZERO);
        let level = Level::new(geometry, -CORNER.with_y(0.0), CORNER).unwrap();
        Self { level, triangles, partition }
    }

    fn cuts(&self, half: Vec3, centre: Vec3) -> bool {
        let body = Aabb::new(centre - half, centre + half);
        self.triangles.iter().any(|&Triangle { a, b, c }| {
            body.mins.cmple(a.max(b).max(c)).all()
                && body.maxs.cmpge(a.min(b).min(c)).all()
                && intersection_test_aabb_triangle(&body, &Triangle::new(a, b, c))
        })
    }

    fn side_of(&self, point: Vec3) -> bool {
        self.partition.scaled_normal().dot(point - self.partition.a) > 0.0
    }

    fn drop_in(&self, rng: &mut Pcg32) -> Mover<'_> {
        let spots =
            std::iter::repeat_with(|| within(rng, vec3(3.0, 0.0, 5.0)) + vec3(-2.0, 6.0, 0.0));
        let feet = spots.take(99).find(|&feet| !self.cuts(HALF, feet + Vec3::Y * HALF.y)).unwrap();
        Mover::new(&self.level, RATES[rng.random_range(0..RATES.len())], feet)
    }
}

fn for_each_junkyard(test: impl Fn(&Junkyard, &mut Pcg32, u64)) {
    for seed in SEEDS {
        let mut rng = Pcg32::seed_from_u64(seed);
        test(&Junkyard::new(&mut rng), &mut rng, seed);
    }
}

/// The body's box, on the grid.
const HALF: Vec3 = vec3(410.0 / 1024.0, 921.5 / 1024.0, 410.0 / 1024.0);

#[test]
fn a_body_never_enters_a_solid_crosses_a_sheet_or_leaves_the_level() {
    for_each_junkyard(|yard, rng, seed| {
        let mut mover = yard.drop_in(rng);
        let side = yard.side_of(mover.feet() + Vec3::Y);
        for _ in 0..30 {
            let (wish, jump) = (within(rng, Vec3::splat(8.0)), rng.random_bool(0.2));
            if rng.random_bool(0.1) {
                mover.body.push(within(rng, Vec3::splat(100.0)));
            }
            for _ in 0..12 {
                mover.step(wish, jump);
                let centre = mover.feet() + Vec3::Y * HALF.y;
                // A tenth of a millimetre: far less than the rounding of a position.
                assert!(!yard.cuts(HALF - 1e-4, centre), "seed {seed}: inside at {centre}");
                assert!(
                    !mover.body.grounded || centre.y == HALF.y || yard.cuts(HALF + 0.01, centre)
                );
                assert_eq!(yard.side_of(centre), side, "seed {seed}");
                assert!((centre.abs() + HALF).cmple(CORNER).all() && mover.feet().y >= 0.0);
            }
        }
    });
}

#[test]
fn a_body_left_alone_comes_to_rest_and_can_always_leave() {
    for_each_junkyard(|yard, rng, seed| {
        let mut mover = yard.drop_in(rng);
        for _ in 0..4 {
            mover.run(within(rng, Vec3::splat(8.0)), rng.random(), 0.7);
            let rested = (0..mover.rate.ticks(4.0)).any(|_| {
                mover.step(Vec3::ZERO, false);
                mover.body.grounded
            });
            assert!(rested, "seed {seed}: never landed, {:?}", mover.body);

            // Wherever parry sees a clear way along an axis, the body must get somewhere.
            let (rest, centre) = (mover.body, mover.feet() + Vec3::Y * HALF.y);
            for way in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
                let (half, ahead) = (HALF + way.abs() * 0.25, centre + way * 0.25);
                if !yard.cuts(half - 1e-4, ahead) && (ahead.abs() + half).cmple(CORNER).all() {
                    mover.run(way * 2.0, false, 0.1);
                    let progress = (mover.feet() - centre).dot(way);
                    assert!(progress > 0.1, "seed {seed}: stuck going {way} from {rest:?}");
                    mover.body = rest;
                }
            }
        }
    });
}

#[test]
fn rays_and_sweeps_stop_where_parry_says() {
    for_each_junkyard(|yard, rng, seed| {
        for _ in 0..20 {
            let from = within(rng, vec3(5.0, 0.0, 5.0)) + Vec3::Y * 6.0;
            let to = within(rng, vec3(5.0, 0.2, 5.0)) + Vec3::Y * 0.8;
            // A ray ignores its first and last millimetre.
            let trim = (to - from).normalize() / 1024.0;
            let ray = Ray::new(from + trim, to - from - 2.0 * trim);
            let hits = yard.triangles.iter().filter_map(|t| t.cast_local_ray(&ray, 1.0, true));
            let expected = hits.fold(1.0, f32::min);
            let hit = yard.level.ray(from, to);
            assert_near(hit.map_or(1.0, |hit| hit.fraction), expected, 1e-3);
            assert_eq!(yard.level.is_clear(from, to), hit.is_none());

            let half = within(rng, Vec3::splat(0.2)) + 0.3;
            if yard.level.fits(half, from) {
                let hit = yard.level.sweep(half, from, to);
                let stop = from.lerp(to, hit.map_or(1.0, |hit| hit.fraction));
                assert!(!yard.cuts(half - 0.001, stop), "seed {seed}: stopped late");
                assert!(
                    hit.is_none() || yard.cuts(half + 0.001, stop),
                    "seed {seed}: stopped early"
                );
            }
        }
    });
}
