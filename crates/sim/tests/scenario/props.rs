//! What props play, and what they do to those who meet them.

use crate::{
    runner::DUEL,
    story::{is_fault, plays},
};

/// Ann stands on a platform that is 0.2 m high.
const RIDER: &str = r#"cast.ann = { class = "mage", team = "red", at = [0, 0.2, 0] }"#;

/// A platform under the origin, and a far switch for each of `switches` that plays it.
fn platform(keys: &str, switches: &[&str]) -> String {
    let switch = |play: &&str| {
        format!(
            "prop.{} = {{ at = [9, 0, 9], reach = 50, solid = false, \
             use.outcomes = [{{ prop = 'deck', play = '{play}' }}] }}\n",
            play.trim_start_matches('@')
        )
    };
    let switches: String = switches.iter().map(switch).collect();
    format!("{switches}[prop.deck]\nat = [0, 0, 0]\nsize = [4, 0.2, 4]\nstate.Home = {{}}\n{keys}")
}

#[test]
fn offsets_count_from_the_authored_pose_the_start_or_another_prop() {
    let keys = "facing = 90
        duration = 0.5
        state.Ahead = { location = [0, 0, -2] }
        state.Step = { location = [0, 1, 0], offset = '@Start' }
        state.Dock = { location = [0, 3, 0], offset = 'Step' }";
    plays(
        &platform(keys, &["Ahead", "Step", "Dock", "@Zero"]),
        RIDER,
        r#"{ who = "ann", interact = "Ahead" },
        { wait = 1, who = "ann", interact = "Step", expect = { position = [-2, 0.2, 0] } },
        { wait = 1, who = "ann", interact = "Step" },
        { wait = 1, who = "ann", expect = { position = [-2, 2.2, 0] } },
        { who = "ann", interact = "Zero" },
        { wait = 1, who = "ann", expect = { position = [0, 0.2, 0], at = { deck = "Home" } } },
        { who = "ann", interact = "Dock" },
        { wait = 1, who = "ann", expect = { position = [9, 3.2, 9] } }"#,
    );
}

#[test]
fn the_markers_return_hold_repeat_and_halt() {
    let keys = "speed = 1
        state.Mid = { location = [0, 1, 0] }
        state.Top = { location = [0, 2, 0] }
        action.peek = ['Top', { to = '@Current', duration = 1 }, '@Start']
        action.shuttle = ['Top', 'Home', '@Loop']";
    plays(
        &platform(keys, &["Mid", "peek", "shuttle", "@Stop", "@StopNow"]),
        RIDER,
        r#"{ who = "ann", interact = "Mid" },
        { time = 2, who = "ann", interact = "peek" },
        { time = 3.9, who = "ann", expect = { y = 2.2, at = { deck = "Top" } } },
        { time = 5.1, who = "ann", expect = { y = 1.2, at = { deck = "Mid" } } },
        { event = "reached", state = "Top", count = 1 },
        { time = 6, who = "ann", interact = "shuttle" },
        { time = 20, event = "reached", state = "Top", since = 6, count = 4 },
        { who = "ann", interact = "Stop", expect = { heading = { deck = "Home" } } },
        { time = 24, who = "ann", expect = { y = 0.2, at = { deck = "Home" } } },
        { who = "ann", interact = "shuttle" },
        { time = 24.5, who = "ann", interact = "StopNow" },
        { time = 27, who = "ann", expect = { y = { near = 0.7, within = 0.03 }, at = { deck = false }, heading = { deck = false } } },
        { who = "ann", interact = "Mid" },
        { time = 27.6, expect = { at = { deck = "Mid" } } }"#,
    );
}

#[test]
fn a_turning_prop_carries_its_rider_round_and_a_growing_one_lifts_it() {
    let keys = "turn_speed = 90
        duration = 0.5
        state.Turned = { rotation = [0, 180, 0] }
        state.Tall = { rotation = [0, 180, 0], scale = [1, 10, 1] }";
    plays(
        &platform(keys, &["Turned", "Tall"]),
        r#"cast.ann = { class = "mage", team = "red", at = [1, 0.2, 0] }"#,
        r#"{ who = "ann", interact = "Turned" },
        { time = 1, who = "ann", expect = { position = [0, 0.2, -1] } },
        { time = 3, who = "ann", interact = "Tall" },
        { time = 4, who = "ann", expect = { position = [-1, 2, 0] } },
        { event = "landed", count = 0 }"#,
    );
}

#[test]
fn what_lies_or_stands_on_a_prop_falls_when_it_vanishes() {
    plays(
        &platform(
            "state.Up = { location = [0, 2, 0], speed = 4 }\nstate.Gone = { location = [0, 2, 0], visible = false }",
            &["Up", "Gone"],
        ),
        r#"cast.ann = { class = "mage", team = "red", at = [0, 0.2, 0], pools = { health = 10 } }
        place = [{ pickup = "health", at = [1.7, 0.2, 1.7] }]"#,
        r#"{ who = "ann", interact = "Up" },
        { time = 1, who = "ann", teleport = [1.7, 0, 1.7] },
        { time = 1.5, who = "ann", expect = { health = 10 } },
        { who = "ann", teleport = [0, 2.2, 0] },
        { time = 2, who = "ann", interact = "Gone", expect = { y = 2.2 } },
        { time = 3, who = "ann", expect = { y = 0 } },
        { who = "ann", teleport = [1.7, 0, 1.7] },
        { time = 3.5, who = "ann", expect = { health = 50 } }"#,
    );
}

