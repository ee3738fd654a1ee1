use gavel_protocol::{EntityKind, Event};
use gavel_sim::defs::{HEALTH, MANA};
use gavel_testkit::{A, B, Rig};

use crate::game::{duel, source};

fn pickups_there(rig: &Rig) -> usize {
    let mut entities = Vec::new();
    rig.world.entities(&mut entities);
    entities.iter().filter(|entity| entity.kind == EntityKind::Pickup).count()
}

/// The health of A and B after both reach the health pickup, from `a` and `b` metres aside.
fn race(seed: u64, a: f32, b: f32) -> (f32, f32) {
    let mut rig = Rig::new(&source(), seed, &[A, B]);
    for (player, x) in [(A, a), (B, b)] {
        rig.set(player, HEALTH, 50.0);
        rig.put(player, x, -30.0, 0.0);
    }
    rig.run(2);
    assert_eq!(rig.count(|event| matches!(event, Event::Collected { .. })), 1);
    (rig.get(A, HEALTH), rig.get(B, HEALTH))
}

#[test]
fn of_two_who_reach_a_pickup_the_nearer_gets_it() {
    for seed in 0..8 {
        assert_eq!(race(seed, -0.5, 0.25), (50.0, 90.0));
    }
}

#[test]
fn a_dead_heat_is_settled_by_the_seed() {
    let results: Vec<_> = (0..16).map(|seed| race(seed, -0.5, 0.5)).collect();
    assert!(results.contains(&(90.0, 50.0)) && results.contains(&(50.0, 90.0)));
}

#[test]
fn a_pickup_stays_until_it_would_do_something_and_returns_on_its_timer() {
    let mut rig = duel();
    rig.put(A, 10.0, -30.0, 0.0);
    rig.run(5);
    assert_eq!(pickups_there(&rig), 3);
    rig.set(A, MANA, 90.0);
    rig.run(1);
    assert_eq!((rig.get(A, MANA), pickups_there(&rig)), (100.0, 2));
    rig.run(119);
    assert_eq!(pickups_there(&rig), 2);
    rig.run(1);
    assert_eq!(pickups_there(&rig), 3);
}

#[test]
fn an_ammo_pickup_fills_no_further_than_the_limit() {
    let mut rig = duel();
    rig.put(A, 20.0, -30.0, 0.0);
    rig.run(300);
    assert_eq!((rig.ammo(A), pickups_there(&rig)), ((5, 10), 3));
    assert_eq!(rig.count(|event| matches!(event, Event::Collected { .. })), 1);
}

#[test]
fn the_dead_and_the_gated_collect_nothing() {
    let mut rig = duel();
    rig.kill(B);
    rig.set(A, HEALTH, 50.0);
    rig.apply(A, "stun");
    for player in [A, B] {
        rig.put(player, 0.0, -30.0, 0.0);
    }
    rig.run(29);
    assert_eq!(pickups_there(&rig), 3);
    rig.run(1);
    assert_eq!((rig.get(A, HEALTH), rig.get(B, HEALTH)), (90.0, 0.0));
}
