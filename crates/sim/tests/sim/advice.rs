//! Data that can do nothing gets a warning, and a file that cannot be read gets the cause and the fix.

use gavel_protocol::TickRate;
use gavel_sim::Game;

use crate::{
    data::{assert_one_fault, faults_of},
    game::source,
    kit::Kit,
};

/// Each line is a definition, and after `=>` a part of its one warning.
const IDLE: &str = r#"
effect.a = { outcomes = [{ damage = 1, headshot = 2 }] } => `headshot` does nothing
pickup.a = { outcomes = [{ damage = 1, falloff = { end = 5 } }] } => cover no distance
pickup.a = { outcomes = [{ damage = 1, leech = 1 }] } => `leech` does nothing
pickup.a = { outcomes = [{ revive = 1 }] } => only the living
pickup.a = { outcomes = [{ remove = "kneeling" }] } => nobody ever has it
pickup.a = { outcomes = [{ impulse = {} }] } => `away` or `up`
pickup.a = { outcomes = [{ dispel = [] }] } => is empty
ability.a.step = [{ target = "ray", range = 5, outcomes = [{ damage = 1, falloff = { start = 5, end = 9 } }] }] => the 5 m reached
ability.a.step = [{ target = "area", radius = 5, outcomes = [{ revive = 1 }] }] => only the living
ability.a.step = [{ target = "ray", range = 5, affects = ["self"], outcomes = [{ ammo = 1 }] }] => never strikes its owner
ability.a = { trigger = "died", step = [{ target = "self", outcomes = [{ restore = "health", amount = 9 }] }] } => only the dead
ability.a = { trigger = "died", step = [{ target = "self", outcomes = [{ apply = "plate" }] }] } => `survives_death = true`
ability.a = { trigger = "landed", step = [{ target = "character", outcomes = [{ ammo = 1 }] }] } => no other party
ability.a = { trigger = "died", step = [{ target = "self", outcomes = [{ set = "health", to = 9 }] }] } => in the same step
ability.a = { trigger = "killed", step = [{ target = "character", outcomes = [{ damage = 1 }] }] } => only the dead
ability.a.cancels = ["Invincible"] => no ability or weapon has
effect.a = { duration = 1, max_stacks = 5, modifiers = [{ stat = "speed", strongest = 0.5 }] } => count once
weapon.a = { slot = "gun", refire = 0.1, windup = 0.5, step = [{ target = "self", outcomes = [{ ammo = 1 }] }] } => which is longer
ability.a = { channel = 1, interval = 2 } => longer than the channel
ability.a = { cooldown = 0, charges = 2 } => `charges` does nothing
projectile.a = { speed = 1, strikes = [], step = [{ target = "character", outcomes = [{ ammo = 1 }] }] } => `strikes` nobody
projectile.a = { speed = 1, strikes = [], bounce = 0.5, step = [] } => needs a `fuse`
effect.a = { duration = 1, period = 2, outcomes = [{ damage = 1 }] } => before its first pulse
effect.a = { duration = 1, chance = 0.5, states = ["KnockedDown"] } => `chance` does nothing
effect.a = { duration = 1, period = 1 } => no `outcomes`
effect.a = { tags = ["Invincible"] } => only with a `duration`
effect.a = { ends_on_attack = true, outcomes = [{ ammo = 1 }] } => `ends_on_attack` does nothing
attribute.a = { max = "might", default = 1, regen_delay = 1 } => no `regen`
prop.a = { at = [0, 0, 0], solid = false, shot.outcomes = [{ ammo = 1 }] } => shots pass through
"#;

#[test]
fn each_key_that_can_do_nothing_gets_a_warning() {
    for (text, part) in IDLE.lines().filter_map(|line| line.split_once(" => ")) {
        let faults = faults_of(text);
        let [fault] = &faults[..] else { panic!("{text}: {faults:#?}") };
        assert!(fault.contains("warning") && fault.contains(part), "{text}: {fault}");
    }
}

