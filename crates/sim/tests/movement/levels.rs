use gavel_protocol::{TickRate, wire};
use gavel_sim::{Game, Geometry, Level, LevelError, ShapeError, Side, Source};
use gavel_testkit::assert_near;
use glam::{IVec3, Vec3, vec3};

use crate::mover::*;

fn two_blocks() -> Level {
    yard(|geometry| {
        geometry.add_box(vec3(4.0, 0.0, -2.0), vec3(6.0, 3.0, 0.0))?;
        geometry.add_box(vec3(4.0, 0.0, 0.0), vec3(6.0, 3.0, 2.0))
    })
}

#[test]
fn a_ray_finds_the_first_surface_even_along_a_seam() {
    let level = two_blocks();
    for z in [1.0, 0.0] {
        let hit = level.ray(vec3(0.0, 1.0, z), vec3(10.0, 1.0, z)).unwrap();
        assert_near(hit.fraction, 0.4, 1e-5);
        assert_eq!(hit.normal, Vec3::NEG_X);
    }
    assert!(level.ray(vec3(5.0, 1.0, 1.0), vec3(9.0, 1.0, 1.0)).unwrap().fraction < 0.001);
}

#[test]
fn a_ray_ignores_the_bounds_and_may_start_or_end_on_a_surface() {
    let level = two_blocks();
    for to in [vec3(-900.0, 900.0, 0.0), vec3(-40.0, 0.0, 9.0), vec3(4.0, 1.0, 1.0), Vec3::Y] {
        assert!(level.is_clear(Vec3::Y, to) && level.is_clear(to, Vec3::Y), "{to}");
        assert_eq!(level.ray(Vec3::Y, to), None);
    }
}

#[test]
fn a_swept_box_stops_touching_and_can_go_on_along_the_surface() {
    let (level, half, start) = (two_blocks(), Vec3::splat(0.3), vec3(0.0, 0.3, 0.0));
    let stop =
        start + Vec3::X * 10.0 * level.sweep(half, start, start + Vec3::X * 10.0).unwrap().fraction;
    assert_near(stop.x, 3.7, 1e-4);
    assert!(level.fits(half, stop) && !level.fits(half, stop + Vec3::X * 0.002));
    assert_eq!(level.sweep(half, stop, stop + Vec3::Z * 9.0), None);
    assert_eq!(level.sweep(half, stop, stop + Vec3::Z * 99.0).unwrap().normal, Vec3::NEG_Z);
}

#[test]
fn a_faulty_shape_is_refused_and_adds_nothing() {
    let mut g = Geometry::default();
    let flat = [Vec3::ZERO, Vec3::X, Vec3::Z, vec3(1.0, 0.0001, 1.0)];
    assert_eq!(g.add_solid(&flat), Err(ShapeError::Flat));
    assert_eq!(g.add_solid(&flat[..3]), Err(ShapeError::TooFewPoints(3)));
    assert_eq!(g.add_solid(&[Vec3::X; 65]), Err(ShapeError::TooManyPoints(65)));
    for far in [4097.0, f32::NAN, f32::INFINITY, f32::MIN] {
        assert_eq!(g.add_box(Vec3::ZERO, vec3(1.0, far, 1.0)), Err(ShapeError::TooFar));
        assert_eq!(g.add_solid(&[Vec3::splat(far); 4]), Err(ShapeError::TooFar));
    }
    assert_eq!(g.add_ramp(Vec3::ONE, Vec3::ZERO, Side::PlusX), Err(ShapeError::InsideOut));
    assert_eq!(g.add_stairs(Vec3::ZERO, Vec3::ONE, Side::PlusX, 0), Err(ShapeError::StepCount(0)));
    assert_eq!(g.add_stairs(Vec3::ZERO, Vec3::ONE * 0.1, Side::PlusX, 200), Err(ShapeError::Flat));
    let missing = ShapeError::NoSuchVertex { index: 4, vertices: 4 };
    assert_eq!(g.add_mesh(&flat, &[[0, 1, 4]]), Err(missing));
    assert_eq!(g.add_mesh(&flat, &[[0, 1, 1]]), Err(ShapeError::EmptyMesh));
    assert_eq!(g, Geometry::default());
}

#[test]
fn a_level_past_the_limits_is_refused() {
    let mut geometry = Geometry::default();
    let inside_out = Level::new(geometry.clone(), Vec3::ONE, Vec3::ZERO);
    assert_eq!(inside_out.unwrap_err(), LevelError::Bounds(ShapeError::InsideOut));
    geometry.add_mesh(&Vec3::AXES, &vec![[0, 1, 2]; 131_073]).unwrap();
    let crowded = Level::new(geometry, Vec3::ZERO, Vec3::ONE);
    assert_eq!(crowded.unwrap_err(), LevelError::TooManyPieces(131_073));
}

