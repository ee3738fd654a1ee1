use gavel_testkit::assert_near;
use glam::{IVec3, Vec3, vec3};

use crate::mover::*;

#[test]
fn a_wall_takes_only_the_speed_that_goes_into_it() {
    let level = yard(|geometry| {
        (0..20)
            .map(|n| n as f32 - 2.0)
            .try_for_each(|z| geometry.add_box(vec3(1.0, 0.0, z), vec3(2.0, 3.0, z + 1.0)))
    });
    for mut mover in Mover::at_each_rate(&level, Vec3::ZERO) {
        mover.walk(vec3(3.0, 0.0, 3.75), 3.0);
        assert_near(mover.feet().x, 0.6, 0.001);
        assert_near(mover.feet().z, 11.25, 0.001);
        assert_eq!(mover.body.velocity, IVec3::new(0, 0, 3840));
    }
}

#[test]
fn seams_in_a_diagonal_wall_catch_nobody() {
    let along = vec3(0.8, 0.0, 0.6);
    let into = vec3(0.6, 0.0, -0.8);
    // Every other block stands a millimetre proud, as rounding can leave it.
    let blocks = yard(|geometry| {
        (-3..20).try_for_each(|n| {
            let start = along * n as f32 * 0.9 + into * (1.0 + 0.001 * (n & 1) as f32);
            let outline = [Vec3::ZERO, along * 0.9, along * 0.9 + into, into];
            geometry
                .add_solid(&prism(&outline.map(|corner| ((start + corner).x, (start + corner).z))))
        })
    });
    let sheet = yard(|geometry| {
        add_sheet(geometry, 20, |i, j| along * (i * 0.9 - 2.0) + into + Vec3::Y * j * 0.7)
    });
    for level in [blocks, sheet] {
        for (press, jump) in [(0.5, false), (4.0, false), (4.0, true)] {
            for mut mover in Mover::at_each_rate(&level, Vec3::ZERO) {
                let highest = mover.run(along * 4.0 + into * press, jump, 3.0);
                assert_near(mover.feet().dot(along), 12.0, 0.5);
                assert_near(mover.feet().dot(into), 0.44, 0.01);
                assert!(highest < 1.12);
            }
        }
    }
}

#[test]
fn a_corner_holds_a_body_still_and_lets_it_go() {
    for spread in [1.0, 3.0, 10.0, 40.0] {
        let level = yard(|geometry| {
            geometry.add_solid(&prism(&[(10.0, 0.3), (-10.0, spread), (12.0, 45.0)]))?;
            geometry.add_solid(&prism(&[(10.0, 0.3), (-10.0, -spread), (12.0, -45.0)]))
        });
        for mut mover in Mover::at_each_rate(&level, vec3(-8.0, 0.0, 0.0)) {
            mover.walk(EAST, 5.0);
            let corner = mover.feet();
            assert_near(corner.x, 9.6 - 8.0 / spread, 0.05);
            mover.walk(EAST, 0.5);
            assert_eq!(mover.feet(), corner);
            mover.walk(-EAST, 1.0);
            assert_near(corner.x - mover.feet().x, 5.0, 0.1);
        }
    }
}

#[test]
fn one_triangle_stops_a_body_at_100_metres_a_second() {
    let corners = [vec3(7.0, -1.0, -60.0), vec3(7.0, -1.0, 60.0), vec3(7.0, 60.0, 0.0)];
    let level = yard(|geometry| geometry.add_mesh(&corners, &[[0, 1, 2]]));
    for (start, stop) in [(vec3(0.0, 0.0, 0.0), 6.6), (vec3(20.0, 30.0, 0.0), 7.4)] {
        for mut mover in Mover::at_each_rate(&level, start) {
            let rush = Vec3::X * 100.0 * (stop - start.x).signum();
            mover.body.push(rush);
            mover.run(rush, false, 0.5);
            assert_near(mover.feet().x, stop, 0.001);
        }
    }
}

#[test]
fn the_bounds_are_walls_and_a_ceiling_whatever_the_push() {
    let level = yard(|_| Ok(()));
    for mut mover in Mover::at_each_rate(&level, Vec3::ZERO) {
        mover.body.push(vec3(f32::INFINITY, 1e30, -1e9));
        mover.body.push(Vec3::NAN);
        assert_near(mover.run(Vec3::NAN, false, 1.0), 200.0 - HEIGHT, 0.001);
        assert_near(mover.feet().x, 49.6, 0.001);
        assert_near(mover.feet().z, -49.6, 0.001);
    }
}
