use gavel_protocol::to_units;
use gavel_sim::Side;
use glam::{IVec3, Vec3, vec3};

use crate::rig::*;

#[test]
fn steady_walking_is_exactly_steady_even_over_seams() {
    let level = yard(|geometry| {
        for tile in 0..20 {
            let x = tile as f32 * 0.7 - 14.0;
            geometry.add_box(vec3(x, 0.0, -20.0), vec3(x + 0.7, 0.3, 20.0))?;
        }
        add_sheet(geometry, 30, |i, j| vec3(i * 0.6, 0.3, j * 0.6 - 9.0))
    });
    for mut rig in Rig::at_each_rate(&level, vec3(0.0, 0.3, 0.0)) {
        for wish in [vec3(4.3, 0.0, 2.1), vec3(-4.9, 0.0, -0.7), vec3(0.25, 0.0, 0.0)] {
            let expected = to_units(wish / rig.rate.hz() as f32);
            for _ in 0..rig.rate.ticks(1.5) {
                rig.step(wish, false);
                assert_eq!((rig.body.displacement, rig.body.grounded), (expected, true));
            }
        }
        rig.step(Vec3::ZERO, false);
        assert_eq!((rig.body.displacement, rig.body.velocity), (IVec3::ZERO, IVec3::ZERO));
    }
}

#[test]
fn acceleration_and_distance_hardly_depend_on_the_tick_rate() {
    let level = yard(|_| Ok(()));
    for mut rig in Rig::at_each_rate(&level, Vec3::ZERO) {
        rig.move_params.acceleration = 10.0;
        rig.walk(EAST, 0.3);
        assert_near(rig.body.velocity.x as f32 / 1024.0, 3.0, 0.05);
        rig.walk(EAST, 3.7);
        assert_near(rig.feet().x, 18.75, 0.35);
    }
}

#[test]
fn stairs_are_walked_up_and_down_at_full_speed_without_leaving_the_ground() {
    let level = yard(|geometry| {
        geometry.add_stairs(vec3(1.0, 0.0, -9.0), vec3(4.0, 3.0, 9.0), Side::PlusX, 10)?;
        geometry.add_box(vec3(4.0, 0.0, -9.0), vec3(20.0, 3.0, 9.0))
    });
    for wish in [EAST, vec3(8.0, 0.0, 3.0)] {
        for mut rig in Rig::at_each_rate(&level, Vec3::ZERO) {
            rig.walk(wish, 1.0);
            assert_eq!(rig.feet().y, 3.0);
            assert_near(rig.feet().x, wish.x, 0.1);
            rig.walk(-wish, 1.0);
            assert_near(rig.feet().length(), 0.0, 0.06);
        }
    }
}

#[test]
fn a_step_is_climbed_up_to_the_step_height_however_slowly_it_is_met() {
    for (height, climbs) in [(0.01, true), (0.45, true), (0.46, false)] {
        let level = yard(|g| g.add_box(vec3(0.5, 0.0, -20.0), vec3(20.0, height, 20.0)));
        for wish in [EAST, vec3(0.2, 0.0, 0.0), vec3(0.2, 0.0, 5.0)] {
            for mut rig in Rig::at_each_rate(&level, Vec3::ZERO) {
                rig.walk(wish, 1.0);
                assert_near(rig.feet().y, if climbs { height } else { 0.0 }, 0.001);
            }
        }
    }
}

#[test]
fn a_kerb_with_a_leaning_face_is_a_step() {
    let profile = [(1.0, 0.0), (1.2, 0.3), (9.0, 0.3), (9.0, 0.0)];
    let points = profile.map(|(x, y)| [vec3(x, y, -5.0), vec3(x, y, 5.0)]);
    let level = yard(|geometry| geometry.add_solid(points.as_flattened()));
    for mut rig in Rig::at_each_rate(&level, Vec3::ZERO) {
        rig.walk(EAST, 1.0);
        assert_near(rig.feet().y, 0.3, 0.001);
        assert_near(rig.feet().x, 5.0, 0.25);
    }
}

#[test]
fn a_ledge_taller_than_a_step_is_fallen_from() {
    let level = yard(|geometry| geometry.add_box(vec3(-5.0, 0.0, -5.0), vec3(1.0, 0.6, 5.0)));
    for mut rig in Rig::at_each_rate(&level, vec3(0.0, 0.6, 0.0)) {
        let ticks = 0..rig.rate.hz();
        let landings: Vec<_> = ticks.filter_map(|_| rig.step(EAST, false).landed).collect();
        assert_eq!(landings.len(), 1);
        assert_near(landings[0], (2.0_f32 * 20.0 * 0.6).sqrt(), 0.1);
    }
}

#[test]
fn a_low_passage_admits_only_a_crouching_body_which_cannot_stand_in_it() {
    let level = yard(|geometry| geometry.add_box(vec3(2.0, 1.1, -5.0), vec3(8.0, 3.0, 5.0)));
    let mut rig = Rig::new(&level, 60, Vec3::ZERO);
    rig.walk(EAST, 1.0);
    assert_near(rig.feet().x, 1.6, 0.001);
    assert!(rig.body.has_room(HEIGHT, &PERSON, &level));
    rig.height = 1.1;
    rig.walk(EAST, 1.0);
    assert!(!rig.body.has_room(HEIGHT, &PERSON, &level));
    rig.walk(EAST, 1.0);
    assert!(rig.body.has_room(HEIGHT, &PERSON, &level));
}
