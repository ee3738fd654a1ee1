use gavel_protocol::to_units;
use gavel_sim::Side;
use gavel_testkit::assert_near;
use glam::{IVec3, Vec3, vec3};

use crate::mover::*;

#[test]
fn steady_walking_is_exactly_steady_even_over_seams() {
    let level = yard(|geometry| {
        for tile in 0..20 {
            let x = tile as f32 * 0.7 - 14.0;
            geometry.add_box(vec3(x, 0.0, -20.0), vec3(x + 0.7, 0.3, 20.0))?;
        }
        add_sheet(geometry, 30, |i, j| vec3(i * 0.6, 0.3, j * 0.6 - 9.0))
    });
    for mut mover in Mover::at_each_rate(&level, vec3(0.0, 0.3, 0.0)) {
        for wish in [vec3(4.3, 0.0, 2.1), vec3(-4.9, 0.0, -0.7), vec3(0.25, 0.0, 0.0)] {
            let expected = to_units(wish / mover.rate.hz() as f32);
            for _ in 0..mover.rate.ticks(1.5) {
                mover.step(wish, false);
                assert_eq!((mover.body.displacement, mover.body.grounded), (expected, true));
            }
        }
        mover.step(Vec3::ZERO, false);
        assert_eq!((mover.body.displacement, mover.body.velocity), (IVec3::ZERO, IVec3::ZERO));
    }
}

#[test]
fn acceleration_and_distance_hardly_depend_on_the_tick_rate() {
    let level = yard(|_| Ok(()));
    for mut mover in Mover::at_each_rate(&level, Vec3::ZERO) {
        mover.move_params.acceleration = 10.0;
        mover.walk(EAST, 0.3);
        assert_near(mover.body.velocity.x as f32 / 1024.0, 3.0, 0.05);
        mover.walk(EAST, 3.7);
        assert_near(mover.feet().x, 18.75, 0.35);
    }
}

#[test]
fn stairs_are_walked_up_and_down_at_full_speed_without_leaving_the_ground() {
    let level = yard(|geometry| {
        geometry.add_stairs(vec3(1.0, 0.0, -9.0), vec3(4.0, 3.0, 9.0), Side::PlusX, 10)?;
        geometry.add_box(vec3(4.0, 0.0, -9.0), vec3(20.0, 3.0, 9.0))
    });
    for wish in [EAST, vec3(8.0, 0.0, 3.0)] {
        for mut mover in Mover::at_each_rate(&level, Vec3::ZERO) {
            mover.walk(wish, 1.0);
            assert_eq!(mover.feet().y, 3.0);
            assert_near(mover.feet().x, wish.x, 0.1);
            mover.walk(-wish, 1.0);
            assert_near(mover.feet().length(), 0.0, 0.06);
        }
    }
}

#[test]
fn a_step_is_climbed_up_to_the_step_height_however_slowly_it_is_met() {
    for (height, climbs) in [(0.01, true), (0.45, true), (0.46, false)] {
        let level = yard(|g| g.add_box(vec3(0.5, 0.0, -20.0), vec3(20.0, height, 20.0)));
        for wish in [EAST, vec3(0.2, 0.0, 0.0), vec3(0.2, 0.0, 5.0)] {
            for mut mover in Mover::at_each_rate(&level, Vec3::ZERO) {
                mover.walk(wish, 1.0);
                assert_near(mover.feet().y, if climbs { height } else { 0.0 }, 0.001);
            }
        }
    }
}

#[test]
fn a_kerb_with_a_leaning_face_is_a_step() {
    let profile = [(1.0, 0.0), (1.2, 0.3), (9.0, 0.3), (9.0, 0.0)];
    let points = profile.map(|(x, y)| [vec3(x, y, -5.0), vec3(x, y, 5.0)]);
    let level = yard(|geometry| geometry.add_solid(points.as_flattened()));
    for mut mover in Mover::at_each_rate(&level, Vec3::ZERO) {
        mover.walk(EAST, 1.0);
        assert_near(mover.feet().y, 0.3, 0.001);
        assert_near(mover.feet().x, 5.0, 0.25);
    }
}

#[test]
fn a_ledge_taller_than_a_step_is_fallen_from() {
    let level = yard(|geometry| geometry.add_box(vec3(-5.0, 0.0, -5.0), vec3(1.0, 0.6, 5.0)));
    for mut mover in Mover::at_each_rate(&level, vec3(0.0, 0.6, 0.0)) {
        let ticks = 0..mover.rate.hz();
        let landings: Vec<_> = ticks.filter_map(|_| mover.step(EAST, false).landed).collect();
        assert_eq!(landings.len(), 1);
        assert_near(landings[0], (2.0_f32 * 20.0 * 0.6).sqrt(), 0.1);
    }
}

#[test]
fn a_low_passage_admits_only_a_crouching_body_which_cannot_stand_in_it() {
    let level = yard(|geometry| geometry.add_box(vec3(2.0, 1.1, -5.0), vec3(8.0, 3.0, 5.0)));
    let mut mover = Mover::new(&level, 60, Vec3::ZERO);
    mover.walk(EAST, 1.0);
    assert_near(mover.feet().x, 1.6, 0.001);
    assert!(mover.body.has_room(HEIGHT, &PERSON, &level));
    mover.height = 1.1;
    mover.walk(EAST, 1.0);
    assert!(!mover.body.has_room(HEIGHT, &PERSON, &level));
    mover.walk(EAST, 1.0);
    assert!(mover.body.has_room(HEIGHT, &PERSON, &level));
}
