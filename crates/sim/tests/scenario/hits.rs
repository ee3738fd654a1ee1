//! Whom a hit reaches, and what it does there.

use crate::runner::passes_in;

const MAGE: &str = "attributes = { health = 100, max_health = 100, mana = 50, max_mana = 100, \
    mana_regen = 0, stamina = 100, max_stamina = 100 }";

/// Plays `steps` with `ann`, who has the ability `it`, against `bob`.
#[track_caller]
fn duel(game: &str, bob: &str, more: &str, steps: &str) {
    let game = format!("{game}\n[class.user]\nabilities = [\"it\"]\n{MAGE}");
    let cast = format!(
        "cast.ann = {{ class = \"user\", team = \"red\" }}
        cast.bob = {{ class = \"user\", team = \"blue\", {bob} }}\n{more}"
    );
    passes_in(&game, &cast, steps);
}

fn shell(step: &str) -> String {
    format!(
        "ability.it.step = [{{ target = \"projectile\", projectile = \"shell\" }}]
        projectile.shell = {{ speed = 50, step = [{step}] }}"
    )
}

#[test]
fn a_splash_reaches_any_part_of_a_body_and_passes_no_wall() {
    let game = shell(r#"{ target = "area", radius = 5, outcomes = [{ damage = 10 }] }"#);
    let cases = [
        ("[-5, 0, -20], max = [5, 0.45, -8]", "[0, 0.45, -10]", "[0, 0.03, -8]", 90), // a step
        ("[-5, 0.3, -8.2], max = [5, 5, -8]", "[0, 0, -9]", "[0, 0, -7]", 90),        // feet show
        ("[-5, 0, -8.2], max = [0, 5, -8]", "[-0.25, 0, -8.7]", "[0.3, 0, -6]", 90),  // a shoulder
        ("[-5, 0, -8.02], max = [5, 5, -8]", "[0, 0, -8.43]", "[0, 1, -8]", 100),
        ("[-5, 2.5, -9], max = [5, 2.52, -3]", "[0, 2.52, -6]", "[0, 2.5, -6]", 100),
    ];
    for (wall, feet, aim, health) in cases {
        let steps = format!(
            r#"{{ who = "ann", look = {aim}, use = "it" }},
            {{ time = 0.5, who = "bob", expect = {{ health = {health} }} }}"#
        );
        duel(&game, &format!("at = {feet}"), &format!("walls = [{{ min = {wall} }}]"), &steps);
    }
}

#[test]
fn an_area_and_a_cone_reach_a_shoulder_too() {
    let game = r#"area.gas = { radius = 9, period = 9, outcomes = [{ damage = 1 }] }
        ability.it.step = [
            { target = "cone", range = 9, angle = 90, outcomes = [{ damage = 10 }] },
            { target = "self", outcomes = [{ area = "gas" }] },
        ]"#;
    let wall = "walls = [{ min = [-5, 0, -4.2], max = [0, 5, -4] }]";
    let steps = r#"{ who = "ann", use = "it" }, { who = "bob", expect = { health = 89 } }"#;
    duel(game, "at = [-0.25, 0, -5]", wall, steps);
}

#[test]
fn the_invincible_are_spared_all_of_an_enemy_s_harm_and_take_its_healing() {
    let game = r#"tags = ["Mute"]
        effect.mute = { duration = 9, tags = ["Mute"] }
        effect.slow = { duration = 9, modifiers = [{ stat = "speed", multiply = 0.5 }] }
        ability.it.step = [{ target = "area", radius = 9, outcomes = [
            { apply = "poison" }, { apply = "mute" }, { apply = "slow" }, { enter = "KnockedDown" },
            { drain = "mana", amount = 9 }, { set = "stamina", to = 0 }, { remove = "giant" },
            { impulse = { away = 9, up = 9 } }, { teleport = [9, 0, 9] }, { apply = "plate" },
            { restore = "heat", amount = 9 }, { restore = "mana", amount = 1 },
        ] }]
        attribute.heat = { max = "max_mana", default = 0 }"#;
    let steps = r#"{ who = "ann", use = "it" },
        { time = 0.5, who = "bob", expect = { position = [0, 0, -5], mana = 51, heat = 0, stamina = 100, states = { KnockedDown = false }, effects = { poison = false, mute = false, slow = false, giant = true, plate = false } } }"#;
    duel(game, r#"at = [0, 0, -5], effects = ["protection", "giant"]"#, "", steps);
}

#[test]
fn a_hazard_sets_no_fire_to_the_invincible_and_a_dispel_that_names_it_ends_it() {
    let game = r#"area.fumes = { radius = 2, period = 0.1, outcomes = [{ apply = "poison" }] }
        ability.it.step = [{ target = "area", radius = 9, outcomes = [{ dispel = ["Invincible"] }] }]"#;
    let steps = r#"{ place = { area = "fumes", at = [0, 0, -5] } },
        { time = 0.5, who = "bob", expect = { effects = { poison = false } } },
        { who = "ann", use = "it" },
        { time = 1, who = "bob", expect = { effects = { poison = true, protection = false } } }"#;
    duel(game, r#"at = [0, 0, -5], effects = ["protection"]"#, "", steps);
}

#[test]
fn a_direct_hit_falls_off_along_the_flight_and_an_own_impulse_is_ahead() {
    let game = shell(
        r#"{ target = "character", outcomes = [{ damage = 40, falloff = { end = 40 } }] },
        { target = "self", outcomes = [{ impulse = { away = 9, up = 3 } }] }"#,
    );
    let steps = r#"{ who = "ann", look = "bob", use = "it" },
        { time = 1, who = "bob", expect = { health = { near = 80, within = 1 } } },
        { who = "ann", expect = { z = { max = -1 } } }"#;
    duel(&game, "at = [0, 0, -20.5]", "", steps);
}

#[test]
fn a_blow_finds_the_head_that_it_is_aimed_at() {
    let game = r#"ability.it.step = [{ target = "cone", range = 5, angle = 60, outcomes = [{ damage = 10, headshot = 3 }] }]"#;
    let steps = r#"{ who = "ann", look = "bob", use = "it" }, { who = "bob", expect = { health = 90 } },
        { who = "ann", look_head = "bob", use = "it" }, { who = "bob", expect = { health = 60 } }"#;
    duel(game, "at = [0, 0, -2]", "", steps);
}

#[test]
fn one_who_revives_as_it_dies_rises_on_the_next_tick_with_what_follows() {
    let game = r#"ability.it = { trigger = "died", cooldown = 9, step = [{ target = "self", outcomes = [{ revive = 0.5 }, { apply = "plate" }] }] }"#;
    let steps = r#"{ who = "ann", set = { health = 0 }, expect = { alive = false } },
        { wait = 0.1, who = "ann", expect = { health = 50, effects = ["plate"], deaths = 1 } },
        { who = "ann", set = { health = 0 } }, { wait = 0.1, who = "ann", expect = { alive = false } }"#;
    duel(game, "at = [0, 0, -5]", "", steps);

    let zombie = r#"cast.ann = { class = "mage", team = "red" }
        cast.zed = { class = "zombie", player = false, at = [0, 0, -5] }"#;
    let game = format!(
        "{game}\n[class.zombie]\nabilities = [\"it\"]\n{}",
        MAGE.replace(" health = 100", " health = 9")
    );
    let steps = r#"{ who = "ann", do = "fire" },
        { time = 0.1, event = "revived", count = 1 },
        { time = 5, who = "zed", expect = { health = 50 } }"#;
    passes_in(&game, zombie, steps);
}

#[test]
fn an_effect_that_survives_death_takes_hold_of_the_dying() {
    let game = r#"effect.curse = { duration = 9, survives_death = true }
        ability.it.step = [{ target = "area", radius = 9, outcomes = [{ damage = 999 }, { apply = "curse" }] }]"#;
    let steps = r#"{ who = "ann", use = "it" }, { who = "bob", expect = { alive = false, effects = ["curse"] } }"#;
    duel(game, "at = [0, 0, -5]", "", steps);
}

#[test]
fn a_pool_with_a_negative_regen_decays() {
    let game = r#"ability.it = {}
        attribute.rage = { max = "max_mana", regen = "calm", default = 50 }
        attribute.calm = { default = -10, lowest = -10 }"#;
    let steps = r#"{ time = 2, who = "ann", expect = { rage = { near = 30, within = 0.5 } } }"#;
    duel(game, "at = [0, 0, -5]", "", steps);
}

#[test]
fn a_target_that_a_match_would_not_show_cannot_be_aimed_at() {
    let game = r#"tags = ["Cloak"]
        interest = { concealing_tags = ["Cloak"], range = 30 }
        effect.cloak = { duration = 0.5, tags = ["Cloak"] }
        ability.it.aim = { at = ["enemies"], range = 99, sight = false }"#;
    let steps = r#"{ who = "ann", use = "it", target = "bob", refused = "target" },
        { time = 1, who = "ann", use = "it", target = "bob" },
        { time = 2, who = "bob", teleport = [0, 0, -40] },
        { who = "ann", use = "it", target = "bob", refused = "target" },
        { time = 3, who = "bob", teleport = [0, 0, 20] },
        { who = "ann", use = "it", target = "bob", refused = "target" },
        { time = 4, who = "bob", teleport = [20, 0, 0] },
        { who = "ann", use = "it", target = "bob" }"#;
    let walls =
        "walls = [{ min = [-9, 0, 9], max = [9, 9, 10] }, { min = [9, 0, -5], max = [10, 2, 5] }]";
    duel(game, r#"at = [0, 0, -5], effects = ["cloak"]"#, walls, steps);
}

#[test]
fn a_scenario_can_leave_the_props_out() {
    let game = r#"prop.door = { at = [0, 0, -3], size = [4, 4, 1] }
        ability.it.step = [{ target = "ray", range = 9, outcomes = [{ damage = 10 }] }]"#;
    for (keys, health) in
        [("", 100), ("props = false", 90), ("props = false\nlevel = \"game\"", 90)]
    {
        let steps = format!(
            r#"{{ who = "ann", use = "it" }}, {{ who = "bob", expect = {{ health = {health} }} }}"#
        );
        duel(game, "at = [0, 0, -5]", keys, &steps);
    }
}

#[test]
fn no_chain_of_effects_from_a_hazard_takes_hold_of_the_invincible() {
    for harm in [r#"{ set = "health", to = 1 }"#, r#"{ drain = "mana", amount = 9 }"#] {
        let game = format!(
            r#"ability.it = {{}}
            area.swamp = {{ radius = 2, period = 0.1, outcomes = [{{ apply = "a" }}] }}
            effect.a = {{ duration = 9, outcomes = [{{ apply = "b" }}] }}
            effect.b = {{ duration = 9, outcomes = [{{ apply = "c" }}] }}
            effect.c = {{ duration = 9, period = 3, outcomes = [{harm}] }}"#
        );
        let steps = r#"{ place = { area = "swamp", at = [0, 0, -1] } },
            { time = 0.3, who = "bob", expect = { effects = { a = false, c = false } } },
            { who = "ann", expect = { effects = { c = true } } }"#;
        duel(&game, r#"at = [0, 0, -2], effects = ["protection"]"#, "", steps);
    }
}

#[test]
fn a_step_that_its_target_can_walk_up_is_no_cover() {
    let game = shell(r#"{ target = "area", radius = 5, outcomes = [{ damage = 10 }] }"#);
    for (step, health) in [(0.45, 100), (0.8, 90)] {
        let game = format!(
            "{game}\n[class.user]\nabilities = [\"it\"]\nmovement.step_height = {step}\n{MAGE}"
        );
        let cast = r#"cast.ann = { class = "user", team = "red" }
            cast.bob = { class = "user", team = "blue", at = [0, 0.8, -10] }
            walls = [{ min = [-5, 0, -20], max = [5, 0.8, -8] }]"#;
        let steps = format!(
            r#"{{ who = "ann", look = [0, 0.03, -8], use = "it" }},
            {{ time = 0.5, who = "bob", expect = {{ health = {health} }} }}"#
        );
        passes_in(&game, cast, &steps);
    }
}

#[test]
fn an_effect_that_survives_death_can_revive_its_bearer_later() {
    let game = r#"ability.it = { trigger = "died", step = [{ target = "self", outcomes = [{ apply = "rise" }] }] }
        effect.rise = { duration = 0.5, period = 0.5, survives_death = true, outcomes = [{ revive = 0.5 }] }"#;
    let steps = r#"{ who = "ann", set = { health = 0 } },
        { time = 0.4, who = "ann", expect = { alive = false } },
        { time = 0.7, who = "ann", expect = { alive = true, health = 50 } }"#;
    duel(game, "at = [0, 0, -5]", "", steps);
}
