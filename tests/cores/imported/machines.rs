//! Doors, lifts, buttons, triggers, and the signals between them.

use super::*;

/// A door across the way at x = 6 m, from `low` to `high` along the map's y.
fn door(keys: &str, low: i32, high: i32) -> String {
    entity("func_door", keys, &block([192, low, 0], [208, high, 96], "wood"))
}

fn button(keys: &str) -> String {
    entity("func_button", keys, &block([64, -32, 16], [80, 32, 80], "switch"))
}

#[test]
fn a_pair_of_doors_opens_for_one_who_comes_near_and_waits_for_it() {
    plays(
        &map("", &[door("angle=90", 0, 256), door("angle=270; speed=400; lip=200", -256, 0)]),
        "{ time = 1, expect = { at = { door_2 = 'Closed', door_3 = 'Closed' } } },
        { who = 'ann', teleport = [5, 0, -7] },
        { time = 1.6, expect = { heading = { door_2 = 'Open' }, at = { door_3 = 'Open' } } },
        { time = 9, expect = { at = { door_2 = 'Open', door_3 = 'Open' } } },
        { who = 'ann', teleport = [5, 0, 1.2] }, { who = 'ann', hold = ['forward'] },
        { who = 'bob', teleport = [5, 0, 1.6] }, { who = 'bob', facing = -90, hold = ['forward'] },
        { time = 10, who = 'ann', hold = [], expect = { x = { min = 9 } } },
        { who = 'bob', expect = { x = 5.6 } }, { who = 'bob', hold = ['back'] },
        { time = 16.5, expect = { at = { door_2 = 'Closed', door_3 = 'Closed' } } }",
    );
}

#[test]
fn a_named_door_waits_for_its_button() {
    let doors = [door("targetname=d; angle=-1; wait=-1", -64, 0), door("angle=-1", 0, 64)];
    plays(
        &map("", &[doors.concat(), button("target=d; delay=1")]),
        "{ who = 'bob', teleport = [5.5, 0, 0] },
        { time = 1, expect = { at = { d = 'Closed' } } },
        { who = 'ann', hold = ['forward'] },
        { time = 1.4, who = 'ann', hold = ['back'] }, { time = 1.6, who = 'ann', hold = [] },
        { time = 2.4, expect = { at = { d = 'Closed', button_4 = 'In' } } },
        { time = 4.5, expect = { at = { d = 'Open', door_3 = 'Open', button_4 = 'Out' } } },
        { time = 9, expect = { at = { d = 'Open', door_3 = 'Closed' } } }",
    );
}

#[test]
fn a_shot_button_toggles_a_door_that_starts_open() {
    plays(
        &map(
            "",
            &[door("targetname=d; angle=-1; spawnflags=33", -64, 64), button("target=d; health=1")],
        ),
        "{ time = 1, expect = { at = { d = 'Open' } } },
        { who = 'ann', do = 'fire' },
        { time = 8, expect = { at = { d = 'Closed' } } },
        { who = 'bob', teleport = [8, 0, 0] }, { who = 'bob', facing = 90, hold = ['forward'] },
        { time = 9, who = 'bob', hold = [], expect = { x = 6.9 } },
        { who = 'ann', do = 'fire' },
        { time = 11, expect = { at = { d = 'Open' } } }",
    );
}

#[test]
fn a_secret_door_steps_aside_when_it_is_shot() {
    plays(
        &map(
            "",
            &[entity(
                "func_door_secret",
                "spawnflags=1",
                &block([96, -32, 0], [112, 32, 96], "brick"),
            )],
        ),
        "{ time = 1, who = 'ann', do = 'fire' }, { who = 'ann', hold = ['forward'] },
        { time = 1.5, who = 'ann', expect = { x = 2.6 } },
        { time = 5, who = 'ann', expect = { x = { min = 9 }, at = { secret_door_2 = 'Open' } } }",
    );
}

#[test]
fn a_door_that_only_a_monster_or_a_key_would_open_opens_by_itself() {
    let monster = entity("monster_ogre", "target=d", "");
    plays(
        &map("", &[door("targetname=d; angle=-1; spawnflags=8", -64, 64), monster]),
        "{ who = 'ann', hold = ['forward'] }, { time = 2.5, who = 'ann', expect = { x = { min = 9 } } }",
    );
}

#[test]
fn a_lift_rises_under_a_rider_and_stays_up_for_it() {
    let lift = |keys| entity("func_plat", keys, &block([64, -64, 0], [192, 64, 128], "steel"));
    plays(
        &map("", &[lift("")]),
        "{ who = 'ann', hold = ['forward'] }, { time = 0.4, who = 'ann', hold = [] },
        { time = 8, who = 'ann', expect = { y = 4, health = 100, at = { lift_2 = 'Top' } } },
        { who = 'ann', teleport = [0, 0, 0] },
        { time = 10.5, expect = { at = { lift_2 = 'Bottom' } } }",
    );
    plays(
        &map(
            "",
            &[
                lift("targetname=up"),
                trigger("trigger_once", "target=up", [-99, 0, 0], [-90, 9, 9]),
            ],
        ),
        "{ who = 'ann', teleport = [4, 4, 0] },
        { time = 3, who = 'ann', expect = { y = 4 } }, { who = 'bob', teleport = [-3, 0, 0] },
        { time = 3.8, who = 'ann', expect = { y = { max = 2 } } }",
    );
}

