//! Where two features meet.

use crate::{runner::DUEL, story::plays};

const SIT: &str = r#"{ who = "ann", do = "Action.Move.Sit", prop = "chair" },"#;

#[test]
fn a_passing_prop_touches_a_sitter_once_and_cannot_launch_it() {
    plays(
        "flag.touches = {}
        prop.chair = { at = [0, 0, 1], seat = true }
        [prop.beam]
        at = [-3, 0, 1]
        size = [0.2, 3, 0.2]
        solid = false
        speed = 3
        autoplay = 'Far'
        state = { Near = {}, Far = { location = [6, 0, 0] } }
        touch.outcomes = [{ flag = 'touches', add = 1 }, { launch = [0, 9, 0] }]",
        DUEL,
        &format!(
            r#"{SIT}
            {{ time = 3, who = "ann", expect = {{ flags = {{ touches = 1 }}, occupies = "chair", y = 0 }} }}"#
        ),
    );
}

#[test]
fn a_moving_seat_takes_its_sitter_into_a_teleporter() {
    plays(
        "[prop.chair]
        at = [0, 0, 1]
        seat = true
        speed = 3
        autoplay = 'Far'
        state = { Near = {}, Far = { location = [9, 0, 0] } }
        [prop.portal]
        at = [5, 0, 1]
        solid = false
        touch.outcomes = [{ teleport = [-8, 0, 0] }]",
        DUEL,
        &format!(
            r#"{SIT}
            {{ time = 4, who = "ann", expect = {{ occupies = false, position = [-8, 0, 0], height = 1.8 }} }}"#
        ),
    );
}

#[test]
fn a_moving_seat_sets_nobody_down_behind_a_wall() {
    plays(
        "[prop.chair]
        at = [0, 0, 1.5]
        seat = true
        speed = 3
        delay = 0.5
        autoplay = 'Far'
        state = { Near = {}, Far = { location = [6, 0, 0] } }",
        &format!("{DUEL}\nwalls = [{{ min = [3, 0, 0.6], max = [9, 4, 0.8] }}]"),
        &format!(
            r#"{SIT}
            {{ time = 4, who = "ann", do = "Action.Move.StandUp", expect = {{ position = [6, 0, 1.5] }} }}"#
        ),
    );
}

#[test]
fn a_solid_hiding_place_is_not_left_while_a_prop_shuts_it() {
    plays(
        "prop.locker = { at = [0, 0, 1.2], size = [1, 2, 1], hide = true, solid = true }
        [prop.slab]
        at = [0, 0, -3]
        size = [4, 3, 1.4]
        duration = 1
        delay = 0.5
        autoplay = 'shut'
        state = { Away = {}, Shut = { location = [0, 0, 3] } }
        action.shut = [{ to = 'Shut', wait = 2 }, 'Away']",
        DUEL,
        r#"{ who = "ann", do = "Action.Hide.Enter", prop = "locker" },
        { time = 2.5, who = "ann", do = "Action.Hide.Exit", refused = "footing" },
        { time = 6, who = "ann", do = "Action.Hide.Exit", expect = { position = [0, 0, 0] } }"#,
    );
}

#[test]
fn a_thrown_object_does_not_find_a_hider() {
    plays(
        "prop.locker = { at = [0, 0, -4], size = [1, 2, 1], hide = true }
        loose.rock = { weight = 1, outcomes = [{ damage = 10 }] }",
        DUEL,
        r#"{ place = { loose = "rock", at = [0, 0, -1] }, who = "ann", grab = "rock" },
        { who = "bob", do = "Action.Hide.Enter", prop = "locker" },
        { wait = 1, who = "ann", do = "aim_throwable", look = [0, 1.8, -4] },
        { who = "ann", do = "throw" },
        { wait = 2, who = "bob", expect = { health = 100, hidden = true } }"#,
    );
}

#[test]
fn a_crusher_waits_for_the_end_of_a_cutscene() {
    plays(
        "[prop.press]
        at = [0, 3, 0]
        size = [3, 1, 3]
        speed = 3
        blocked = 'crush'
        autoplay = 'Down'
        state = { Up = {}, Down = { location = [0, -3, 0] } }",
        DUEL,
        r#"{ set_phase = "Cutscene" },
        { time = 3, who = "ann", expect = { health = 100, heading = { press = "Down" } } },
        { set_phase = "InGame" },
        { time = 4, event = "died", who = "ann", cause = "press", count = 1 }"#,
    );
}

#[test]
fn a_prop_on_the_best_spawn_does_not_hold_up_a_respawn() {
    // The spawns run along z = 90, and the furthest from the enemy are built over.
    plays(
        "prop.west = { at = [-75, 0, 90], size = [36, 4, 6] }
        prop.east = { at = [75, 0, 90], size = [36, 4, 6] }",
        r#"cast.ann = { class = "mage", team = "red" }
        cast.bob = { class = "mage", team = "blue", at = [0, 0, 85] }"#,
        r#"{ who = "ann", set = { health = 0 } },
        { wait = 1.5, who = "ann", do = "respawn" },
        { wait = 0.1, who = "ann", expect = { alive = true } }"#,
    );
}

#[test]
fn a_puzzle_pushes_no_other_state_out() {
    plays(
        "prop.safe = { at = [0, 0, -1], puzzle = 'safe' }
        puzzle.safe = { text = 'Digits.', answer = '12', success = [{ damage = 1 }] }
        state.A = { layer = 'conditions', duration = 9 }
        state.B = { layer = 'conditions', duration = 9 }
        state.C = { layer = 'conditions', duration = 9 }
        state.D = { layer = 'conditions', duration = 9 }",
        DUEL,
        r#"{ who = "ann", enter = ["A", "B", "C", "D"] },
        { who = "ann", puzzle = "safe", expect = { states = ["A", "InPuzzle"] } }"#,
    );
}

#[test]
fn instant_uses_are_limited_in_rate() {
    let burst = r#"{ wait = 0.02, who = "ann", interact = "button" },
        { who = "ann", interact = "button" },"#;
    plays(
        "flag.presses = {}
        prop.button = { at = [0, 0, -1], use.outcomes = [{ flag = 'presses', add = 1 }] }",
        DUEL,
        &format!(
            r#"{}
            {{ who = "ann", interact = "button", refused = "cooldown" }},
            {{ wait = 0.2, who = "ann", interact = "button", expect = {{ flags = {{ presses = 9 }} }} }}"#,
            burst.repeat(4)
        ),
    );
}
