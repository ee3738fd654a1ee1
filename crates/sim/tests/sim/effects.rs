//! Attributes, and the effects that change them.

use gavel_protocol::Buttons;
use gavel_sim::defs::{HEALTH, MANA, Verb};
use gavel_testkit::{A, B, Rig, assert_near};

use crate::kit::Kit;

const EFFECTS: &str = r#"
tags = ["Curse", "Curse.Rot"]
[effect]
add = { endless = true, max_stacks = 3, modifiers = [{ stat = "might", add = 10 }] }
percent = { endless = true, max_stacks = 3, modifiers = [{ stat = "might", percent = -25 }] }
multiply = { endless = true, max_stacks = 3, modifiers = [{ stat = "might", multiply = 0.5 }] }
half = { endless = true, max_stacks = 3, modifiers = [{ stat = "might", strongest = 0.5 }] }
most = { endless = true, modifiers = [{ stat = "might", strongest = 0.8 }] }
triple = { endless = true, modifiers = [{ stat = "might", strongest = 3 }] }
seven = { endless = true, modifiers = [{ stat = "might", override = 7 }] }
huge = { endless = true, modifiers = [{ stat = "might", override = 5000 }] }
negative = { endless = true, modifiers = [{ stat = "might", add = -50 }] }
restart = { duration = 1 }
extend = { duration = 1, refresh = "extend" }
keep = { duration = 1, refresh = "keep" }
rot = { duration = 1, period = 0.5, max_stacks = 2, tags = ["Curse.Rot"], outcomes = [{ damage = 5 }] }
blessed = { duration = 1, immune_to = ["Curse"] }
cleanse = { outcomes = [{ dispel = ["Curse"] }] }
cure = { outcomes = [{ remove = "poison" }] }
frail = { duration = 1, modifiers = [{ stat = "max_health", percent = -50 }] }
doomed = { duration = 1, modifiers = [{ stat = "max_health", override = 0 }] }
hale = { duration = 1, modifiers = [{ stat = "max_health", add = 50 }] }
mark = { duration = 60, period = 0.5, survives_death = true, outcomes = [{ damage = 1 }] }
slow = { endless = true, modifiers = [{ stat = "speed", multiply = 0.5 }] }
mend = { endless = true, modifiers = [{ stat = "health_regen", add = 60 }] }
fickle = { endless = true, period = 0, chance = 0.25, outcomes = [{ drain = "mana", amount = 0.25 }] }
"#;

fn duel() -> Rig {
    Kit::new(EFFECTS).duel()
}

#[test]
fn each_kind_of_modifier_stacks_in_its_own_way_within_the_stat_s_bounds() {
    let cases: [(&[&str], f32); 12] = [
        (&[], 10.0),
        (&["add", "add"], 30.0),
        (&["add"; 5], 40.0),
        (&["percent", "percent"], 5.0),
        (&["multiply", "multiply"], 2.5),
        (&["half", "half", "most"], 5.0),
        (&["half", "triple"], 15.0),
        (&["multiply", "percent", "add", "triple"], 22.5),
        (&["seven", "add"], 7.0),
        (&["huge", "seven"], 7.0),
        (&["seven", "huge"], 100.0),
        (&["negative"], 1.0),
    ];
    for (effects, expected) in cases {
        let mut rig = duel();
        rig.affect(A, effects);
        assert_eq!(rig.value(A, "might"), expected, "{effects:?}");
    }
}

#[test]
fn applying_again_restarts_extends_or_keeps_the_timer() {
    for (effect, again, left) in
        [("restart", 1, 60), ("keep", 1, 30), ("extend", 1, 90), ("extend", 9, 120)]
    {
        let mut rig = duel();
        rig.apply(A, effect);
        rig.run(30);
        (0..again).for_each(|_| rig.apply(A, effect));
        rig.run(left - 1);
        assert_eq!(rig.effects(A), [effect]);
        rig.run(1);
        assert!(rig.effects(A).is_empty(), "{effect}");
    }
}

#[test]
fn a_periodic_effect_counts_each_stack_up_to_its_limit_and_pulses_on_its_last_tick() {
    let mut rig = duel();
    rig.affect(A, &["rot"; 4]);
    rig.run(100);
    assert_eq!(rig.health(A), 80.0);
}

#[test]
fn a_chance_lets_through_about_that_share_of_pulses() {
    let mut rig = duel();
    rig.affect(A, &["fickle"]);
    rig.run(399);
    assert_near(rig.get(A, MANA), 75.0, 6.0);
}