#[test]
fn a_train_carries_its_rider_into_its_circuit() {
    let corner = |keys| entity("path_corner", keys, "");
    let things = [
        entity(
            "func_train",
            "target=a; speed=128",
            &block([500, 500, 500], [564, 564, 508], "steel"),
        ),
        corner("targetname=a; target=b; origin=32 -32 0; wait=0.5"),
        corner("targetname=b; target=c; origin=160 -32 0"),
        corner("targetname=c; target=b; origin=160 -32 128; wait=1"),
    ];
    plays(
        &map("", &things),
        "{ who = 'ann', teleport = [2, 0.25, 0] },
        { time = 3.3, who = 'ann', expect = { position = [6, 4.25, 0] } },
        { time = 12, event = 'reached', prop = 'train_2', state = 'Corner2', count = 4 },
        { event = 'reached', state = 'Corner0', count = 0 }",
    );
}

#[test]
fn a_relay_that_targets_itself_keeps_time_for_ever_and_a_hasty_one_stops() {
    let things = [
        trigger("trigger_once", "target=go; delay=1", [-64, -64, 0], [64, 64, 64]),
        entity("trigger_relay", "targetname=go; target=go; delay=0.5", ""),
        trigger("trigger_once", "target=spin", [-64, -64, 0], [64, 64, 64]),
        entity("trigger_relay", "targetname=spin; target=spin", ""),
    ];
    plays(
        &map("", &things),
        "{ time = 1.4, event = 'reached', prop = 'go', state = 'Fired', count = 0 },
        { time = 22, event = 'reached', prop = 'go', state = 'Fired', count = 40 },
        { event = 'reached', prop = 'trigger_once_2', count = 1 },
        { event = 'reached', prop = 'spin', state = 'Fired', count = 31 }",
    );
}

#[test]
fn a_counter_fires_once_at_its_count_and_removes_many_walls() {
    let wall = |y: i32| {
        entity("func_wall", "targetname=w", &block([192, y, 0], [208, y + 8, 96], "brick"))
    };
    let things = [
        trigger("trigger_multiple", "target=c; wait=1", [-64, -64, 0], [999, 64, 64]),
        entity("trigger_counter", "targetname=c; count=3; killtarget=w", ""),
        (-10..10).map(|row| wall(row * 8)).collect(),
    ];
    plays(
        &map("", &things),
        "{ who = 'ann', hold = ['forward'] },
        { time = 1.9, who = 'ann', expect = { x = 5.6 } },
        { time = 3, who = 'ann', hold = [], expect = { x = { min = 9 } } },
        { time = 12, event = 'reached', state = 'Gone', count = 20 },
        { event = 'reached', prop = 'c', state = 'Fired', count = 1 }",
    );
}

#[test]
fn a_teleporter_turns_its_traveller_and_a_hurt_volume_hurts_each_second() {
    let things = [
        trigger("trigger_teleport", "target=t", [64, -32, 0], [72, 32, 64]),
        entity("info_teleport_destination", "targetname=t; origin=320 320 0; angle=90", ""),
        trigger("trigger_hurt", "dmg=10", [-999, -999, 0], [-700, -980, 64]),
    ];
    plays(
        &map("", &things),
        "{ who = 'ann', hold = ['forward'] },
        { time = 1, who = 'ann', expect = { x = 10, z = { max = -15 } } },
        { time = 1.5, who = 'bob', teleport = [-25, 0, 31] },
        { time = 4.4, event = 'damaged', who = 'bob', cause = 'hurt_4', amount = 10, count = 4 }",
    );
}

#[test]
fn a_train_stops_for_good_at_a_corner_that_waits_minus_one() {
    let corner = |keys| entity("path_corner", keys, "");
    let things = [
        entity(
            "func_train",
            "target=a; speed=128",
            &block([500, 500, 500], [564, 564, 508], "steel"),
        ),
        corner("targetname=a; target=b; origin=32 -32 0; wait=0.5"),
        corner("targetname=b; target=a; origin=160 -32 -99; spawnflags=2048"),
        corner("targetname=b; target=a; origin=160 -32 0; wait=-1"),
    ];
    plays(
        &map("", &things),
        "{ who = 'ann', teleport = [2, 0.25, 0] },
        { time = 6, event = 'reached', prop = 'train_2', state = 'Corner1', count = 1 },
        { who = 'ann', expect = { position = [6, 0.25, 0] } }",
    );
}

#[test]
fn a_trigger_keeps_all_its_brushes_whatever_their_textures() {
    let brushes = block([-64, -64, 0], [64, 64, 64], "trigger").replacen("{\n", "{\n; near\n", 1)
        + &block([500, 500, 0], [564, 564, 64], "stone");
    let things = [
        entity("trigger_teleport", "target=there", &brushes),
        entity("info_teleport_destination", "targetname=there; origin=320 0 0", ""),
    ];
    plays(&map("", &things), "{ time = 2, who = 'ann', expect = { position = [10, 0, 0] } }");
}