#[test]
fn a_tag_or_a_side_that_nothing_has_gets_a_warning() {
    let warnings = |kit: Kit| Game::load(&kit.source(), TickRate::DEFAULT).diagnostics;
    let cure = "tags = ['Rare']\npickup.a.outcomes = [{ dispel = ['Rare'] }]";
    let help = "area.a = { radius = 1, affects = ['allies'], outcomes = [{ ammo = 1 }] }";
    for (text, part) in [(cure, "no effect has"), (help, "no teams")] {
        assert!(warnings(Kit::new(text)).iter().any(|it| it.message.contains(part)), "{text}");
    }
    let rare = format!("{cure}\neffect.a = {{ duration = 1, tags = ['Rare'] }}");
    assert_eq!((warnings(Kit::new(&rare)), warnings(Kit::new(help).teams())), (vec![], vec![]));
}

#[test]
fn damage_to_allies_alone_gets_a_warning_without_friendly_fire() {
    let blast = r#"ability.a.step = [{ target = "area", radius = 5, affects = ["allies"], outcomes = [{ damage = 1 }] }]"#;
    let faults = Game::load(&Kit::new(blast).teams().source(), TickRate::DEFAULT).diagnostics;
    assert!(matches!(&faults[..], [it] if it.message.contains("`friendly_fire`")), "{faults:#?}");
}

#[test]
fn a_wave_s_outcomes_that_need_a_target_get_a_warning() {
    let wave = r#"spawner = [{ at = [0, 0, 0], pickups = ["mana"], cleared = [{ ammo = 1 }] }]"#;
    let loaded = Game::load(&Kit::new("").level(wave).source(), TickRate::DEFAULT);
    assert!(loaded.game.is_some() && loaded.diagnostics[0].message.contains("have no target"));
}

#[test]
fn an_action_that_the_game_defines_is_not_taken_for_a_slip() {
    let rule = "rule = [{ action = \"Action.Hat\" }]\n";
    assert_one_fault(rule, 2, "did you mean \"Action.Chat\"");
    for user in [
        r#"action = [{ name = "Action.Hat", outcomes = [{ ammo = 1 }] }]"#,
        r#"ability.a.gate = "Action.Hat""#,
        r#"state.A = { layer = "hands", exits = ["Action.Hat"], reserved = true }"#,
    ] {
        assert_eq!(faults_of(&format!("{rule}{user}")), [""; 0]);
    }
}

#[test]
fn a_slip_in_the_format_is_named_with_its_fix() {
    let cases = [
        ("rule = []\n[[rule]]\naction = 'A'", 3, "line 2 writes it as `rule = [...]`"),
        ("[effect.a]\nduration = 1\n[effect.a]\nduration = 2", 4, "move these keys to line 2"),
        ("effect = { a = {} }\n[effect.b]", 3, "\"effect\" is already given on line 2"),
        ("[effect.a]\nduration = 1\n[effect.b]\nduration = 1\nduration = 2", 6, "on line 5"),
        ("[rule]\naction = 'A'", 2, "[[rule]]"),
        ("[[spawner]]", 2, "belongs in level.toml"),
        ("[effect.a]\nextends = 'arena'", 3, "move this above"),
        ("[effect.a]\nduration = 1,5", 3, "decimal point"),
        ("[effect.a]\rduration = 1", 2, "LF or CRLF"),
        ("[effect.a]\n// why", 3, "begins with #"),
        ("weapon.a = { slot = 'gun', refire = 1, step = [], reserve = 1 }", 2, "needs a `reload`"),
    ];
    for (text, line, part) in cases {
        assert_one_fault(text, line, part);
    }
    let empty = Game::load(&source().with_file("game.toml", ""), TickRate::DEFAULT).diagnostics;
    for part in ["the file is empty", "add `name = ", "add a `[mode]`"] {
        assert!(empty.iter().any(|it| it.message.contains(part)), "{part}: {empty:#?}");
    }
}
