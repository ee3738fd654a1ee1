use gavel_protocol::{Buttons, Cause, Event};
use gavel_sim::defs::{HEALTH, Verb};
use gavel_testkit::{A, B, C, Rig};

use crate::game::{duel, source};

fn deaths(rig: &Rig) -> usize {
    rig.count(|event| matches!(event, Event::Died { .. }))
}

#[test]
fn damage_keeps_its_instigator_and_causer_and_is_mitigated() {
    let mut rig = duel();
    rig.apply(B, "plate");
    rig.ask(A, Verb::Fire.intent()).unwrap();
    let damaged = rig.events.iter().find(|event| matches!(event, Event::Damaged { .. }));
    let Some(&Event::Damaged { victim, instigator, cause, amount, .. }) = damaged else { panic!() };
    assert_eq!((victim.player, instigator.unwrap().player), (Some(B), Some(A)));
    assert_eq!(cause, Cause::Weapon(rig.rules.weapons().id("rifle").unwrap()));
    assert_eq!((amount, rig.get(B, HEALTH)), (10.0, 90.0));
}

#[test]
fn the_level_and_the_first_body_stop_a_shot() {
    let mut rig = Rig::new(&source(), 1, &[A, B, C]);
    rig.put(A, 20.0, 10.0, 0.0);
    rig.put(B, 20.0, 5.0, 0.0);
    rig.put(C, 20.0, -5.0, 0.0);
    rig.ask(A, Verb::Fire.intent()).unwrap();
    rig.put(B, 0.0, 5.0, 0.0);
    rig.run(30);
    rig.ask(A, Verb::Fire.intent()).unwrap();
    assert_eq!((rig.get(B, HEALTH), rig.get(C, HEALTH)), (80.0, 100.0));
}

#[test]
fn several_lethal_pellets_and_attackers_make_one_death_and_one_credit() {
    let mut rig = Rig::new(&source(), 1, &[A, B, C]);
    rig.put(A, 0.0, 0.0, 0.0);
    rig.put(B, 0.0, -3.0, 0.0);
    rig.put(C, 0.0, -6.0, 180.0);
    for attacker in [A, C] {
        rig.give(attacker, rig.equip("shotgun"));
        rig.give(attacker, Verb::Fire.intent());
    }
    rig.run(5);
    assert_eq!(deaths(&rig), 1);
    assert_eq!(rig.score(A).kills + rig.score(C).kills, 1);
    assert_eq!((rig.score(B).deaths, rig.get(B, HEALTH)), (1, 0.0));
}

#[test]
fn shots_of_the_same_tick_both_land() {
    let mut rig = duel();
    for player in [A, B] {
        rig.set(player, HEALTH, 10.0);
        rig.hold(player, 0, Buttons::FIRE);
    }
    rig.run(1);
    assert_eq!((deaths(&rig), rig.score(A).kills, rig.score(B).kills), (2, 1, 1));
}

#[test]
fn a_hit_that_several_pulses_find_lands_once() {
    let mut rig = duel();
    for expected in [85.0, 70.0] {
        rig.ask(A, rig.cast("beam")).unwrap();
        rig.run(60);
        assert_eq!(rig.get(B, HEALTH), expected, "10 once, and 1 on each of five pulses");
    }
}

#[test]
fn a_heal_after_death_does_nothing_even_in_the_same_tick() {
    let mut rig = duel();
    rig.set(B, HEALTH, 0.0);
    rig.set(B, HEALTH, 50.0);
    rig.run(1);
    rig.set(B, HEALTH, 50.0);
    rig.run(1);
    assert_eq!((rig.get(B, HEALTH), rig.states(B)), (0.0, vec!["Dead"]));
    rig.run(180);
    assert_eq!((rig.get(B, HEALTH), deaths(&rig)), (100.0, 1));
}

#[test]
fn dying_poisoned_credits_the_poisoner_and_leaves_the_next_life_clean() {
    let mut rig = duel();
    rig.ask(A, rig.cast("hex").with_target(rig.entity(B))).unwrap();
    rig.run(900);
    assert_eq!((deaths(&rig), rig.score(A).kills), (1, 1));
    assert_eq!(rig.get(B, HEALTH), 100.0);
    assert!(rig.of(B).effects().is_empty());
}

#[test]
fn a_cutscene_holds_everybody_and_keeps_them_safe() {
    let mut rig = duel();
    rig.apply(B, "poison");
    rig.set_phase("Cutscene");
    rig.run(120);
    assert_eq!((rig.states(B), rig.get(B, HEALTH)), (vec!["InCutscene"], 100.0));
}
