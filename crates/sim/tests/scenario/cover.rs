//! Seats, hiding places and traversal, in games that are tuned otherwise than the arena.

use crate::{
    runner::DUEL,
    story::{is_fault, plays},
};

const LOCKER: &str = "prop.locker = { at = [0, 0, 1.5], size = [1, 2, 1], hide = true }\n";
const HIDE: &str = r#"{ who = "ann", do = "Action.Hide.Enter", prop = "locker" },"#;

#[test]
fn a_heart_at_the_top_brings_one_panic_which_ends_the_hiding() {
    plays(
        &format!("{LOCKER}heart = {{ panic = 'Panicked', danger = 55, danger_range = 9 }}"),
        DUEL,
        &format!(
            r#"{HIDE}
            {{ time = 1.5, who = "ann", expect = {{ hidden = true }} }},
            {{ time = 2.5, who = "ann", expect = {{ occupies = false, states = ["Panicked"] }} }},
            {{ who = "ann", hold = "forward", refused = {{ kind = "state", name = "Panicked" }} }},
            {{ time = 5, who = "ann", expect = {{ states = {{ Panicked = false }}, heart_rate = {{ max = 140 }} }} }}"#
        ),
    );
}

#[test]
fn damage_and_injury_quicken_the_heart() {
    plays(
        "heart = { recovery = 0 }",
        DUEL,
        r#"{ who = "ann", set = { health = 75 }, expect = { heart_rate = 100 } },
        { wait = 1, who = "bob", set = { health = 29 }, expect = { heart_rate = 155.2 } }"#,
    );
    plays(
        "heart = { damage = 0 }",
        DUEL,
        r#"{ who = "ann", set = { health = 29 } },
        { wait = 20, who = "ann", expect = { heart_rate = 140 } }"#,
    );
}

#[test]
fn a_projectile_passes_a_hider_and_an_effect_can_knock_it_out() {
    plays(
        &format!("{LOCKER}effect.floored = {{ duration = 1, states = ['KnockedDown'] }}"),
        DUEL,
        &format!(
            r#"{HIDE}
            {{ wait = 0.1, who = "bob", look = "ann", use = "lob" }},
            {{ wait = 3, event = "damaged", count = 0 }},
            {{ who = "ann", apply = "floored" }},
            {{ wait = 0.1, who = "ann", expect = {{ occupies = false, z = 0 }} }}"#
        ),
    );
}

#[test]
fn offsets_turn_with_the_prop_and_its_condition_is_asked() {
    plays(
        "flag.open = {}
        [prop.bed]
        at = [1.5, 0, 0]
        facing = 90
        requires = 'flag.open'
        hide = { offset = [0.3, 0, 0], peek = [0, 0, -1], posture = 'crawling' }",
        DUEL,
        r#"{ who = "ann", do = "Action.Hide.Enter", prop = "bed", refused = "condition" },
        { wait = 0.1, who = "ann", flags = { open = 1 }, do = "Action.Hide.Enter", prop = "bed" },
        { wait = 0.1, who = "ann", expect = { position = [1.5, 0, -0.3], height = 0.54 } },
        { who = "ann", do = "Action.Hide.Peek", expect = { position = [0.5, 0, 0] } },
        { wait = 0.1, who = "ann", do = "Action.Hide.Exit", expect = { position = [0, 0, 0], height = 1.8 } },
        { wait = 0.1, who = "ann", do = "Action.Move.Sit", subject = 999, refused = "unknown" }"#,
    );
}

