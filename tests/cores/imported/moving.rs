//! A map that was made for Quake's movement.

use super::*;

#[test]
fn a_body_passes_what_a_quake_player_does() {
    let course = [
        // A step of 18, a doorway that Quake's player only just fits, and a ledge of 44 more.
        block([64, -64, 0], [640, 64, 18], "stone"),
        block([128, -64, 18], [160, -17, 200], "stone"),
        block([128, 17, 18], [160, 64, 200], "stone"),
        block([128, -64, 75], [160, 64, 200], "stone"),
        block([256, -64, 18], [512, 64, 62], "stone"),
        // A gap of 220.
        block([732, -64, 0], [1000, 64, 62], "stone"),
    ];
    plays(
        &map(&course.concat(), &[]),
        "{ who = 'ann', hold = ['forward'] },
        { time = 1.2, who = 'ann', expect = { position = [7.6, 0.56, 0] } },
        { who = 'ann', do = 'jump' },
        { time = 2, who = 'ann', expect = { y = 1.94 } }, { who = 'ann', teleport = [11, 1.94, 0] },
        { time = 2.58, who = 'ann', do = 'jump' },
        { time = 3.6, who = 'ann', expect = { x = { min = 23 }, y = 1.94, health = 100 } }",
    );
}

#[test]
fn a_jump_pad_throws_as_far_as_in_quake_whether_or_not_one_runs() {
    // 800 units a second at 45 degrees go 800 units under a gravity of 800.
    let pad = trigger("trigger_push", "angles=-45 0 0; speed=80", [-528, -512, 0], [-496, 512, 4]);
    plays(
        &map("", &[pad]),
        "{ who = 'ann', teleport = [-16, 0, 0] }, { who = 'bob', teleport = [-16, 0, 5] },
        { who = 'bob', facing = -90, hold = ['forward'] },
        { time = 1.43, who = 'ann', expect = { x = { near = 9, within = 0.6 }, y = { max = 0.5 } } },
        { who = 'bob', expect = { x = { near = 9, within = 0.6 } } },
        { time = 2, event = 'damaged', count = 0 }",
    );
}

#[test]
fn a_jump_pad_with_a_target_throws_one_up_to_it() {
    let pad = trigger("trigger_push", "target=top", [48, -16, 0], [80, 16, 4]);
    plays(
        &map("", &[pad, entity("target_position", "targetname=top; origin=320 0 256", "")]),
        "{ who = 'ann', teleport = [2, 0, 0] },
        { time = 0.82, who = 'ann', expect = { x = { near = 10, within = 0.3 }, y = { near = 8, within = 0.1 } } }",
    );
}

/// A tank from x = 4 m to 12 m, filled to 6 m, whose rim is `rim` units above that.
fn tank(liquid: &str, rim: i32) -> String {
    let wall = block([384, -128, 0], [640, 128, 192 + rim], "stone");
    map(&(block([128, -128, 0], [384, 128, 192], liquid) + &wall), &[])
}

#[test]
fn water_breaks_a_fall_and_is_left_by_holding_jump() {
    plays(
        &tank("*water", 24),
        "{ who = 'ann', teleport = [8, 30, 0] },
        { time = 5.3, who = 'ann', expect = { y = 0, health = 100 } },
        { who = 'ann', hold = ['forward', 'jump'] },
        { time = 7.7, who = 'ann', hold = [] },
        { time = 9, who = 'ann', expect = { x = { min = 12 }, y = 6.75 } }",
    );
}

#[test]
fn one_who_stays_under_drowns_and_one_who_treads_water_does_not() {
    plays(
        &tank("*water", 400),
        "{ who = 'ann', teleport = [8, 0, 0] },
        { who = 'bob', teleport = [8, 0, 2] }, { who = 'bob', hold = ['jump'] },
        { time = 11.9, event = 'damaged', count = 0 },
        { time = 19, event = 'died', who = 'ann', cause = 'drowning' },
        { event = 'damaged', who = 'bob', count = 0 }",
    );
}

#[test]
fn lava_and_slime_hurt() {
    let dip = "{ who = 'ann', teleport = [8, 0, 0] }";
    plays(
        &tank("*LAVA1", 0),
        &format!("{dip}, {{ time = 1.1, event = 'died', cause = 'lava_1' }}"),
    );
    plays(&tank("*slime", 0), &format!("{dip}, {{ time = 1.9, who = 'ann', expect.health = 76 }}"));
}

#[test]
fn one_who_falls_off_the_level_dies() {
    plays(
        &map(&block([1500, 0, 0], [1600, 99, 9], "stone"), &[]),
        "{ who = 'ann', teleport = [30, 0, 9] }, { who = 'ann', hold = ['forward'] },
        { time = 1.5, event = 'died', who = 'ann', cause = 'void' }",
    );
}