#[test]
fn a_level_survives_the_wire_and_a_forged_one_is_refused() {
    let level = two_blocks();
    let copy: Level = wire::decode(&wire::encode(&level)).unwrap();
    assert!(copy.triangles().eq(level.triangles()) && copy.bounds() == level.bounds());
    assert!(!copy.is_clear(Vec3::Y, vec3(10.0, 1.0, 0.0)));

    let mesh = (1_u32, IVec3::AXES.to_vec(), vec![[0_u32, 1, 7]]);
    let forged = wire::encode(&(vec![(0_u32, vec![mesh])], level.bounds()));
    assert!(wire::decode::<Level>(&forged).unwrap_err().to_string().contains("vertex 7"));
}

#[test]
fn drawn_triangles_face_outward_and_enclose_the_shapes() {
    let mut geometry = Geometry::default();
    geometry.add_ramp(Vec3::ZERO, vec3(2.0, 1.0, 3.0), Side::MinusZ).unwrap();
    geometry.add_stairs(Vec3::ZERO, Vec3::splat(2.0), Side::MinusX, 2).unwrap();
    let level = Level::new(geometry, Vec3::ZERO, Vec3::ONE).unwrap();
    let volume: f32 = level.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
    assert_near(volume, 3.0 + 6.0, 1e-4);
}

#[test]
fn a_thin_slab_as_wide_as_the_limits_is_walked_on_at_its_far_corner() {
    let mut geometry = Geometry::default();
    geometry
        .add_ramp(vec3(-4096.0, 0.0, -4096.0), vec3(4096.0, 0.01, 4096.0), Side::PlusX)
        .unwrap();
    let level = Level::new(geometry, Vec3::splat(-4096.0), Vec3::splat(4096.0)).unwrap();
    let mut mover = Mover::new(&level, 60, vec3(4090.0, 0.01, -4090.0));
    mover.walk(EAST, 2.0);
    assert_near(mover.feet().x, 4095.6, 0.001);
    assert_near(mover.feet().y, 0.01, 0.001);
}

#[test]
fn hundreds_of_solids_in_one_spot_act_as_few_do() {
    let level = yard(|geometry| {
        (0..300).try_for_each(|_| geometry.add_box(vec3(1.0, 0.0, -1.0), vec3(2.0, 2.0, 1.0)))
    });
    let mut mover = Mover::new(&level, 60, Vec3::ZERO);
    mover.walk(EAST, 0.5);
    assert_near(mover.feet().x, 0.6, 0.001);
}

#[test]
fn the_manuals_example_loads_without_a_warning() {
    let manual = include_str!("../../../../docs/designer/levels.md");
    let example = manual.split("```").nth(1).unwrap().strip_prefix("toml").unwrap();
    let source = Source::embedded("arena").unwrap().with_file("level.toml", example);
    let loaded = Game::load(&source, TickRate::DEFAULT);
    assert!(loaded.diagnostics.is_empty(), "{:?}", loaded.diagnostics);
    assert!(!loaded.into_game().unwrap().rules().level().fits(Vec3::ONE, vec3(6.0, 1.0, 0.0)));
}

#[test]
fn the_arenas_upper_floors_are_walked_to_and_its_tunnel_is_crouched_through() {
    let game =
        Game::load(&Source::embedded("arena").unwrap(), TickRate::DEFAULT).into_game().unwrap();
    let (keep_ramp, keep_stairs) =
        ((vec3(14.0, 0.0, 0.0), Vec3::NEG_X), (vec3(-4.5, 0.0, 12.0), Vec3::NEG_Z));
    let (gallery_ramp, gallery_stairs) =
        ((vec3(26.0, 0.0, 12.0), Vec3::Z), (vec3(9.0, 0.0, 26.0), Vec3::X));
    for half_turn in [Vec3::ONE, vec3(-1.0, 1.0, -1.0)] {
        for (foot, way) in [keep_ramp, keep_stairs, gallery_ramp, gallery_stairs] {
            let mut mover = Mover::new(game.rules().level(), 60, foot * half_turn);
            mover.walk(way * half_turn * 5.0, 2.0);
            assert_eq!(mover.feet().y, 2.5, "from {foot}");
        }
    }
    for (height, end) in [(HEIGHT, 6.4), (1.1, -8.0)] {
        let mut mover = Mover::new(game.rules().level(), 60, Vec3::Z * 7.0);
        mover.height = height;
        mover.walk(Vec3::NEG_Z * 5.0, 3.0);
        assert_near(mover.feet().z, end, 0.1);
    }
}
