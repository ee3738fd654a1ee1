use gavel_protocol::{BlockerKind, Buttons, Event, Life, PlayerId};
use gavel_sim::defs::{HEALTH, MANA, Verb};
use gavel_testkit::{A, B, Rig};

use crate::game::{GAME, duel, edited, kinds, source};

#[test]
fn a_respawn_is_refused_until_the_delay_then_granted_once() {
    let mut rig = duel();
    assert_eq!(
        kinds(&rig.ask(B, Verb::Respawn.intent()).unwrap_err()),
        [BlockerKind::MissingState]
    );
    rig.kill(B);
    rig.run(58);
    assert_eq!(kinds(&rig.ask(B, Verb::Respawn.intent()).unwrap_err()), [BlockerKind::Cooldown]);
    rig.give(B, Verb::Respawn.intent());
    rig.give(B, Verb::Respawn.intent());
    rig.run(400);
    assert_eq!(rig.count(|event| matches!(event, Event::Spawned { respawn: true, .. })), 1);
    assert_eq!(rig.of(B).life(), Life(2));
}

#[test]
fn the_record_outlives_the_pawn_and_the_class_fills_each_life() {
    let mut rig = duel();
    rig.ask(B, rig.cast("bolt")).unwrap();
    rig.run(15);
    let (first, bolt) = (rig.entity(B), rig.rules.abilities().id("bolt").unwrap());
    rig.kill(B);
    rig.run(60);
    rig.ask(B, Verb::Respawn.intent()).unwrap();
    assert_ne!(rig.entity(B), first);
    assert_eq!((rig.get(B, HEALTH), rig.get(B, MANA)), (100.0, 100.0));
    assert_eq!(rig.of(B).cooldown_left(bolt, &rig.rules), 58);
    assert_eq!((rig.score(B).deaths, rig.score(B).points), (1, -1));
}

#[test]
fn a_respawn_is_forced_in_the_end_and_far_from_enemies() {
    for seed in 0..8 {
        let mut rig = Rig::new(&source(), seed, &[A, B]);
        rig.put(A, -35.0, 40.0, 0.0);
        rig.kill(B);
        rig.run(179);
        assert!(!rig.of(B).is_alive());
        rig.run(1);
        assert_eq!(rig.of(B).position().x, 40.0);
    }
}

#[test]
fn with_more_players_than_spawns_nobody_overlaps_and_the_rest_wait() {
    let players: Vec<PlayerId> = (1..=5).map(PlayerId).collect();
    let mut rig = Rig::new(&source(), 1, &players);
    let places = |rig: &Rig| {
        let living = players.iter().filter(|&&player| rig.of(player).is_alive());
        let mut places: Vec<i32> =
            living.map(|&player| rig.of(player).position().x as i32).collect();
        places.sort_unstable();
        places
    };
    rig.run(10);
    assert_eq!(places(&rig), [-40, 0, 40]);
    rig.put(A, 10.0, 0.0, 0.0);
    rig.run(1);
    assert_eq!(places(&rig), [-40, 0, 10, 40]);
    assert!(rig.of(players[3]).is_alive(), "the longest waiting goes first");
}

#[test]
fn protection_ends_on_attack() {
    let game = edited(GAME, "[mode]", "[mode]\nprotection = \"protection\"");
    let mut rig = Rig::duel_in(&source().with_file("game.toml", game));
    rig.ask(A, Verb::Fire.intent()).unwrap();
    assert_eq!(rig.get(B, HEALTH), 100.0);
    rig.ask(B, Verb::Fire.intent()).unwrap();
    assert_eq!(rig.get(A, HEALTH), 80.0);
}

#[test]
fn an_intent_in_flight_at_death_is_refused_and_never_reaches_the_next_life() {
    let mut rig = duel();
    let mut stale = Verb::Fire.intent();
    stale.life = rig.of(B).life();
    rig.kill(B);
    rig.give_as_is(B, stale);
    assert_eq!(rig.answer().unwrap_err().blockers[0].name, "Dead");
    rig.hold(B, 0, Buttons::NONE);
    rig.run(200);
    rig.give_as_is(B, stale);
    assert_eq!(kinds(&rig.answer().unwrap_err()), [BlockerKind::Life]);
    assert_eq!(rig.ammo(B), (5, 7));
}
