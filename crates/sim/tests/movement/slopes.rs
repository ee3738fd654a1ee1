use gavel_sim::{Level, Side};
use gavel_testkit::assert_near;
use glam::{Vec3, vec3};

use crate::mover::*;

/// A slope that starts at x = 1 and rises to the east: as one solid, and as a mesh.
fn slopes(degrees: f32) -> [Level; 2] {
    let top = 12.0 * libm::tanf(degrees.to_radians());
    [
        yard(|g| g.add_ramp(vec3(1.0, 0.0, -12.0), vec3(13.0, top, 12.0), Side::PlusX)),
        yard(|g| add_sheet(g, 16, |i, j| vec3(1.0 + i * 0.75, top * i / 16.0, j * 1.5 - 12.0))),
    ]
}

#[test]
fn a_slope_within_the_limit_is_ground_to_walk_and_stand_on() {
    for degrees in [5.0_f32, 30.0, 45.0] {
        for level in slopes(degrees) {
            for mut mover in Mover::at_each_rate(&level, Vec3::ZERO) {
                let wish = vec3(7.5, 0.0, 3.75);
                mover.walk(wish, 1.0);
                let top = mover.feet();
                assert_near(top.x, 7.5, 0.05);
                assert_near(top.y, (top.x - 0.6) * libm::tanf(degrees.to_radians()), 0.005);
                mover.walk(Vec3::ZERO, 1.0);
                assert_eq!(mover.feet(), top);
                mover.walk(-wish, 1.0);
                assert_near(mover.feet().length(), 0.0, 0.05);
            }
        }
    }
}

#[test]
fn a_steeper_slope_is_not_climbed_by_walking_or_jumping() {
    for degrees in [47.0, 60.0, 85.0] {
        for level in slopes(degrees) {
            for mut mover in Mover::at_each_rate(&level, Vec3::ZERO) {
                mover.move_params.air_acceleration = 10_000.0;
                assert!(mover.run(vec3(8.0, 0.0, 1.0), false, 1.0) < 0.005);
                assert!(mover.run(vec3(8.0, 0.0, 1.0), true, 3.0) < 1.12);
            }
        }
    }
}

#[test]
fn a_body_slides_off_a_steep_slope_however_it_struggles() {
    for level in slopes(50.0) {
        for mut mover in Mover::at_each_rate(&level, vec3(5.0, 6.0, 0.0)) {
            mover.move_params.air_acceleration = 10_000.0;
            let ticks = mover.rate.ticks(1.5);
            assert!((0..ticks).any(|_| mover.step(EAST, true).landed.is_some()));
            assert!(mover.feet().y < 0.005, "stood at {}", mover.feet());
        }
    }
}

#[test]
fn a_body_wedged_between_steep_slopes_stands_and_can_leave() {
    let level = yard(|geometry| {
        geometry.add_ramp(vec3(0.0, 0.0, -3.0), vec3(2.0, 5.0, 3.0), Side::PlusX)?;
        geometry.add_ramp(vec3(-3.0, 0.0, -3.0), vec3(0.0, 5.0, 3.0), Side::MinusX)
    });
    for mut mover in Mover::at_each_rate(&level, vec3(1.0, 6.0, 0.0)) {
        mover.run(Vec3::ZERO, false, 2.0);
        assert!(mover.body.grounded && mover.feet().y > 0.5);
        assert!(mover.step(Vec3::ZERO, true).jumped);
        mover.run(vec3(0.0, 0.0, 5.0), false, 2.0);
        assert!(mover.feet().z > 5.0, "stuck at {}", mover.feet());
    }
}

#[test]
fn rolling_ground_is_crossed_at_full_speed() {
    let height = |i: f32, j: f32| 1.0 + 0.4 * libm::sinf(i * 0.9) + 0.3 * libm::cosf(j * 1.3 + i);
    let level = yard(|g| add_sheet(g, 20, |i, j| vec3(i * 1.3, height(i, j), j * 1.3)));
    for mut mover in Mover::at_each_rate(&level, vec3(2.0, 3.0, 2.0)) {
        mover.run(Vec3::ZERO, false, 1.0);
        mover.walk(vec3(3.75, 0.0, 3.75), 5.0);
        assert_near(mover.feet().x, 20.75, 0.15);
        assert_near(mover.feet().z, 20.75, 0.15);
    }
}

#[test]
fn a_ramp_that_meets_a_ceiling_is_slid_along() {
    let level = yard(|geometry| {
        geometry.add_ramp(vec3(1.0, 0.0, -20.0), vec3(9.0, 4.0, 20.0), Side::PlusX)?;
        geometry.add_box(vec3(-5.0, 2.8, -20.0), vec3(9.0, 5.0, 20.0))
    });
    for mut mover in Mover::at_each_rate(&level, Vec3::ZERO) {
        mover.walk(vec3(3.75, 0.0, 3.75), 3.0);
        assert_near(mover.feet().y, 1.0, 0.005);
        assert_near(mover.feet().z, 11.25, 0.05);
    }
}
