//! A level that has no spawns of its own.

use glam::Vec3;

use super::*;

fn slab(from: i32, to: i32, top: i32, texture: &str) -> String {
    block([from, -96, top - 16], [to, 96, top], texture)
}

/// Walls and a ceiling, around the floor from x = 0 to 256.
fn room(ceiling: &str) -> String {
    let walls = [
        block([-16, -112, 0], [0, 112, 128], "brick"),
        block([256, -112, 0], [272, 112, 128], "brick"),
        block([0, -112, 0], [256, -96, 128], "brick"),
        block([0, 96, 0], [256, 112, 128], "brick"),
    ];
    walls.concat() + &slab(0, 256, 0, "brick") + &block([-16, -112, 128], [272, 112, 144], ceiling)
}

#[track_caller]
fn spread(world: &str, entities: &[String]) -> Vec<Vec3> {
    let imported = import(entity("worldspawn", "", world) + &entities.concat());
    let said = imported.warnings.iter().any(|it| it.message.contains("largest walkable ground"));
    assert!(said, "{:?}", imported.warnings);
    let spawns: Vec<Vec3> = load(&imported).spawn_places().map(|it| it.feet).collect();
    assert!(spawns.len() >= 4, "{spawns:?}");
    spawns
}

#[track_caller]
fn assert_within(spawns: &[Vec3], x: std::ops::Range<f32>, y: f32) {
    assert!(spawns.iter().all(|it| x.contains(&it.x) && (it.y - y).abs() < 0.01), "{spawns:?}");
}

#[test]
fn spawns_are_spread_over_the_largest_ground_and_each_team_gets_an_end() {
    let world = slab(-400, -200, 0, "brick") + &slab(0, 640, 64, "brick");
    let spawns = spread(&world, &[]);
    assert_within(&spawns, 1.0..19.0, 2.0);
    assert!(spawns[0].x < 3.0 && spawns[spawns.len() - 1].x > 17.0, "{spawns:?}");
    for (index, spawn) in spawns.iter().enumerate() {
        assert!(spawns[..index].iter().all(|other| other.distance(*spawn) > 1.4), "{spawns:?}");
    }
    assert_eq!(spread(&world, &[]), spawns);

    let source = import(entity("worldspawn", "", &world)).source;
    let lines = source.file("level.toml").unwrap().lines().filter(|it| it.contains("team"));
    let is_red = Vec::from_iter(lines.map(|it| it.contains("red")));
    assert_eq!(is_red, Vec::from_iter((0..spawns.len()).map(|it| 2 * it < spawns.len())));
}

#[test]
fn a_roof_and_the_sky_are_no_ground() {
    for ceiling in ["brick", "sky1"] {
        assert_within(&spread(&room(ceiling), &[]), 0.0..8.0, 0.0);
    }
    let sky = block([-300, -300, -216], [500, 300, -200], "sky1");
    assert_within(&spread(&(slab(0, 256, 0, "brick") + &sky), &[]), 0.0..8.0, 0.0);
}

#[test]
fn the_floor_of_a_sky_box_is_no_ground_whatever_its_texture() {
    let lid = |top: i32| block([-100, -200, top - 16], [600, 200, top], "stars");
    let world = slab(0, 320, 0, "brick") + &lid(-500) + &lid(600);
    let walls = [-216, 200].map(|y| block([-100, y, -516], [600, y + 16, 600], "stars")).concat();
    let end = block([600, -200, -516], [616, 200, 600], "stars");
    assert_within(&spread(&(world + &walls + &end), &[]), 0.0..10.0, 0.0);
}

#[test]
fn an_invisible_hull_or_lid_is_ground_only_if_there_is_no_other() {
    let lid = |top: i32, texture| block([-100, -200, top - 16], [400, 200, top], texture);
    let walls = [-216, 200].map(|y| block([-100, y, -144], [400, y + 16, 400], "common/caulk"));
    let hull = lid(-128, "common/caulk") + &lid(400, "common/caulk") + &walls.concat();
    for world in [room("brick") + &hull, room("clip") + &lid(300, "clip")] {
        assert_within(&spread(&world, &[]), 0.0..8.0, 0.0);
    }
    assert_within(&spread(&slab(0, 256, 0, "clip"), &[]), 0.0..8.0, 0.0);
}

#[test]
fn the_top_of_thick_walls_is_a_roof() {
    let mass =
        [[-700, -16], [272, 900]].map(|[from, to]| block([from, -112, 0], [to, 112, 144], "brick"));
    assert_within(&spread(&(room("brick") + &mass.concat()), &[]), 0.0..8.0, 0.0);
}

#[test]
fn liquids_hazards_and_teleporters_are_avoided() {
    let (floor, min, max) = (slab(0, 900, 0, "brick"), [256, -96, 0], [900, 96, 24]);
    for liquid in ["*lava", "*water"] {
        assert_within(&spread(&(floor.clone() + &block(min, max, liquid)), &[]), 0.0..7.6, 0.0);
    }
    let overhead = trigger("trigger_hurt", "", [256, -96, 100], [900, 96, 120]);
    for volume in [trigger("trigger_push", "", min, max), overhead] {
        assert_within(&spread(&floor, &[volume]), 0.0..7.6, 0.0);
    }
    let flooded = entity("worldspawn", "", &(floor + &block([0, -96, 0], max, "*lava")));
    assert!(import_into(arena(), flooded).unwrap_err().to_string().contains("no safe ground"));
}

#[test]
fn ground_goes_on_through_a_door_and_ends_at_a_wall() {
    let (floor, wall) = (slab(0, 640, 0, "brick"), block([250, -96, 0], [254, 96, 128], "wood"));
    let spawns = spread(&floor, &[entity("func_door", "angle=-1", &wall)]);
    assert!(spawns[0].x < 3.0 && spawns[spawns.len() - 1].x > 17.0, "{spawns:?}");
    assert_within(&spread(&(floor + &wall), &[]), 8.0..20.0, 0.0);
}

#[test]
fn spawns_that_cannot_be_used_are_replaced() {
    let lava = block([0, -96, 0], [64, 96, 16], "*lava");
    let lost =
        ["32 0 24", "0 0 -4000"].map(|at| entity("info_player_start", &format!("origin={at}"), ""));
    assert_within(&spread(&(room("brick") + &lava), &lost), 2.4..8.0, 0.0);
}
