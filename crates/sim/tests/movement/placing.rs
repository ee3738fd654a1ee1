use gavel_sim::{Body, Level, Side};
use glam::{IVec3, Vec3, vec3};

use crate::mover::*;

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
        let mover = Mover::new(&level, 60, near);
        assert!(mover.body.grounded && mover.feet().distance(expected) < 0.002, "{:?}", mover.body);
    }
    assert!(!Mover::new(&level, 60, Vec3::Y * 5.0).body.grounded);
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
    let mut mover = Mover::new(&level, 60, Vec3::ZERO);
    mover.body.position.y = -50;
    mover.walk(-EAST, 0.1);
    assert_eq!(mover.feet().y, 0.0);

    for buried in [IVec3::new(4096, 0, 0), IVec3::MIN, IVec3::MAX] {
        mover.body = Body { position: buried, velocity: IVec3::MIN, ..Body::default() };
        mover.run(EAST, true, 0.1);
        assert_eq!(mover.body.position, buried);
    }
}
