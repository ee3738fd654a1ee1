use gavel_testkit::assert_near;
use glam::{Vec3, vec3};

use crate::mover::*;

#[test]
fn a_jump_has_the_same_height_time_and_impact_at_any_tick_rate() {
    let level = yard(|_| Ok(()));
    for mut mover in Mover::at_each_rate(&level, Vec3::ZERO) {
        assert!(mover.step(Vec3::ZERO, true).jumped);
        let (mut ticks, mut highest) = (1, 0.0_f32);
        let impact = loop {
            let moved = mover.step(Vec3::ZERO, true);
            assert!(!moved.jumped && ticks < 1000);
            (ticks, highest) = (ticks + 1, highest.max(mover.feet().y));
            if let Some(impact) = moved.landed {
                break impact;
            }
        };
        assert_near(highest, 1.1, 0.02);
        assert_near(mover.rate.seconds(ticks), 0.68, 0.03);
        assert_near(impact, PERSON.jump_speed, 0.05);
        assert_eq!((mover.feet(), mover.body.grounded), (Vec3::ZERO, true));
    }
}

#[test]
fn a_jump_clears_a_crate_but_not_a_barrier() {
    for (height, clears) in [(0.9, true), (1.3, false)] {
        let level = yard(|g| g.add_box(vec3(0.4, 0.0, -5.0), vec3(20.0, height, 5.0)));
        for mut mover in Mover::at_each_rate(&level, Vec3::ZERO) {
            mover.step(EAST, true);
            mover.run(EAST, false, 1.0);
            assert_near(mover.feet().y, if clears { height } else { 0.0 }, 0.001);
        }
    }
}

#[test]
fn a_ceiling_ends_the_climb_but_not_the_run() {
    let level = yard(|geometry| geometry.add_box(vec3(-5.0, 2.0, -5.0), vec3(20.0, 3.0, 5.0)));
    for mut mover in Mover::at_each_rate(&level, Vec3::ZERO) {
        mover.step(EAST, true);
        assert!(mover.run(EAST, false, 0.3) <= 0.201);
        assert!(mover.body.grounded);
        assert_eq!(mover.body.velocity.x, 5 * 1024);
    }
}

#[test]
fn a_long_fall_reaches_the_top_speed_and_ends_on_a_thin_floor() {
    let level = yard(|geometry| add_sheet(geometry, 2, |i, j| vec3(i - 1.0, 5.0, j - 1.0)));
    for mut mover in Mover::at_each_rate(&level, vec3(0.0, 150.0, 0.0)) {
        mover.move_params.max_fall_speed = 50.0;
        let impact = (0..2000).find_map(|_| mover.step(Vec3::ZERO, false).landed);
        assert_eq!((impact, mover.feet().y), (Some(50.0), 5.0));
    }
}

#[test]
fn only_an_upward_push_leaves_the_ground_and_momentum_lasts_in_the_air() {
    let level = yard(|_| Ok(()));
    let mut mover = Mover::new(&level, 60, Vec3::ZERO);
    mover.body.push(vec3(0.0, -9.0, 0.0));
    assert!(mover.body.grounded);
    mover.body.push(vec3(6.0, 10.0, 0.0));
    assert!(!mover.body.grounded);
    assert_near(mover.run(Vec3::ZERO, false, 2.0), 2.5, 0.02);
    assert_near(mover.feet().x, 6.0, 0.15);
}
