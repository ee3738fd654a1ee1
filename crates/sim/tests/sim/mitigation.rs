//! What stands between a hit and health, and who is credited.

use gavel_protocol::{Angle, Buttons, Cause, EntityKind, Event, to_units};
use gavel_sim::{
    Directive,
    defs::{HEALTH, STAMINA, Verb},
};
use gavel_testkit::{A, B, C, Rig, assert_near};
use glam::Vec3;

use crate::kit::Kit;

const DEFENCES: &str = r#"
[damage_type]
fire = { resisted_by = "fire_resistance" }
pure = { armour = false, shield = false, blockable = false }
[effect]
damp = { endless = true, max_stacks = 9, modifiers = [{ stat = "fire_resistance", add = 50 }] }
bubble = { endless = true, modifiers = [{ stat = "max_shield", add = 5 }], outcomes = [{ restore = "shield", amount = 5 }] }
"#;

fn shot(damage: &str) -> Kit {
    let step = format!(r#"step = [{{ target = "ray", range = 50, outcomes = [{{ {damage} }}] }}]"#);
    Kit::ability(&step, DEFENCES)
}

#[test]
fn a_type_decides_which_of_resistance_armour_and_shield_count() {
    let all: &[&str] = &["damp", "plate", "bubble"];
    let cases = [
        (r#"type = "fire""#, &["damp"][..], 20.0),
        (r#"type = "fire""#, &["damp"; 3], 0.0),
        (r#"type = "fire""#, all, 5.0),
        ("", all, 15.0),
        (r#"type = "pure""#, all, 40.0),
        (r#"type = "pure""#, &["protection"], 0.0),
    ];
    for (kind, defences, lost) in cases {
        let comma = if kind.is_empty() { "" } else { "," };
        let mut rig = shot(&format!("damage = 40{comma} {kind}")).duel();
        rig.affect(B, defences);
        rig.must(A, "it");
        assert_eq!(100.0 - rig.health(B), lost, "{kind} against {defences:?}");
    }
}

fn guarded(damage: &str, facing: f32) -> Rig {
    let mut rig =
        shot(damage).set("weapon.rifle", "guard = { share = 0.75, stamina_cost = 2 }").duel();
    rig.put(B, 0.0, -5.0, facing);
    rig.hold(B, 0, Buttons::BLOCK);
    rig.must(A, "it");
    rig
}

#[test]
fn a_guard_stops_its_share_from_the_front_for_stamina() {
    let cases = [
        ("damage = 40", 180.0, (90.0, 40.0)),
        ("damage = 40", 90.0, (60.0, 100.0)),
        (r#"damage = 40, type = "pure""#, 180.0, (60.0, 100.0)),
    ];
    for (damage, facing, expected) in cases {
        let rig = guarded(damage, facing);
        assert_eq!((rig.health(B), rig.get(B, STAMINA)), expected);
    }
}

#[test]
fn a_blow_that_stamina_cannot_pay_for_breaks_the_guard_for_a_while() {
    let mut rig = guarded("damage = 80", 180.0);
    rig.run(1);
    assert_eq!((rig.health(B), rig.states(B)), (70.0, vec!["Exhausted"]));
    rig.run(120);
    assert_eq!(rig.states(B), ["Blocking"]);
}

#[test]
fn a_head_shot_multiplies_and_says_so() {
    for (pitch, health, head) in [(0.0, 70.0, true), (-8.0, 90.0, false)] {
        let mut rig = shot("damage = 10, headshot = 3").duel();
        rig.look(A, pitch);
        rig.must(A, "it");
        assert_eq!(rig.health(B), health);
        assert_eq!(
            rig.count(|it| matches!(it, Event::Damaged { headshot, .. } if *headshot == head)),
            1
        );
    }
}

#[test]
fn damage_falls_off_evenly_between_two_distances() {
    for (distance, lost) in [(5.0, 40.0), (15.0, 25.0), (40.0, 10.0)] {
        let mut rig = shot("damage = 40, falloff = { start = 10, end = 20, share = 0.25 }").duel();
        rig.put(B, 0.0, -distance - 0.4, 0.0);
        rig.must(A, "it");
        assert_near(100.0 - rig.health(B), lost, 0.01);
    }
}

#[test]
fn friendly_fire_is_off_by_default_and_a_betrayal_costs_the_team() {
    for (setting, health) in [("", 100.0), ("friendly_fire = 0.5", 40.0)] {
        let mut rig = shot("damage = 120").set("damage", setting).teams().trio();
        rig.put(C, 0.0, -2.0, 0.0);
        rig.must(A, "it");
        assert_eq!((rig.health(C), rig.of(B).is_alive()), (health, !setting.is_empty()));
        if !setting.is_empty() {
            rig.must(A, "it");
            assert_eq!(
                (rig.score(A).kills, &rig.world.status().team_points[..]),
                (0, &[-1, 0][..])
            );
        }
    }
}

#[test]
fn power_multiplies_what_its_owner_deals() {
    let mut rig = shot("damage = 3").set("damage", r#"power = "might""#).duel();
    rig.must(A, "it");
    assert_eq!(rig.health(B), 70.0);
}

#[test]
fn leech_returns_a_share_of_the_health_really_taken() {
    let mut rig = shot("damage = 90, leech = 0.5").duel();
    rig.set(A, HEALTH, 10.0);
    rig.set(B, HEALTH, 30.0);
    rig.must(A, "it");
    assert_eq!(rig.health(A), 25.0);
}

fn fall(rig: &mut Rig, height: f32) {
    let feet = to_units(Vec3::new(0.0, height, -5.0));
    rig.next.directives.push(Directive::Teleport { player: B, feet, yaw: Angle::default() });
    rig.run(90);
}

#[test]
fn a_fall_hurts_beyond_the_safe_speed_and_credits_a_recent_attacker() {
    let kit =
        Kit::new("").set("damage", "fall = { safe_speed = 10, per_speed = 6 }\ncredit_window = 4");
    for (wait, killer) in [(0, Some(A)), (240, None)] {
        let mut rig = kit.duel();
        fall(&mut rig, 2.0);
        assert_eq!(rig.health(B), 100.0);
        fall(&mut rig, 10.0);
        assert_near(rig.health(B), 40.0, 3.0);
        rig.must(A, Verb::Fire);
        rig.run(wait);
        fall(&mut rig, 10.0);
        assert_eq!(rig.deaths(), [(Some(B), killer)]);
    }
}

#[test]
fn a_hazard_hurts_anybody_in_it_for_the_whole_match_but_the_invincible() {
    let lava = "area.lava = { radius = 6, duration = 1, period = 1, outcomes = [{ damage = 25 }] }";
    let mut rig = Kit::new(lava).level(r#"hazard = [{ area = "lava", at = [0, 0, 0] }]"#).duel();
    rig.apply(A, "protection");
    rig.set(A, HEALTH, 100.0);
    rig.run(300);
    assert_eq!((rig.health(A), rig.deaths()), (100.0, vec![(Some(B), None)]));
    assert_eq!(rig.count(|it| matches!(it, Event::Died { cause: Cause::Hazard(_), .. })), 1);
}

#[test]
fn an_earlier_attacker_gets_an_assist_within_the_window() {
    for (wait, assists) in [(60, 1), (600, 0)] {
        let mut rig = shot("damage = 60").set("mode", "assist_points = 5").trio();
        rig.must(A, "it");
        rig.put(C, 0.0, -2.0, 0.0);
        rig.run(wait);
        rig.must(C, "it");
        assert_eq!((rig.score(C).kills, rig.score(C).assists), (1, 0));
        assert_eq!((rig.score(A).assists, rig.score(A).points), (assists, 5 * assists as i32));
    }
}

const BARREL: &str = r#"
[class.barrel]
object = true
attributes = { health = 15, max_health = 15 }
abilities = ["blow"]
drops = [{ pickup = "mana" }]
[ability.blow]
trigger = "died"
step = [{ target = "area", radius = 3, outcomes = [{ damage = 200 }] }]
"#;

#[test]
fn an_object_stops_a_shot_breaks_once_drops_its_loot_and_scores_nothing() {
    let mut rig = Kit::new(BARREL).duel();
    rig.put(B, 0.0, -20.0, 0.0);
    rig.place("barrel", 0.0, -10.0);
    rig.must(A, rig.equip("shotgun"));
    rig.must(A, Verb::Fire);
    assert_eq!(
        rig.count(|it| matches!(it, Event::Broken { by: Some(by), .. } if by.player == Some(A))),
        1
    );
    assert_eq!((rig.all(EntityKind::Object).len(), rig.all(EntityKind::Pickup).len()), (0, 4));
    assert_eq!((rig.health(B), rig.score(A)), (100.0, Default::default()));
}

#[test]
fn whoever_breaks_an_object_is_credited_with_the_chain_that_it_sets_off() {
    let mut rig = Kit::new(BARREL).duel();
    rig.put(B, 5.0, -10.0, 0.0);
    rig.place("barrel", 0.0, -10.0);
    rig.place("barrel", 2.5, -10.0);
    rig.must(A, Verb::Fire);
    assert_eq!(rig.deaths(), [(Some(B), Some(A))]);
    assert_eq!((rig.score(A).points, rig.score(B).points), (1, 0));
}

#[test]
fn a_death_at_the_hands_of_a_character_that_nobody_plays_is_no_suicide() {
    let mine = r#"
        [class.mine]
        object = true
        abilities = ["blast"]
        attributes = { health = 1, max_health = 1 }
        [ability.blast]
        trigger = "passive"
        step = [{ target = "area", radius = 2, outcomes = [{ damage = 200 }] }]"#;
    let mut rig = Kit::new(mine).duel();
    rig.place("mine", 1.5, 0.0);
    rig.run(2);
    assert_eq!((rig.score(A).deaths, rig.score(A).points), (1, 0));
}
