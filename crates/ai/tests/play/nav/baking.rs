//! What a bake makes of a level, and how it is kept.

use gavel_ai::NavMesh;
use gavel_ai::nav::NavError;
use glam::Vec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::course::{Course, bake, game, yard};

const BLOCK: &str = "box = [{ min = [-4, 0, -4], max = [4, 6, 4] }]";

#[test]
fn the_inside_of_a_solid_is_no_floor() {
    let mesh = bake(&yard(BLOCK), "");
    assert_eq!(mesh.nearest(Vec3::ZERO), None);
    assert!(mesh.nearest(Vec3::Y * 6.0).unwrap().distance(Vec3::Y * 6.0) < 0.1);
    let round = mesh.distance(Vec3::X * 6.0, Vec3::X * -6.0).unwrap();
    assert!((17.0..22.0).contains(&round), "{round}");
    assert_eq!(mesh.distance(Vec3::X * 6.0, Vec3::Y * 6.0), None);
}

#[test]
fn random_points_are_inside_a_sealed_level_and_not_on_its_roof() {
    let mesh = bake(&yard("box = [{ min = [-12, 8, -12], max = [12, 9, 12] }]"), "");
    let mut rng = Pcg32::seed_from_u64(1);
    for _ in 0..50 {
        assert!(mesh.random_point(&mut rng).y < 0.1);
        assert!(mesh.random_point_from(Vec3::Y * 9.0, &mut rng).unwrap().y > 8.9);
    }
}

#[test]
fn a_vast_and_empty_level_makes_few_polygons() {
    let level = "version = 1\nbounds = { min = [-4096, -4096, -4096], max = [4096, 4096, 4096] }\n\
        spawn = [{ at = [4090, 4000, 4090] }]\nbox = [{ min = [-4096, 3999, -4096], max = [4096, 4000, 4096] }, \
        { min = [4080, 4000, 4080], max = [4084, 4000.9, 4084] }]";
    let mut course = Course::new(level, "");
    assert!(course.mesh.polygons().len() < 200, "{}", course.mesh.polygons().len());
    let across =
        course.mesh.distance(Vec3::new(-4000.0, 4000.0, 0.0), Vec3::new(4000.0, 4000.0, 0.0));
    assert!((7999.0..8100.0).contains(&across.unwrap()));
    course.walk([4090.0, 4000.0, 4090.0], [4082.0, 4000.9, 4082.0]);
}

#[test]
fn a_tower_of_more_floors_than_rerecast_counts_is_baked_whole() {
    let floors = (1..=80).map(|it| format!("{{ min = [0, {0}, 0], max = [1, {0}.2, 1] }}", 3 * it));
    let level = yard(&format!("box = [{}]", floors.collect::<Vec<_>>().join(",")));
    let mesh = bake(&level.replace("max = [12, 12, 12]", "max = [12, 250, 12]"), "");
    for floor in (1..=80).map(|it| Vec3::new(0.5, 3.0 * it as f32 + 0.2, 0.5)) {
        assert!(mesh.nearest(floor).is_some_and(|it| it.distance(floor) < 0.1), "{floor}");
    }
}

#[test]
fn any_two_points_of_a_cluttered_level_are_walked_between() {
    for seed in 0..2 {
        let mut rng = Pcg32::seed_from_u64(seed);
        let mut rock = || {
            let (x, z) = (rng.random_range(-8.0..10.0), rng.random_range(-8.0..10.0));
            let top: f32 = [0.3, 0.9, 3.0][rng.random_range(0..3)];
            let corners = (0..5).map(|it| {
                Vec3::new(libm::cosf(it as f32 * 1.26), 0.0, libm::sinf(it as f32 * 1.26))
            });
            let corners: Vec<Vec3> =
                corners.map(|it| it * rng.random_range(0.2..1.8) + Vec3::new(x, 0.0, z)).collect();
            let points =
                corners.iter().flat_map(|it| [*it, it.with_y(top)]).map(|it| it.to_array());
            format!("[[solid]]\npoints = {:?}\n", points.collect::<Vec<_>>())
        };
        let mut course = Course::new(&yard(&(0..24).map(|_| rock()).collect::<String>()), "");
        for _ in 0..8 {
            let goal = course.mesh.random_point(&mut rng);
            let seconds = course.run(&[goal], 12.0);
            let at = course.character(0).position();
            assert!(seconds < 12.0 && at.distance(goal) < 1.0, "seed {seed}: at {at} for {goal}");
        }
    }
}

#[test]
fn the_key_follows_what_the_bake_depends_on() {
    let key = |level: &str, props: &str| NavMesh::key(game(level, props).rules());
    let (level, prop) = (yard(BLOCK), "[prop.crate]\nat = [8, 0, 8]\n");
    let same = key(&level, prop);
    assert_eq!(
        key(&level.replace("[-11, 0, -11]", "[9, 0, -9]"), &format!("{prop}name = \"Box\"")),
        same
    );
    assert_ne!(key(&level.replace("[4, 6, 4]", "[4, 5, 4]"), prop), same);
    assert_ne!(key(&level, &prop.replace("8]", "7]")), same);
    assert_ne!(key(&level, &format!("{prop}touch.outcomes = [{{ damage = 1 }}]")), same);
}

#[test]
fn a_mesh_is_the_same_each_time_and_survives_as_bytes() {
    let (game, mut steps) = (game(&yard(BLOCK), ""), Vec::new());
    let bytes = NavMesh::bake(game.rules(), |done, total| steps.push((done, total))).to_bytes();
    assert!(steps.len() > 5 && steps.is_sorted() && steps.last().is_some_and(|it| it.0 == it.1));
    assert_eq!(bake(&yard(BLOCK), "").to_bytes(), bytes);
    let read = NavMesh::from_bytes(&bytes).unwrap();
    assert_eq!((read.baked_key(), read.to_bytes()), (NavMesh::key(game.rules()), bytes.clone()));

    let changed = |place: usize| {
        let mut bytes = bytes.clone();
        bytes[place] ^= 0x40;
        NavMesh::from_bytes(&bytes).unwrap_err()
    };
    assert_eq!(changed(0), NavError::NotAMesh);
    assert!(matches!(changed(8), NavError::Version(_)));
    assert_eq!(changed(bytes.len() / 2), NavError::Damaged);
    assert!((0..bytes.len()).step_by(7).all(|end| NavMesh::from_bytes(&bytes[..end]).is_err()));
}

#[test]
fn a_sill_with_no_room_above_it_is_kept_away_from() {
    let slit = "box = [{ min = [0, 0, -12], max = [1, 0.4, 12] }, { min = [0, 1.3, -12], max = [1, 12, 12] }]";
    let nearest = bake(&yard(slit), "").nearest(Vec3::new(-0.05, 0.0, 0.0)).unwrap();
    assert!(nearest.x < -0.3, "{nearest}");
}
