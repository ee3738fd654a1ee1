//! Spawners, and who may take what they make.

use gavel_protocol::{BlockerKind, EntityKind, Event};
use gavel_sim::defs::{HEALTH, Verb};
use gavel_testkit::{A, B, Rig};

use crate::{game::kinds, kit::Kit};

fn spawning(kit: Kit, keys: &str) -> Rig {
    kit.level(&format!("spawner = [{{ at = [0, 0, 10], {keys} }}]")).duel()
}

#[test]
fn a_spawner_makes_its_first_at_once_and_then_one_an_interval_in_turn_within_its_area_and_cap() {
    let keys =
        r#"weapons = ["rifle", "shotgun"], area = [8, 0, 4], first = 2, cap = 4, interval = 1"#;
    let mut rig = spawning(Kit::new(""), keys);
    for (ticks, count) in [(58, 2), (1, 3), (59, 3), (1, 4), (300, 4)] {
        rig.run(ticks);
        assert_eq!(rig.all(EntityKind::Weapon).len(), count);
    }
    assert_eq!(
        rig.all(EntityKind::Weapon).iter().map(|it| it.def).collect::<Vec<_>>(),
        [0, 1, 0, 1]
    );
    let places = rig.places(EntityKind::Weapon);
    assert!(places.iter().all(|at| at.x.abs() <= 4.0 && (at.z - 10.0).abs() <= 2.0));
    assert!(places.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn a_held_or_dropped_weapon_counts_against_the_cap_and_recycling_resets_it() {
    let kit = Kit::new("drops = { expires_after = 2 }").weapons(&[]);
    let mut rig = spawning(kit, r#"weapons = ["rifle"], interval = 0.5"#);
    rig.put(A, 0.0, 10.0, 90.0);
    rig.run(1);
    rig.must(A, Verb::Fire);
    rig.run(200);
    assert_eq!((rig.ammo(A), rig.all(EntityKind::Weapon).len()), ((4, 7), 0));
    rig.must(A, Verb::Discard);
    rig.run(140);
    assert_eq!((rig.held(A), rig.weapons_out()), (None, 0));
    rig.run(20);
    assert_eq!((rig.ammo(A), rig.world.tally().weapons_issued), ((5, 7), 2));
}

#[test]
fn a_character_is_replaced_once_its_body_is_gone_and_its_place_is_free() {
    let dummy = "drops = { corpse = 1 }\n[class.dummy]\nplayable = false\nweapons = [\"rifle\"]
        attributes = { health = 5, max_health = 5, mana = 0, max_mana = 0, stamina = 0, max_stamina = 0 }";
    let mut rig = spawning(Kit::new(dummy), r#"characters = ["dummy"], interval = 1"#);
    let dummies = |rig: &Rig| -> Vec<u32> {
        rig.all(EntityKind::Character)
            .iter()
            .filter(|it| it.player.is_none())
            .map(|it| it.health)
            .collect()
    };
    rig.put(A, 0.0, 0.0, 180.0);
    rig.must(A, Verb::Fire);
    assert_eq!((dummies(&rig), rig.deaths()), (vec![0], vec![(None, Some(A))]));
    rig.put(B, 0.0, 10.0, 0.0);
    rig.run(200);
    assert_eq!((dummies(&rig), rig.weapons_out()), (vec![], 4));
    rig.put(B, 9.0, 0.0, 0.0);
    rig.run(1);
    assert_eq!(dummies(&rig), [5]);
}

const PICKUPS: &str = r#"
tags = ["Key"]
class.other.attributes = { health = 5, max_health = 5, mana = 0, max_mana = 0, stamina = 0, max_stamina = 0 }
[effect]
key = { endless = true, tags = ["Key"] }
heal = { outcomes = [{ restore = "health", amount = 5 }] }
[pickup]
theirs = { classes = ["other"], outcomes = [{ apply = "plate" }] }
locked = { required_tags = ["Key"], outcomes = [{ apply = "plate" }] }
shy = { blocked_tags = ["Key"], outcomes = [{ apply = "plate" }] }
lever = { by = "interaction", expires_after = 1, outcomes = [{ apply = "plate" }] }
potion = { outcomes = [{ apply = "heal" }] }
elixir = { outcomes = [{ set = "health", to = 500 }] }
"#;

fn collected(rig: &Rig) -> usize {
    rig.count(|event| matches!(event, Event::Collected { .. }))
}

#[test]
fn filters_refuse_by_class_and_tag() {
    let cases = [
        ("theirs", &[][..], Some(BlockerKind::Class)),
        ("locked", &[], Some(BlockerKind::MissingTag)),
        ("locked", &["key"], None),
        ("shy", &["key"], Some(BlockerKind::Tag)),
        ("shy", &[], None),
    ];
    for (pickup, effects, blocker) in cases {
        let mut rig = Kit::new(PICKUPS).duel();
        rig.affect(A, effects);
        rig.lay_pickup(pickup, 0.0, 0.0);
        let answer = rig.ask(A, Verb::PickUp.intent());
        assert_eq!(answer.err().map(|it| kinds(&it)), blocker.map(|it| vec![it]), "{pickup}");
        assert_eq!(rig.effects(A).contains(&"plate"), blocker.is_none());
    }
}

#[test]
fn a_pickup_for_interaction_ignores_touch_and_expires() {
    let mut rig = Kit::new(PICKUPS).duel();
    rig.lay_pickup("lever", 0.0, 0.0);
    rig.run(59);
    assert_eq!(rig.all(EntityKind::Pickup).len(), 4);
    rig.run(1);
    assert_eq!((rig.all(EntityKind::Pickup).len(), collected(&rig)), (3, 0));
}

#[test]
fn a_pickup_stays_while_its_effect_or_its_setting_would_change_nothing() {
    for pickup in ["potion", "elixir"] {
        let mut rig = Kit::new(PICKUPS).duel();
        rig.lay_pickup(pickup, 0.0, 0.0);
        rig.run(5);
        assert_eq!(collected(&rig), 0, "{pickup}");
        rig.set(A, HEALTH, 95.0);
        rig.run(2);
        assert_eq!((collected(&rig), rig.health(A)), (1, 100.0));
    }
    let mut rig = Kit::new(PICKUPS).duel();
    (0..2).for_each(|_| rig.lay_pickup("shy", 0.0, 0.0));
    rig.run(5);
    assert_eq!(collected(&rig), 1, "an endless effect was taken twice");
}