#[test]
fn a_vault_goes_through_a_window_but_not_a_slit_or_into_a_wall() {
    let vault = |walls: &str, then: &str| {
        let sill = "{ min = [-3, 0, -1], max = [3, 1, -0.8] }";
        let steps =
            format!(r#"{{ who = "ann", facing = 0, do = "Action.Traversal.Vault"{then} }}"#);
        plays("", &format!("{DUEL}\nwalls = [{sill}, {walls}]"), &steps);
    };
    let lintel = |y| format!("{{ min = [-3, {y}, -1], max = [3, 9, -0.8] }}");
    vault(&lintel(2.2), r#" }, { time = 2, who = "ann", expect = { y = 0, z = { max = -1.3 } }"#);
    vault(&lintel(1.9), r#", refused = "footing""#);
    vault(
        "{ min = [-3, 0, -2], max = [3, 9, -1.5] }",
        r#", refused = { kind = "footing", name = "room to get across" }"#,
    );
}

#[test]
fn a_class_tunes_its_traversal_which_never_exhausts() {
    plays(
        "[class.ape]
        attributes = { health = 1, max_health = 1, mana = 0, max_mana = 0, stamina = 50, max_stamina = 60 }
        movement = { climb_height = 6, climb_speed = 10, climb_cost = 50 }",
        "cast.ann = { class = 'ape' }\nwalls = [{ min = [-3, 0, -3], max = [3, 5, -1] }]",
        r#"{ who = "ann", do = "Action.Traversal.Climb", refused = { kind = "cost", want = 51 } },
        { time = 1, who = "ann", do = "Action.Traversal.Climb" },
        { time = 1.1, who = "ann", do = "Action.Traversal.Climb", refused = "busy" },
        { time = 2, who = "ann", expect = { y = 5, states = { Climbing = false } } }"#,
    );
}

#[test]
fn a_menu_leaves_a_crawler_lying_and_a_blocker_of_crawling_gets_it_up() {
    plays(
        "state.Away = { layer = 'menu', duration = 1 }
        state.Laden = { layer = 'hands', duration = 1 }
        rule = [
            { action = 'Action.Move.Walk', blocked_states = ['Away'] },
            { action = 'Action.Move.Crawl', blocked_states = ['Laden'] },
        ]",
        DUEL,
        r#"{ who = "ann", do = "Action.Move.Crawl" },
        { time = 0.1, who = "ann", enter = "Away" },
        { time = 2, who = "ann", expect = { height = 0.54 } },
        { who = "ann", enter = "Laden" },
        { time = 2.1, who = "ann", expect = { height = 1.8 } }"#,
    );
}

#[test]
fn a_moving_seat_carries_its_sitter_and_the_spot_where_it_gets_off() {
    plays(
        "[prop.cart]
        at = [1, 0, 0]
        seat = true
        duration = 2
        delay = 0.5
        state = { Here = {}, There = { location = [10, 0, 0] } }
        action.go = 'There'
        autoplay = 'go'",
        DUEL,
        r#"{ who = "ann", do = "Action.Move.Sit", prop = "cart" },
        { time = 1.5, who = "ann", expect = { x = { min = 3, max = 9 } } },
        { time = 3, who = "ann", expect = { x = 11 } },
        { who = "ann", do = "Action.Move.StandUp", expect = { position = [10, 0, 0] } }"#,
    );
}

#[test]
fn a_solid_hiding_place_is_no_shield_from_a_fire() {
    plays(
        "prop.locker = { at = [0, 0, 1.5], size = [1, 2, 1], hide = true, solid = true }",
        DUEL,
        &format!(
            r#"{HIDE}
            {{ wait = 0.1, place = {{ area = "fire", at = [1, 0, 1.5] }} }},
            {{ wait = 0.1, who = "ann", expect = {{ health = 95, position = [0, 0, 0] }} }}"#
        ),
    );
}

#[test]
fn a_prop_can_be_vaulted_and_a_vault_sets_off_what_it_touches() {
    plays(
        "flag.rung = {}
        prop.fence = { at = [0, 0, -1], size = [4, 1, 0.2] }
        [prop.wire]
        at = [0, 1.9, -1]
        size = [4, 0.05, 0.05]
        solid = false
        touch = { outcomes = [{ flag = 'rung', add = 1 }] }",
        DUEL,
        r#"{ who = "ann", facing = 0, do = "Action.Traversal.Vault" },
        { time = 2, who = "ann", expect = { z = { max = -1.4 }, y = 0, flags = { rung = 1 } } }"#,
    );
}

#[test]
fn faults_are_named() {
    for (definitions, message) in [
        ("prop.a = { at = [40, 0, 0], seat = { offset = [40, 0, 0] } }", "counted from the prop"),
        ("prop.a = { at = [0, 0, 0], hide = { posture = 'crawlin' } }", r#"mean "crawling""#),
        ("prop.a = { at = [0, 0, 0], hide = 3 }", "must be a table"),
        ("heart = { rest = 90, max = 80 }", "must be from 91"),
        ("heart.panic = 'Injured'", "would never end"),
        ("breath = { hold = 2, hold_racing = 3 }", "to 2, not 3"),
    ] {
        is_fault(definitions, message);
    }
}