/// A slab over the origin, which comes down as the match begins.
fn press(blocked: &str) -> String {
    format!(
        "[prop.press]
        at = [0, 3, 0]
        size = [3, 1, 3]
        speed = 3
        autoplay = 'Down'
        state.Up = {{}}
        state.Down = {{ location = [0, -3, 0] }}
        {blocked}"
    )
}

#[test]
fn a_blocked_mover_reverses_waits_or_crushes() {
    plays(
        &press("on_blocked = [{ damage = 2 }]"),
        DUEL,
        r#"{ time = 2, who = "ann", expect = { at = { press = "Up" }, health = 98, position = [0, 0, 0] } }"#,
    );
    plays(
        &press("blocked = 'wait'"),
        DUEL,
        r#"{ time = 3, who = "ann", expect = { heading = { press = "Down" }, health = 100, position = [0, 0, 0] } },
        { who = "ann", hold = ["right"] },
        { time = 5, expect = { at = { press = "Down" } } }"#,
    );
    plays(
        &press("blocked = 'crush'"),
        DUEL,
        r#"{ time = 1.1, expect = { at = { press = "Down" } } },
        { event = "died", who = "ann", cause = "press", count = 1 }"#,
    );
}

#[test]
fn a_mover_pushes_a_body_along_until_a_wall_stops_it() {
    let ram = "prop.ram = { at = [-2, 0, 0], size = [1, 2, 3], speed = 2, autoplay = 'Out', \
               state = { In = {}, Out = { location = [6, 0, 0] } } }";
    plays(
        ram,
        &format!("{DUEL}\nwalls = [{{ min = [3, 0, -2], max = [4, 3, 2] }}]"),
        r#"{ time = 1.2, who = "ann", expect = { x = { near = 1.35, within = 0.1 } } },
        { time = 5, who = "ann", expect = { position = [2.6, 0, 0], at = { ram = "In" } } }"#,
    );
}

#[test]
fn a_swinging_door_of_several_solids_has_a_hole_and_shoves_a_body_aside() {
    let door = "[prop.door]
        at = [-1, 0, -2]
        reach = 5
        duration = 1
        solids = [
            { min = [0, 0, -0.1], max = [2, 0.5, 0.1] },
            { points = [[0, 2.2, -0.1], [2, 2.2, -0.1], [0, 2.2, 0.1], [2, 2.2, 0.1], [1, 3, 0]] },
        ]
        state.Shut = {}
        state.Open = { rotation = [0, -90, 0] }
        use.play = 'Open'";
    plays(
        door,
        DUEL,
        r#"{ time = 1, who = "ann", do = "fire", hold = ["forward"] },
        { time = 2, who = "ann", hold = [], expect = { z = -1.5 } },
        { event = "damaged", who = "bob", count = 1 },
        { who = "ann", interact = "door" },
        { time = 3.2, who = "ann", expect = { at = { door = "Open" }, z = { min = -1.3 }, y = 0 } }"#,
    );
}

#[test]
fn an_impulse_comes_once_on_arrival_and_an_updraught_while_the_state_lasts() {
    let keys = "state.Kick = { impulse = { velocity = [0, 8, 0] } }
        state.Blow = { force = { acceleration = [0, 40, 0], zone = { min = [-2, 0, -2], max = [2, 30, 2] } } }";
    plays(
        &platform(keys, &["Kick", "Blow"]),
        RIDER,
        r#"{ who = "ann", interact = "Kick" },
        { time = 0.4, who = "ann", expect = { y = { min = 1.5 } } },
        { time = 3, event = "landed", count = 1 },
        { who = "ann", interact = "Blow" },
        { time = 4, who = "ann", expect = { y = { min = 5 } } }"#,
    );
}

#[test]
fn params_set_flags_count_and_start_actions_in_a_chain_that_ends() {
    let keys =
        "state.Ping = { params = { action = 'Pong', tag = 'rallies', number = 1, text = 'Ping' } }
        state.Pong = { params = { action = 'Ping', tag = 'began' }, outcomes = [{ damage = 1 }] }";
    plays(
        &format!("flag.rallies = {{}}\nflag.began = {{}}\n{}", platform(keys, &["Ping"])),
        RIDER,
        r#"{ who = "ann", interact = "Ping" },
        { time = 3, who = "ann", expect = { flags = { rallies = 16, began = 1 }, health = 84, at = { deck = "Pong" } } }"#,
    );
}

