//! Targets and outcomes.

use gavel_protocol::{BlockerKind, Buttons, EntityKind, Event, Life, to_metres};
use gavel_sim::defs::{HEALTH, MANA};
use gavel_testkit::{A, B, C, Rig, assert_near};

use crate::{game::kinds, kit::Kit};

fn kit(step: &str, definitions: &str) -> Kit {
    Kit::ability(&format!("step = [{{ {step} }}]"), definitions)
}

#[test]
fn each_target_finds_whom_it_should() {
    // A faces the enemy B, 5 m off; the ally C is 3 m to A's right.
    let cases = [
        (r#""self""#, [true, false, false]),
        (r#""ray", range = 9"#, [false, true, false]),
        (r#""ray", range = 4"#, [false; 3]),
        (r#""area", radius = 9"#, [false, true, false]),
        (r#""area", radius = 9, affects = ["self", "allies"]"#, [true, false, true]),
        (r#""area", radius = 4, affects = ["allies", "enemies"]"#, [false, false, true]),
        (r#""cone", range = 9, angle = 90, affects = ["allies", "enemies"]"#, [false, true, false]),
        (r#""cone", range = 9, angle = 200, affects = ["allies", "enemies"]"#, [false, true, true]),
        (r#""cone", range = 4, angle = 90"#, [false; 3]),
    ];
    for (target, expected) in cases {
        let step = format!("target = {target}, outcomes = [{{ apply = 'plate' }}]");
        let mut rig = kit(&step, "").teams().trio();
        rig.must(A, "it");
        assert_eq!([A, B, C].map(|it| !rig.effects(it).is_empty()), expected, "{target}");
    }
}

#[test]
fn a_wall_shelters_from_an_area_and_a_cone() {
    for target in [r#""area", radius = 9"#, r#""cone", range = 9, angle = 90"#] {
        let mut rig = kit(&format!("target = {target}, outcomes = [{{ damage = 10 }}]"), "").duel();
        rig.put(A, 20.0, 0.0, 0.0);
        rig.put(B, 20.0, -5.0, 0.0);
        rig.must(A, "it");
        assert_eq!(rig.health(B), 100.0);
    }
}

#[test]
fn restore_drain_and_set_keep_within_the_pool() {
    let cases = [
        (r#"restore = "mana", amount = 99"#, 100.0),
        (r#"drain = "mana", amount = 99"#, 0.0),
        (r#"set = "mana", to = 20"#, 20.0),
        (r#"set = "mana", to = 70"#, 70.0),
    ];
    for (outcome, expected) in cases {
        let mut rig = kit(&format!(r#"target = "self", outcomes = [{{ {outcome} }}]"#), "").duel();
        rig.set(A, MANA, 50.0);
        rig.must(A, "it");
        assert_eq!(rig.get(A, MANA), expected, "{outcome}");
    }
}

#[test]
fn a_dash_covers_its_speed_times_its_duration_the_way_one_walks_or_faces() {
    let dash = kit(r#"target = "self", outcomes = [{ dash = 20, duration = 0.25 }]"#, "");
    for (forward, z) in [(0, -5.0), (-127, 5.0)] {
        let mut rig = dash.duel();
        rig.hold(A, forward, Buttons::NONE);
        rig.must(A, "it");
        rig.hold(A, 0, Buttons::NONE);
        rig.run(14);
        assert_near(rig.of(A).position().z, z, 0.2);
        rig.run(60);
        assert_near(rig.of(A).position().z, z, 0.5);
    }
    let mut rig = dash.duel();
    rig.put(A, 20.0, 0.0, 0.0);
    rig.must(A, "it");
    rig.run(60);
    assert_near(rig.of(A).position().z, -1.6, 0.05);
}

#[test]
fn an_impulse_throws_its_target_away_from_the_source() {
    let mut rig =
        kit(r#"target = "area", radius = 9, outcomes = [{ impulse = { away = 8, up = 5 } }]"#, "")
            .duel();
    rig.must(A, "it");
    assert_eq!(rig.of(B).velocity().to_array(), [0.0, 5.0, -8.0]);
    rig.run(10);
    assert!(!rig.of(B).is_grounded() && rig.of(B).position().z < -6.0);
}

fn revival() -> Rig {
    let body = r#"aim = { at = ["allies", "dead"], range = 9 }
        step = [{ target = "character", outcomes = [{ revive = 0.5 }, { apply = "plate" }] }]"#;
    Kit::ability(body, "").teams().trio()
}

#[test]
fn a_revival_begins_a_new_life_on_the_spot_in_place_of_the_respawn() {
    let mut rig = revival();
    let raise = |rig: &mut Rig, who| rig.ask(A, rig.cast("it").with_target(rig.entity(who)));
    assert_eq!(kinds(&raise(&mut rig, C).unwrap_err()), [BlockerKind::Target]);
    rig.kill(B);
    assert_eq!(kinds(&raise(&mut rig, B).unwrap_err()), [BlockerKind::Target]);
    rig.kill(C);
    raise(&mut rig, C).unwrap();
    rig.run(300);
    assert_eq!((rig.health(C), rig.of(C).life(), rig.of(C).position().x), (50.0, Life(2), 3.0));
    assert_eq!((rig.effects(C), rig.held(C)), (vec!["plate"], Some("rifle")));
    assert_eq!(rig.count(|event| matches!(event, Event::Revived { .. })), 1);
}

#[test]
fn an_area_lies_on_the_ground_pulses_for_its_duration_and_keeps_the_credit() {
    let cloud =
        "area.cloud = { radius = 1, duration = 2, period = 0.5, outcomes = [{ damage = 10 }] }";
    let kit = kit(r#"target = "point", range = 5, outcomes = [{ area = "cloud" }]"#, cloud);
    let mut rig = kit.trio();
    rig.must(A, "it");
    assert_near(rig.places(EntityKind::Area)[0].distance(rig.of(B).position()), 0.0, 0.01);
    rig.run(200);
    assert_eq!((rig.health(A), rig.health(B), rig.all(EntityKind::Area).len()), (100.0, 60.0, 0));

    rig.set(B, HEALTH, 30.0);
    rig.must(A, "it");
    rig.leave(A);
    rig.run(100);
    assert_eq!(rig.deaths(), [(Some(B), Some(A))]);
}

#[test]
fn leaving_an_area_at_one_s_feet_is_an_attack_that_ends_protection() {
    let cloud = "area.cloud = { radius = 9, outcomes = [{ damage = 10 }] }";
    let mut rig = kit(r#"target = "self", outcomes = [{ area = "cloud" }]"#, cloud).duel();
    rig.apply(A, "protection");
    rig.must(A, "it");
    assert_eq!((rig.effects(A), rig.health(B)), (vec![], 90.0));
}

#[test]
fn a_cue_is_on_its_target_or_at_a_point_short_of_the_wall() {
    let cue = |target: &str, x| {
        let step = format!(r#"target = "{target}", range = 9, outcomes = [{{ cue = "spark" }}]"#);
        let mut rig = kit(&step, r#"cues = ["spark"]"#).duel();
        rig.put(A, x, 0.0, 0.0);
        rig.must(A, "it");
        rig.events.iter().find_map(|event| match event {
            Event::Cue { at, on, .. } => {
                Some(((to_metres(*at).z * 10.0).round(), on.and_then(|it| it.player)))
            }
            _ => None,
        })
    };
    assert_eq!(cue("ray", 0.0), Some((-50.0, Some(B))));
    assert_eq!(cue("point", 20.0), Some((-19.0, None)));
}
