//! Plain walking, and what upsets it.

use gavel_ai::nav::Status;
use glam::Vec3;

use super::course::{Course, game, yard};

#[test]
fn it_finds_a_short_way_through_a_maze() {
    let walls = "box = [{ min = [-12, 0, -4], max = [6, 3, -3.8] }, { min = [-6, 0, 3.8], max = [12, 3, 4] }]";
    let mut course = Course::new(&yard(walls), "");
    course.walk([-8.0, 0.0, -8.0], [8.0, 0.0, 8.0]);
    let length: f32 = course.walkers[0].path.windows(2).map(|it| it[0].distance(it[1])).sum();
    assert!((44.0..49.0).contains(&length), "{length}");
}

#[test]
fn it_takes_stairs_ramps_narrow_doorways_and_beams() {
    let shapes = r#"
box = [
    { min = [0, 0, -2], max = [3, 3, 2] },
    { min = [3, 2.8, -0.2], max = [8, 3, 0.2] },
    { min = [8, 0, -2], max = [11, 3, 2] },
    { min = [-12, 0, 7], max = [-0.6, 4, 7.3] },
    { min = [0.6, 0, 7], max = [12, 4, 7.3] },
]
stairs = [{ min = [-4, 0, -1], max = [0, 3, 1], rises = "+x", steps = 8 }]
ramp = [{ min = [8.5, 0, -6], max = [10.5, 3, -2], rises = "+z" }]"#;
    let mut course = Course::new(&yard(shapes), "");
    assert!(course.walk([-8.0, 0.0, 0.0], [9.5, 3.0, 1.0]) < 4.5);
    assert!(course.walk([9.5, 0.0, -9.0], [1.5, 3.0, 1.0]) < 4.5);
    assert!(course.walk([-5.0, 0.0, 5.0], [5.0, 0.0, 10.0]) < 3.5);
}

#[test]
fn it_crouches_through_a_tunnel() {
    let tunnel = "box = [{ min = [-12, 1.3, -2], max = [12, 12, 2] }]";
    assert!(Course::new(&yard(tunnel), "").walk([0.0, 0.0, 6.0], [0.0, 0.0, -6.0]) < 5.0);
}

#[test]
fn it_walks_on_a_mesh_whichever_way_its_triangles_face() {
    let hill = "[[mesh]]\nvertices = [[-6, 0, -6], [6, 0, -6], [6, 0, 6], [-6, 0, 6], [0, 3, 0]]\ntriangles = [[0, 1, 4], [1, 4, 2], [2, 3, 4], [3, 4, 0]]";
    let mut course = Course::new(&yard(hill), "");
    for from in [[9.0, 0.0, 0.0], [-9.0, 0.0, 0.0], [0.0, 0.0, 9.0], [0.0, 0.0, -9.0]] {
        assert!(course.walk(from, [0.0, 3.0, 0.0]) < 2.5);
    }
}

#[test]
fn it_goes_round_a_hurt_volume_and_a_harmful_area() {
    let lava = "[prop.lava]\nat = [0, 0, 5]\nsize = [6, 0.2, 6]\nsolid = false\ntouch = { repeat = 0.1, outcomes = [{ damage = 5 }] }";
    let mut course =
        Course::new(&yard("hazard = [{ area = \"fire_pit\", at = [0, 0, -6] }]"), lava);
    assert!(course.walk([-8.0, 0.0, 5.0], [8.0, 0.0, 5.0]) < 4.5);
    assert!(course.walk([-8.0, 0.0, -6.0], [8.0, 0.0, -6.0]) < 4.5);
}

#[test]
fn two_who_meet_head_on_pass_each_other() {
    let mut course = Course::of(game(&yard(""), ""), 2);
    let ends = [Vec3::new(-8.0, 0.0, 0.0), Vec3::new(8.0, 0.0, 0.0)];
    course.put(0, ends[1]);
    course.put(1, ends[0]);
    assert!(course.run(&ends, 10.0) < 4.5);
    let pairs = course.walkers[0].path.iter().zip(&course.walkers[1].path);
    let nearest = pairs.map(|(a, b)| a.distance(*b)).fold(f32::MAX, f32::min);
    assert!(nearest > 0.8, "{nearest}");
}

#[test]
fn it_gets_over_what_the_mesh_does_not_know_or_says_that_it_is_stuck() {
    let barrier = |height: f32| {
        let rising = "autoplay = \"Up\"\nstate = { Down = { visible = false }, Up = {} }";
        Course::new(
            &yard(""),
            &format!("[prop.barrier]\nat = [0, 0, 0]\nsize = [24, {height}, 0.3]\n{rising}"),
        )
    };
    assert!(barrier(0.8).walk([0.0, 0.0, 4.0], [0.0, 0.0, -4.0]) < 4.0);
    let mut course = barrier(3.0);
    course.put(0, [0.0, 0.0, 4.0]);
    course.run(&[Vec3::new(0.0, 0.0, -4.0)], 6.0);
    assert_eq!(course.walkers[0].status, Status::Stuck);
}

#[test]
fn it_gets_back_to_the_mesh_and_goes_on_after_being_moved() {
    let post = "box = [{ min = [0, 0, 0], max = [0.05, 2, 0.05] }, { min = [-12, 0, 4], max = [6, 3, 4.2] }]";
    let mut course = Course::new(&yard(post), "");
    course.walk([0.0, 2.0, 0.0], [5.0, 0.0, 0.0]);
    let goal = Vec3::new(-8.0, 0.0, 0.0);
    course.run(&[goal], 0.5);
    course.walk([-8.0, 0.0, 8.0], goal);
}

#[test]
fn it_slips_past_a_corner_that_only_just_catches_it() {
    for step in 0..4 {
        let side = 0.04 * step as f32;
        let mut course = Course::new(
            &yard(&format!("box = [{{ min = [{side}, 0, -2], max = [4, 3, 2] }}]")),
            "",
        );
        let x = side - 0.38;
        assert!(course.walk([x, 0.0, 4.0], [x, 0.0, -4.0]) < 2.2, "{side}");
    }
}

#[test]
fn it_comes_down_from_a_perch_that_has_no_link() {
    let pillar = "box = [{ min = [0, 0, 0], max = [1, 8, 1] }]";
    let mut course = Course::new(&yard(pillar), "");
    let goal = Vec3::new(8.0, 0.0, 0.0);
    assert!(!course.mesh.can_reach(Vec3::new(0.5, 8.0, 0.5), goal), "the fall hurts too much");
    course.put(0, [0.5, 8.0, 0.5]);
    assert!(course.run(&[goal], 8.0) < 8.0);
    assert!(course.character(0).position().distance(goal) < 0.6);
}
