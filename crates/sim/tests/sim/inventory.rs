//! Slots, and the ways that a weapon comes and goes.

use gavel_protocol::{BlockerKind, EntityKind, Event, WeaponResult};
use gavel_sim::defs::{HEALTH, Verb};
use gavel_testkit::{A, B, C, Rig};

use crate::{game::kinds, kit::Kit};

const WEAPONS: &str = r#"
slot.side = {}
slot.belt = { thrown = true }
[weapon]
carbine = { slot = "gun", refire = 1, step = [] }
pistol = { slot = "side", refire = 1, equip = 0.5, step = [] }
knife = { slot = "side", refire = 1, pickup = { by = "interaction" }, step = [] }
dart = { slot = "belt", refire = 1, magazine = 2, step = [] }
"#;

fn kit(weapons: &[&str]) -> Kit {
    Kit::new(WEAPONS).weapons(weapons)
}

fn results(rig: &Rig) -> Vec<WeaponResult> {
    let result = |event: &Event| match event {
        Event::WeaponTaken { result, .. } => Some(*result),
        _ => None,
    };
    rig.events.iter().filter_map(result).collect()
}

fn lying(rig: &Rig) -> Vec<&str> {
    let name = |def| rig.rules.weapons().name(gavel_protocol::WeaponId(def));
    rig.all(EntityKind::Weapon).iter().map(|it| name(it.def)).collect()
}

#[test]
fn cycling_goes_round_the_slots_both_ways_and_skips_throwables() {
    let mut rig = kit(&["rifle", "dart", "pistol", "shotgun"]).duel();
    for (back, expected) in
        [(0, "shotgun"), (0, "pistol"), (0, "rifle"), (1, "pistol"), (1, "shotgun")]
    {
        rig.must(A, Verb::Cycle.intent().with_subject(back));
        assert_eq!(rig.held(A), Some(expected));
    }
    assert_eq!(kinds(&rig.ask(A, rig.equip("dart")).unwrap_err()), [BlockerKind::NotOwned]);
}

#[test]
fn empty_hands_do_nothing_and_drawing_takes_its_time() {
    let mut rig = kit(&["rifle", "pistol"]).duel();
    rig.must(A, Verb::Unequip);
    for verb in [Verb::Fire, Verb::Reload, Verb::Discard, Verb::Melee] {
        assert_eq!(kinds(&rig.ask(A, verb.intent()).unwrap_err()), [BlockerKind::NotOwned]);
    }
    rig.must(A, rig.equip("pistol"));
    rig.run(28);
    assert_eq!(kinds(&rig.ask(A, Verb::Fire.intent()).unwrap_err()), [BlockerKind::Cooldown]);
    rig.must(A, Verb::Fire);
}

#[test]
fn a_discarded_weapon_flies_ahead_with_its_rounds_and_another_is_drawn() {
    let mut rig = kit(&["rifle", "pistol"]).duel();
    rig.must(A, Verb::Fire);
    rig.must(A, Verb::Discard);
    rig.run(120);
    let at = rig.places(EntityKind::Weapon)[0];
    assert!(at.z < -2.0 && at.y < 0.01, "{at}");
    assert_eq!((rig.held(A), rig.carried(A)), (Some("pistol"), vec!["pistol"]));
    rig.put(A, at.x, at.z, 0.0);
    rig.run(1);
    rig.must(A, rig.equip("rifle"));
    assert_eq!(rig.ammo(A), (4, 7));
}

#[test]
fn a_discard_throws_what_was_in_hand_when_it_was_asked() {
    let mut rig = kit(&["rifle", "pistol"]).duel();
    rig.give(A, Verb::Discard.intent());
    rig.give(A, rig.equip("pistol"));
    rig.run(1);
    assert_eq!((lying(&rig), rig.held(A)), (vec!["rifle"], Some("pistol")));
}

#[test]
fn touch_stores_or_fills_empty_hands_and_never_displaces() {
    let cases: [(&[&str], &[WeaponResult], &str); 3] = [
        (&[], &[WeaponResult::Accepted], "carbine"),
        (&["rifle"], &[WeaponResult::Stored], "rifle"),
        (&["rifle", "shotgun"], &[], "rifle"),
    ];
    for (carried, expected, held) in cases {
        let mut rig = kit(carried).duel();
        rig.lay_weapon("carbine", 0.0, 0.0);
        rig.run(5);
        assert_eq!((&results(&rig)[..], rig.held(A)), (expected, Some(held)));
        assert_eq!(lying(&rig).len(), 1 - expected.len());
    }
}

#[test]
fn interacting_swaps_the_held_weapon_of_that_slot_and_no_other() {
    let mut rig = kit(&["pistol", "rifle", "shotgun"]).duel();
    rig.lay_weapon("carbine", 0.0, -1.5);
    assert_eq!(kinds(&rig.ask(A, Verb::PickUp.intent()).unwrap_err()), [BlockerKind::NotOwned]);
    rig.must(A, rig.equip("shotgun"));
    rig.must(A, Verb::PickUp);
    assert_eq!(
        (rig.held(A), rig.carried(A)),
        (Some("carbine"), vec!["rifle", "carbine", "pistol"])
    );
    assert_eq!((results(&rig), lying(&rig)), (vec![WeaponResult::Accepted], vec!["shotgun"]));
}

