//! Shots are judged against bodies as the shooter saw them.

use gavel_protocol::{Angle, Buttons, Command, EntityKind, Input, Moment, to_metres};
use gavel_sim::defs::{HEALTH, Verb};
use gavel_testkit::{A, B, Rig};
use glam::Vec3;

use crate::game::{GAME, edited, source};

/// B runs to A's left, 5 m away, at this many metres a tick.
const PACE: f32 = 85.0 / 1024.0;

fn chase(game: &str) -> Rig {
    let mut rig = Rig::duel_in(&source().with_file("game.toml", game));
    rig.put(B, 5.0, -5.0, 90.0);
    rig.hold(B, 127, Buttons::NONE);
    rig.run(60);
    rig
}

/// Where B's chest was `age` ticks before the tick about to be stepped.
fn chest(rig: &Rig, age: f32) -> Vec3 {
    rig.of(B).position() + Vec3::new(PACE * (age - 1.0), 1.2, 0.0)
}

/// A attacks straight ahead from 5 m before `point`, claiming a view `age` ticks old. Tells
/// whether B was hurt.
fn attack(rig: &mut Rig, point: Vec3, age: Option<f32>) -> bool {
    rig.put(A, point.x, point.z + 5.0, 0.0);
    rig.controls.remove(&A);
    let (tick, before) = (rig.world.tick().next(), rig.get(B, HEALTH));
    let mut command =
        Command::new(tick, rig.of(A).life(), Input::looking(Angle::default(), Angle::default()));
    command.view = age.map(|age| Moment::at(tick).offset(-age));
    command.intents.push(Verb::Fire.intent());
    command.intents[0].life = command.life;
    rig.next.commands.push((A, command));
    rig.answer().unwrap();
    rig.get(B, HEALTH) < before
}

fn hits(game: &str, aimed_age: f32, aside: f32, claimed_age: Option<f32>) -> bool {
    let mut rig = chase(game);
    let point = chest(&rig, aimed_age) + Vec3::X * aside;
    attack(&mut rig, point, claimed_age)
}

#[test]
fn a_shot_hits_the_body_as_it_was_seen_and_not_as_it_is() {
    assert!(hits(GAME, 15.0, 0.0, Some(15.0)));
    assert!(!hits(GAME, 15.0, 0.0, None));
    assert!(!hits(GAME, 0.0, 0.0, Some(15.0)));
    assert!(hits(GAME, 0.0, 0.0, None));
}

#[test]
fn the_edge_of_the_body_is_right_between_ticks() {
    for age in [0.5, 1.25, 10.5, 23.75] {
        for side in [-1.0, 1.0] {
            assert!(hits(GAME, age, side * 0.39, Some(age)), "{age} {side}");
            assert!(!hits(GAME, age, side * 0.41, Some(age)), "{age} {side}");
        }
    }
}

#[test]
fn no_claim_rewinds_past_the_cap_or_into_the_future() {
    assert!(!hits(GAME, 24.0, 0.41, Some(40.0)));
    assert!(hits(GAME, 24.0, 0.39, Some(40.0)));
    assert!(!hits(GAME, -10.0, 0.0, Some(-10.0)));
    let capped = format!("{GAME}\n[lag_compensation]\nmax_rewind = 0.1");
    assert!(!hits(&capped, 15.0, 0.0, Some(15.0)));
    assert!(hits(&capped, 6.0, 0.39, Some(15.0)));
}

#[test]
fn a_blow_is_rewound_and_a_blast_is_not() {
    let ray = r#"{ target = "ray", range = 50, outcomes = [{ damage = 20 }] }"#;
    let with = |target: &str| {
        edited(GAME, ray, &format!("{{ {target}, outcomes = [{{ damage = 20 }}] }}"))
    };
    let cone = with(r#"target = "cone", range = 6, angle = 2"#);
    assert!(hits(&cone, 20.0, 0.0, Some(20.0)) && !hits(&cone, 20.0, 0.0, None));
    let blast = with(r#"target = "area", radius = 4.65"#);
    assert!(!hits(&blast, 20.0, 0.0, Some(20.0)) && hits(&blast, 0.0, 0.0, Some(20.0)));
}

#[test]
fn a_rewind_does_not_cross_a_teleport() {
    let mut rig = chase(GAME);
    let before = chest(&rig, 10.0);
    rig.put(B, 10.0, -5.0, 90.0);
    rig.run(3);
    assert!(!attack(&mut rig, before, Some(13.0)));
}

#[test]
fn a_rewind_does_not_reach_an_earlier_life() {
    let quick = edited(
        &edited(GAME, "respawn_delay = 1", "respawn_delay = 0"),
        "respawn_forced = 3",
        "respawn_forced = 0",
    );
    let mut rig = chase(&quick);
    let (before, first) = (chest(&rig, 5.0), rig.entity(B));
    rig.set(B, HEALTH, 0.0);
    rig.run(3);
    assert!(rig.of(B).is_alive() && rig.entity(B) != first);
    assert!(!attack(&mut rig, before, Some(8.0)));
}

#[test]
fn a_projectile_starts_ahead_by_the_latency_up_to_a_bound() {
    let ray = r#"{ target = "ray", range = 50, outcomes = [{ damage = 20 }] }"#;
    let game = edited(GAME, ray, r#"{ target = "projectile", projectile = "slug" }"#)
        + "\n[projectile.slug]\nspeed = 60\nstep = []";
    let flown = |age| {
        let (mut rig, mut entities) = (chase(&game), Vec::new());
        attack(&mut rig, Vec3::new(-10.0, 0.0, -5.0), age);
        rig.world.entities(&mut entities);
        let slug = entities.iter().find(|it| it.kind == EntityKind::Projectile).unwrap();
        -to_metres(slug.position).z
    };
    assert_eq!([None, Some(3.0), Some(20.0)].map(flown), [1.0, 4.0, 7.0]);
}
