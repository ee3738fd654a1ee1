use gavel_sim::{Body, Level, Side};
use glam::{IVec3, Vec3, vec3};

use crate::rig::*;

fn furnished() -> Level {
    yard(|geometry| {
        geometry.add_box(vec3(2.0, 0.0, -2.0), vec3(6.0, 3.3, 2.0))?;
        geometry.add_ramp(vec3(-8.0, 0.0, -2.0), vec3(-4.0, 4.0, 2.0), Side::MinusX)
    })
}

#[test]
fn a_body_is_placed_on_the_ground_nearby() {
    let level = furnished();
    for (near, expected) in [
        (Vec3::ZERO, Vec3::ZERO),
        (vec3(4.0, 3.3, 0.0), vec3(4.0, 3.3, 0.0)),
        (vec3(0.0, -0.1, 0.0), Vec3::ZERO),
        (vec3(0.0, 0.3, 0.0), Vec3::ZERO),
        (vec3(1.75, 0.0, 0.0), vec3(1.55, 0.0, 0.0)),
        (vec3(-6.0, 2.0, 0.0), vec3(-6.0, 2.4, 0.0)),
    ] {
        let rig = Rig::new(&level, 60, near);
        assert!(rig.body.grounded && rig.feet().distance(expected) < 0.002, "{:?}", rig.body);
    }
    assert!(!Rig::new(&level, 60, Vec3::Y * 5.0).body.grounded);
}

#[test]
fn there_is_no_place_inside_a_solid_or_outside_the_bounds() {
    let level = furnished();
    for near in [vec3(4.0, 0.0, 0.0), vec3(60.0, 0.0, 0.0), Vec3::NAN, Vec3::MAX] {
        assert_eq!(Body::place(&level, &PERSON, HEIGHT, near), None);
    }
}

#[test]
fn a_body_put_into_a_solid_is_nudged_out_or_stays_put() {
    let level = furnished();
    let mut rig = Rig::new(&level, 60, Vec3::ZERO);
    rig.body.position.y = -50;
    rig.walk(-EAST, 0.1);
    assert_eq!(rig.feet().y, 0.0);

    for buried in [IVec3::new(4096, 0, 0), IVec3::MIN, IVec3::MAX] {
        rig.body = Body { position: buried, velocity: IVec3::MIN, ..Body::default() };
        rig.run(EAST, true, 0.1);
        assert_eq!(rig.body.position, buried);
    }
}