#[test]
fn immunity_removes_and_keeps_off_a_tag_s_children_while_it_lasts() {
    let mut rig = duel();
    rig.affect(A, &["rot", "poison", "blessed", "rot"]);
    assert_eq!(rig.effects(A), ["poison", "blessed"]);
    assert!(rig.of(A).tags().is_empty());
    rig.run(60);
    rig.affect(A, &["rot"]);
    assert_eq!(rig.effects(A), ["poison", "rot"]);
}

#[test]
fn a_dispel_goes_by_tag_and_a_removal_by_name() {
    let mut rig = duel();
    rig.affect(A, &["rot", "poison", "plate", "cleanse"]);
    assert_eq!(rig.effects(A), ["poison", "plate"]);
    rig.affect(A, &["cure"]);
    assert_eq!(rig.effects(A), ["plate"]);
}

#[test]
fn lowering_a_maximum_clamps_without_killing_and_raising_it_does_not_heal() {
    for (effect, during) in [("frail", 50.0), ("doomed", 1.0), ("hale", 100.0)] {
        let mut rig = duel();
        rig.affect(A, &[effect]);
        assert_eq!(rig.health(A), during);
        rig.run(60);
        assert_eq!(rig.health(A), during);
    }
    let mut rig = duel();
    rig.apply(A, "hale");
    rig.set(A, HEALTH, 999.0);
    rig.run(1);
    assert_eq!(rig.health(A), 150.0);
    rig.run(60);
    assert_eq!(rig.health(A), 100.0);
}

#[test]
fn only_an_effect_so_marked_survives_death_and_it_spares_the_corpse() {
    let mut rig = duel();
    rig.affect(A, &["mark", "plate"]);
    rig.kill(A);
    rig.run(180);
    assert_eq!((rig.effects(A), rig.health(A)), (vec!["mark"], 100.0));
    rig.run(30);
    assert_eq!(rig.health(A), 99.0);
}

#[test]
fn a_class_s_own_effect_does_not_follow_the_player_into_another_class() {
    let other = "[class.other.attributes]\nhealth = 9\nmax_health = 9\nmana = 0\nmax_mana = 0\nstamina = 0\nmax_stamina = 0";
    let mut rig =
        Kit::new(&format!("{EFFECTS}{other}")).set("class.tester", r#"effects = ["mark"]"#).duel();
    assert_eq!(rig.effects(A), ["mark"]);
    rig.must(
        A,
        Verb::ChooseClass.intent().with_subject(rig.rules.classes().id("other").unwrap().0),
    );
    rig.kill(A);
    rig.run(180);
    assert_eq!((rig.effects(A), rig.health(A)), (vec![], 9.0));
}

#[test]
fn amounts_scale_with_the_instigator_and_a_modifier_keeps_the_value_it_began_with() {
    let smite = r#"step = [{ target = "ray", range = 9, outcomes = [
        { damage = { base = 5, per_point = 2, of = "might" } }, { apply = "crust" }] }]"#;
    let crust = r#"crust = { endless = true, modifiers = [{ stat = "armour", add = { per_point = 3, of = "might" } }] }"#;
    let mut rig = Kit::ability(smite, &format!("{EFFECTS}{crust}")).duel();
    rig.apply(A, "add");
    rig.must(A, "it");
    rig.affect(A, &["add"]);
    assert_eq!((rig.health(B), rig.value(B, "armour")), (55.0, 60.0));
}

#[test]
fn a_pool_regains_at_its_stat_s_rate_after_its_delay() {
    let mut rig = duel();
    rig.apply(A, "mend");
    rig.set(A, HEALTH, 50.0);
    rig.run(239);
    assert_eq!(rig.health(A), 50.0);
    rig.run(10);
    assert_eq!(rig.health(A), 60.0);
}

#[test]
fn a_pool_declared_in_data_pays_costs_and_is_restored() {
    let rage =
        "[attribute]\nrage = { max = \"max_rage\", default = 10 }\nmax_rage = { default = 25 }";
    let body = r#"cost = { rage = 10 }
        step = [{ target = "self", outcomes = [{ restore = "rage", amount = 4 }] }]"#;
    let mut rig = Kit::ability(body, rage).duel();
    rig.must(A, "it");
    let refusal = rig.ask(A, rig.cast("it")).unwrap_err();
    let term = &refusal.blockers[0].terms[0];
    assert_eq!((term.name.as_str(), term.have, term.want), ("rage", 4.0, 10.0));
}

#[test]
fn speed_scales_walking() {
    let mut rig = duel();
    rig.apply(A, "slow");
    rig.hold(A, 127, Buttons::NONE);
    rig.run(20);
    assert_near(rig.of(A).velocity().length(), 2.5, 0.01);
}