#[test]
fn a_touch_acts_on_entering_or_again_and_again_and_moves_the_toucher() {
    let triggers = "flag.trips = {}
        prop_kind.trigger = { solid = false, size = [2, 2, 1] }
        prop.wire = { extends = 'trigger', at = [0, 0, -2], touch.outcomes = [{ flag = 'trips', add = 1 }] }
        prop.gate = { extends = 'trigger', at = [0, 0, -6], touch.outcomes = [{ teleport = [20, 0, 0], facing = 90 }] }
        prop.pad = { extends = 'trigger', at = [30, 0, 0], touch.outcomes = [{ launch = [5, 10, 0] }] }
        prop.acid = { extends = 'trigger', at = [40, 0, 0], touch = { repeat = 0.5, outcomes = [{ damage = 1 }] } }
        prop.locked = { extends = 'trigger', at = [40, 0, 0], requires = 'false', touch.outcomes = [{ damage = 50 }] }";
    plays(
        triggers,
        r#"cast.ann = { class = "mage", team = "red" }"#,
        r#"{ who = "ann", hold = ["forward"] },
        { time = 1.6, who = "ann", hold = [], expect = { x = { min = 17, max = 20 }, flags = { trips = 1 } } },
        { time = 2, who = "ann", teleport = [30, 0, 0] },
        { time = 2.5, who = "ann", expect = { x = { near = 32.5, within = 0.2 }, y = { min = 2 } } },
        { time = 5, who = "ann", teleport = [40, 0, 0] },
        { time = 7, event = "damaged", cause = "acid", count = { min = 4, max = 5 } },
        { event = "damaged", cause = "locked", count = 0 }"#,
    );
}

#[test]
fn a_prop_stops_rays_projectiles_blasts_and_aim_and_knows_that_it_was_shot() {
    plays(
        "flag.hits = {}
        prop.screen = { at = [0, 0, -4.4], size = [4, 3, 0.1], facing = 5, shot.outcomes = [{ flag = 'hits', add = 1 }] }",
        DUEL,
        r#"{ time = 1, who = "ann", do = "fire" },
        { time = 2, who = "ann", use = "hex", target = "bob", refused = "sight" },
        { time = 3, who = "ann", use = "lob" },
        { time = 5, expect = { flags = { hits = 2 } } },
        { event = "damaged", count = 0 }"#,
    );
}

#[test]
fn a_prop_takes_from_its_kinds_what_it_does_not_say_itself() {
    let kinds = "prop_kind.mover = { speed = 1, size = [4, 0.2, 4], state.Down = {}, state.Up = { location = [0, 9, 0] } }
        prop_kind.lift = { extends = 'mover', speed = 2, use.play = 'go', action.go = ['Up'] }
        prop.mine = { extends = 'lift', at = [0, 0, 0], state.Up = { location = [0, 2, 0] } }";
    plays(
        kinds,
        RIDER,
        r#"{ who = "ann", interact = "mine" },
        { time = 1.1, who = "ann", expect = { y = 2.2, at = { mine = "Up" } } }"#,
    );
}

#[test]
fn a_new_match_puts_props_back() {
    plays(
        &platform("state.Up = { location = [0, 1, 0] }", &["Up"]),
        RIDER,
        r#"{ who = "ann", interact = "Up" },
        { time = 1, expect = { at = { deck = "Up" } } },
        { set_stage = "play", expect = { at = { deck = "Home" } } }"#,
    );
}

#[test]
fn each_fault_of_a_prop_is_named() {
    for (keys, message) in [
        ("action.go = ['Opne']", r#"unknown state of it "Opne" (did you mean "Open"?)"#),
        ("action.go = ['Open']\nuse.play = 'goo'", r#"did you mean "go"?"#),
        ("use.play = '@Loop'", "belongs at the end of an action"),
        ("action.go = ['@Loop']", "needs keyframes before it"),
        ("action.go = ['@Stop', 'Open']", "nothing can follow"),
        (
            "state.On = { offset = '@Start', location = [1, 0, 0] }\naction.go = ['On', '@Loop']",
            "further from where it began",
        ),
        ("state.On = { offset = '@Strat' }", r#"did you mean "@Start"?"#),
        ("state.On = { scale = [1, 0, 1] }", "must be from 0.01 to 100"),
        ("state.On = { force = {} }", "needs `drift` or `acceleration`"),
        ("state.On = { cues = [{ sonud = 'x' }] }", r#"did you mean "sound"?"#),
        ("state.On = { params.tag = 'x' }", r#"unknown flag or variable "x""#),
        ("touch = {}", "give `play` or `outcomes`"),
        ("size = [1, 0, 1]", "bad size"),
        ("solids = [{ points = [[0, 0, 0]] }]", "at least 4 points"),
        ("extends = 'round'", "in a circle"),
        ("extends = 'typo'", r#"unknown key "sped" (did you mean "speed"?)"#),
    ] {
        let kinds = "prop_kind.round.extends = 'round'\nprop_kind.typo.sped = 1";
        is_fault(
            &format!("{kinds}\n[prop.it]\nat = [0, 0, 0]\nstate.Open = {{}}\n{keys}"),
            message,
        );
    }
}
