//! Bounds on what data can set off, at loading and in play.

use gavel_protocol::{BlockerKind, EntityKind, MAX_OWNER_STATE_BYTES};
use gavel_sim::defs::Verb;

use crate::{
    data::{assert_one_fault, faults_of},
    kit::Kit,
    rig::{A, B, kinds},
};

/// One line for each number below `count`, which stands for `#`; the next stands for `@`.
fn numbered(count: usize, line: &str) -> String {
    let fill = |n: usize| line.replace('#', &n.to_string()).replace('@', &(n + 1).to_string());
    (0..count).map(|n| fill(n) + "\n").collect()
}

#[test]
fn each_kind_of_cycle_is_a_load_error_that_names_its_path() {
    let thorns = r#"ability.a = { trigger = "damaged", step = [{ target = "character", outcomes = [{ apply = "poison" }] }] }"#;
    let cases = [
        (
            "effect.a = { outcomes = [{ apply = \"b\" }] }\neffect.b = { outcomes = [{ apply = \"a\" }] }",
            "a -> b -> a",
        ),
        (r#"area.a = { radius = 1, outcomes = [{ area = "a" }] }"#, "a -> a"),
        (
            r#"projectile.a = { speed = 1, step = [{ target = "projectile", projectile = "a" }] }"#,
            "a -> a",
        ),
        (thorns, "a -> poison -> damage -> a"),
    ];
    for (text, path) in cases {
        assert_one_fault(text, 2, path);
    }
    assert_eq!(faults_of(&thorns.replace("trigger", "cooldown = 1, trigger")), [""; 0]);
}

#[test]
fn keys_that_could_never_act_are_load_errors() {
    assert_one_fault(r#"ability.a = { trigger = "died", windup = 1 }"#, 2, "no `windup`");
    assert_one_fault(
        "ability.a = { channel = 1, pulse_cost = { mana = 1 } }",
        2,
        "needs an `interval`",
    );
}

#[test]
fn a_long_chain_is_cut_and_counted() {
    let chain = numbered(20, r#"effect.e# = { outcomes = [{ damage = 1 }, { apply = "e@" }] }"#);
    let mut rig = Kit::new(&format!("{chain}effect.e20 = {{ duration = 1 }}")).duel();
    rig.affect(A, &["e0"]);
    assert_eq!((rig.health(A), rig.world.tally().limits_reached), (91.0, 1));
}

#[test]
fn a_chain_that_branches_is_cut_and_the_next_tick_is_unaffected() {
    let line = format!("effect.e# = {{ outcomes = [{}] }}", r#"{ apply = "e@" },"#.repeat(8));
    let end = r#"effect.e8 = { outcomes = [{ damage = 1 }] }"#;
    let mut rig = Kit::new(&(numbered(8, &line) + end)).duel();
    rig.affect(A, &["e0"]);
    assert!((1..=8 * 4096).contains(&rig.world.tally().limits_reached));
    rig.affect(A, &["e7"]);
    assert_eq!(rig.health(A), 92.0);
}

#[test]
fn projectiles_and_areas_past_their_limits_remove_the_oldest_and_are_counted() {
    let things = r#"
        projectile.mote = { speed = 0, step = [] }
        area.mist = { radius = 1, outcomes = [{ damage = 1 }] }"#;
    let cases = [
        (
            r#"{ target = "projectile", projectile = "mote", count = 32 },"#,
            EntityKind::Projectile,
            5,
            2048,
            512,
        ),
        (r#"{ target = "point", outcomes = [{ area = "mist" }] },"#, EntityKind::Area, 17, 256, 16),
    ];
    for (step, kind, uses, most, removed) in cases {
        let mut rig = Kit::ability(&format!("step = [{}]", step.repeat(16)), things).duel();
        rig.must(A, "it");
        let oldest = rig.all(kind)[0].id;
        (1..uses).for_each(|_| rig.must(A, "it"));
        assert_eq!((rig.all(kind).len(), rig.world.tally().limits_reached), (most, removed));
        assert_ne!(rig.all(kind)[0].id, oldest);
    }
}

#[test]
fn an_effect_past_the_limit_is_lost_and_counted_but_one_held_still_renews() {
    let mut rig = Kit::new(&numbered(13, "effect.e# = { duration = 9, max_stacks = 2 }")).duel();
    (0..13).chain([0]).for_each(|n| rig.apply(A, &format!("e{n}")));
    rig.run(1);
    assert_eq!((rig.effects(A).last(), rig.of(A).effects()[0].stacks), (Some(&"e11"), 2));
    assert_eq!(rig.world.tally().limits_reached, 1);
}

#[test]
fn a_character_at_every_limit_fits_in_its_owner_s_state() {
    let costs = "health = 1, mana = 1, stamina = 1, p0 = 1, p1 = 1, p2 = 1, p3 = 1";
    let outcomes = numbered(13, r#"{ apply = "e#" },"#);
    let entries = numbered(5, r#"{ enter = "S#" },"#);
    let definitions = [
        "slot.many = { count = 5 }\nslot.belt = { thrown = true }\n".into(),
        numbered(4, r#"attribute.p# = { max = "might", default = 9, regen_delay = 99 }"#),
        numbered(13, "effect.e# = { duration = 99 }"),
        numbered(5, r#"state.S# = { layer = "conditions", duration = 99 }"#),
        numbered(5, r#"weapon.w# = { slot = "many", refire = 99, magazine = 9, step = [] }"#),
        numbered(
            2,
            r#"weapon.g# = { slot = "gun", refire = 99, magazine = 9, equip = 1, step = [] }"#,
        ),
        r#"weapon.dart = { slot = "belt", refire = 99, magazine = 9, step = [] }"#.to_owned()
            + "\n",
        numbered(4, &format!("ability.quick# = {{ cooldown = 99, cost = {{ {costs} }} }}")),
        numbered(
            3,
            r#"ability.slow# = { cooldown = 99, channel = 99, aim = { at = ["enemies"], range = 99 } }"#,
        ),
        format!(
            r#"ability.all = {{ cooldown = 99, step = [{{ target = "self", outcomes = [{outcomes}] }},
            {{ target = "self", outcomes = [{entries} {{ dash = 0, duration = 99 }}] }}] }}"#
        ),
    ];
    let held = ["w0", "w1", "w2", "w3", "w4", "g0", "g1"];
    let abilities = ["all", "quick0", "quick1", "quick2", "quick3", "slow0", "slow1", "slow2"];
    let spawner = format!(
        r#"spawner = [{{ at = [0, 0, 0], cap = 8, weapons = {:?} }}]"#,
        [&held[..], &["dart"]].concat()
    );
    let definitions = definitions.concat();
    let mut rig =
        Kit::new(&definitions).weapons(&[]).abilities(&abilities).teams().level(&spawner).duel();
    for weapon in held {
        rig.ask(A, rig.equip(weapon)).ok();
        rig.run(60);
        rig.must(A, Verb::Fire);
    }
    rig.must(A, rig.equip("g0"));
    rig.must(A, Verb::AimThrowable);
    for ability in abilities {
        rig.must(A, rig.cast(ability).with_target(rig.entity(B)));
    }
    assert!(kinds(&rig.ask(A, rig.cast("quick0")).unwrap_err()).contains(&BlockerKind::Busy));
    let me = rig.of(A);
    assert_eq!((me.effects().len(), me.weapons().len(), me.activations().len()), (12, 8, 3));
    assert_eq!(rig.states(A).iter().filter(|it| it.len() == 2).count(), 4);

    // The dart's refire timer, the shield's delay and the transition delay are not running.
    let idle_timers = 3 * size_of::<u32>();
    // Nor has it a load, or a camera out.
    let idle_timers = idle_timers + 5 + 6;
    let mut bytes = Vec::new();
    rig.world.owner_state(A, &mut bytes);
    assert!(bytes.len() + idle_timers <= MAX_OWNER_STATE_BYTES, "{} bytes", bytes.len());
}
