//! Bounds on what data can set off, at loading and in play.

use gavel_protocol::{EntityKind, MAX_OWNER_STATE_BYTES};
use gavel_sim::{
    Character,
    defs::{SPEED, Verb},
};
use gavel_testkit::{A, B};

use crate::{
    data::{assert_one_fault, faults_of},
    kit::Kit,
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
fn a_long_chain_runs_to_its_end() {
    let chain = numbered(20, r#"effect.e# = { outcomes = [{ damage = 1 }, { apply = "e@" }] }"#);
    let mut rig = Kit::new(&format!("{chain}effect.e20 = {{ duration = 1 }}")).duel();
    rig.affect(A, &["e0"]);
    assert_eq!((rig.health(A), rig.world.tally().limits_reached), (80.0, 0));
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
fn one_character_s_flood_removes_none_of_another_s_projectiles() {
    let mote = "projectile.mote = { speed = 0, step = [] }";
    let step = r#"{ target = "projectile", projectile = "mote", count = 32 },"#;
    let mut rig = Kit::ability(&format!("step = [{}]", step.repeat(8)), mote).duel();
    rig.must(B, "it");
    let theirs = rig.all(EntityKind::Projectile);
    (0..8).for_each(|_| rig.must(A, "it"));
    let all = rig.all(EntityKind::Projectile);
    assert_eq!((all.len(), all[0].id, all[255].id), (2048, theirs[0].id, theirs[255].id));
}

#[test]
fn a_cluster_that_bursts_into_many_times_the_limit_leaves_the_limit_and_spares_others() {
    let scatter = |name: &str, steps| {
        format!(r#"{{ target = "projectile", projectile = "{name}", count = 32 }},"#).repeat(steps)
    };
    let things = format!(
        "projectile.mote = {{ speed = 0, step = [] }}
        projectile.pod = {{ speed = 0, fuse = 0.1, strikes = [], step = [{}] }}",
        scatter("mote", 8)
    );
    let mut rig = Kit::ability(&format!("step = [{}]", scatter("pod", 1)), &things).duel();
    rig.must(B, "it");
    rig.run(8);
    let theirs = rig.all(EntityKind::Projectile);
    assert_eq!((theirs.len(), rig.world.tally().limits_reached), (2048, 8192 - 2048));
    rig.must(A, "it");
    rig.run(8);
    let all = rig.all(EntityKind::Projectile);
    assert_eq!((all.len(), all[0].id, all[1023].id), (2048, theirs[1024].id, theirs[2047].id));
}

#[test]
fn any_number_of_effects_and_states_take_hold_and_the_owner_s_state_still_fits() {
    let definitions = numbered(1000, "effect.e# = { endless = true }")
        + &numbered(6, r#"state.S# = { layer = "conditions", duration = 9 }"#)
        + &numbered(6, r#"effect.s# = { outcomes = [{ enter = "S#" }] }"#)
        + r#"effect.slow = { duration = 9, modifiers = [{ stat = "speed", multiply = 0.5 }] }"#;
    let mut rig = Kit::new(&definitions).duel();
    rig.apply(A, "slow");
    (0..1000).for_each(|n| rig.apply(A, &format!("e{n}")));
    (0..6).for_each(|n| rig.apply(A, &format!("s{n}")));
    rig.affect(A, &["poison"]);
    rig.run(30);
    assert_eq!((rig.effects(A).len(), rig.health(A)), (1002, 90.0));
    assert_eq!(rig.states(A).iter().filter(|it| it.len() == 2).count(), 6);

    let mut bytes = Vec::new();
    rig.world.owner_state(A, &mut bytes);
    assert!((MAX_OWNER_STATE_BYTES - 50..=MAX_OWNER_STATE_BYTES).contains(&bytes.len()));
    let told = Character::from_bytes(&bytes, &rig.rules).unwrap();
    assert_eq!(told.attribute(SPEED, &rig.rules), 0.5);
}

#[test]
fn a_character_with_every_kind_of_timer_in_use_is_told_whole_to_its_owner() {
    let costs = "health = 1, mana = 1, stamina = 1, p0 = 1, p1 = 1, p2 = 1, p3 = 1";
    let outcomes = numbered(13, r#"{ apply = "e#" },"#);
    let entries = numbered(5, r#"{ enter = "S#" },"#);
    let definitions = [
        "slot.many = { count = 5 }\nslot.belt = { thrown = true }\n".into(),
        numbered(
            4,
            r#"attribute.p# = { max = "might", default = 9, regen = "armour", regen_delay = 99 }"#,
        ),
        numbered(13, "effect.e# = { duration = 99 }"),
        numbered(5, r#"state.S# = { layer = "conditions", duration = 99 }"#),
        numbered(5, r#"weapon.w# = { slot = "many", refire = 99, magazine = 9, step = [] }"#),
        numbered(
            2,
            r#"weapon.g# = { slot = "gun", refire = 99, magazine = 9, equip = 1, step = [] }"#,
        ),
        r#"weapon.dart = { slot = "belt", refire = 99, magazine = 9, step = [] }"#.to_owned()
            + "\n",
        numbered(3, &format!("ability.quick# = {{ cooldown = 99, cost = {{ {costs} }} }}")),
        numbered(
            4,
            r#"ability.slow# = { cooldown = 99, channel = 99, aim = { at = ["enemies"], range = 99 } }"#,
        ),
        format!(
            r#"ability.all = {{ cooldown = 99, step = [{{ target = "self", outcomes = [{outcomes}] }},
            {{ target = "self", outcomes = [{entries} {{ dash = 0, duration = 99 }}] }}] }}"#
        ),
    ];
    let held = ["w0", "w1", "w2", "w3", "w4", "g0", "g1"];
    let abilities = ["all", "quick0", "quick1", "quick2", "slow0", "slow1", "slow2", "slow3"];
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

    let me = rig.of(A);
    assert_eq!((me.effects().len(), me.weapons().len(), me.activations().len()), (13, 8, 4));
    assert_eq!(rig.states(A).iter().filter(|it| it.len() == 2).count(), 5);

    let mut bytes = Vec::new();
    rig.world.owner_state(A, &mut bytes);
    assert!(bytes.len() <= MAX_OWNER_STATE_BYTES, "{} bytes", bytes.len());
    assert_eq!(Character::from_bytes(&bytes, &rig.rules).unwrap(), *me.as_told());
}