#[test]
fn a_weapon_for_interaction_ignores_touch_and_has_a_reach() {
    let mut rig = kit(&["rifle"]).duel();
    rig.lay_weapon("knife", 0.0, 0.0);
    rig.run(5);
    let take = Verb::PickUp.intent().with_target(rig.all(EntityKind::Weapon)[0].id);
    assert_eq!(kinds(&rig.ask(B, take).unwrap_err()), [BlockerKind::Range]);
    rig.must(A, take);
    assert_eq!(rig.held(A), Some("knife"));
    assert_eq!(kinds(&rig.ask(A, take).unwrap_err()), [BlockerKind::Target]);
}

#[test]
fn a_refill_moves_only_what_fits_and_leaves_the_rest() {
    let mut rig = kit(&["rifle"]).duel();
    rig.must(B, Verb::Discard);
    rig.run(60);
    let at = rig.places(EntityKind::Weapon)[0];
    rig.put(A, at.x, at.z, 0.0);
    rig.run(5);
    assert_eq!((results(&rig), rig.ammo(A)), (vec![WeaponResult::Refilled], (5, 10)));
    rig.put(B, at.x, at.z, 0.0);
    rig.run(1);
    assert_eq!(rig.ammo(B), (5, 4));
}

fn dropping(keys: &str) -> Kit {
    kit(&["rifle", "shotgun"]).set("weapon.rifle", keys)
}

#[test]
fn a_death_drops_keeps_or_returns_a_weapon_by_data() {
    for (fate, dropped, magazine) in [("drop", 1, 5), ("keep", 0, 4), ("pool", 0, 5)] {
        let mut rig = dropping(&format!("on_death = {fate:?}")).duel();
        rig.must(A, Verb::Fire);
        rig.kill(A);
        rig.run(180);
        assert_eq!((lying(&rig).len(), rig.ammo(A).0), (dropped, magazine), "{fate}");
        assert_eq!(rig.weapons_out(), 4 + dropped as u64);
    }
}

#[test]
fn leaving_drops_or_returns_a_weapon_by_data() {
    for (fate, dropped) in [("drop", 1), ("pool", 0)] {
        let mut rig = dropping(&format!("on_death = \"keep\"\non_leave = {fate:?}")).duel();
        rig.leave(A);
        rig.run(1);
        assert_eq!((lying(&rig).len(), rig.weapons_out()), (dropped, 2 + dropped as u64));
    }
}

#[test]
fn discarding_while_being_disconnected_in_either_order_conserves_weapons() {
    for (discard_at, leave_at) in [(0, 1), (0, 0), (1, 0)] {
        let mut rig = kit(&["rifle"]).set("weapon.rifle", r#"on_leave = "drop""#).duel();
        let mut discard = Verb::Discard.intent();
        discard.life = rig.of(A).life();
        for tick in 0..3 {
            if tick == discard_at {
                rig.give_as_is(A, discard);
            }
            if tick == leave_at {
                rig.leave(A);
            }
            rig.run(1);
        }
        assert_eq!((lying(&rig), rig.weapons_out()), (vec!["rifle"], 2));
    }
}

#[test]
fn several_lethal_pellets_and_attackers_make_one_drop() {
    let mut rig = dropping(r#"on_death = "drop""#)
        .set("class.tester", r#"drops = [{ pickup = "mana" }]"#)
        .trio();
    rig.put(C, 0.0, -10.0, 180.0);
    rig.set(B, HEALTH, 1.0);
    for player in [A, C] {
        rig.give(player, rig.equip("shotgun"));
        rig.give(player, Verb::Fire.intent());
    }
    rig.run(2);
    assert_eq!((rig.deaths().len(), rig.score(A).kills + rig.score(C).kills), (1, 1));
    assert_eq!((lying(&rig), rig.all(EntityKind::Pickup).len()), (vec!["rifle"], 4));
}

#[test]
fn drops_expire_and_one_over_the_cap_removes_the_oldest() {
    let rules = format!("drops = {{ cap = 2, expires_after = 1 }}\n{WEAPONS}");
    let mut rig = Kit::new(&rules).weapons(&["rifle", "shotgun", "pistol"]).duel();
    (0..3).for_each(|_| rig.must(A, Verb::Discard));
    assert_eq!((lying(&rig), rig.world.tally().limits_reached), (vec!["shotgun", "pistol"], 1));
    rig.run(59);
    assert_eq!(lying(&rig), ["pistol"]);
    rig.run(1);
    assert_eq!((lying(&rig).len(), rig.weapons_out()), (0, 3));
}
