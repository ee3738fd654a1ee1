//! Bursts, pellets, blows and projectiles.

use gavel_protocol::{BlockerKind, Buttons, EntityKind, Event, to_metres};
use gavel_sim::defs::{HEALTH, Verb};
use gavel_testkit::{A, B, C, Rig, assert_near};
use glam::Vec3;

use crate::{game::kinds, kit::Kit};

const WEAPONS: &str = r#"
slot.belt = { thrown = true }
[weapon]
burster = { slot = "gun", trigger = "burst", burst = 3, burst_interval = 0.1, refire = 1, magazine = 5, step = [{ target = "ray", range = 50, outcomes = [{ damage = 1 }] }] }
scatter = { slot = "gun", refire = 1, step = [{ target = "ray", range = 10, count = 32, spread = 8, aimed_spread = 2, outcomes = [{ damage = 1 }] }] }
axe = { slot = "gun", melee = true, windup = 0.25, refire = 1, step = [{ target = "cone", range = 2, angle = 120, outcomes = [{ damage = 30 }] }] }
launcher = { slot = "gun", refire = 1, step = [{ target = "projectile", projectile = "rocket" }] }
grenade = { slot = "belt", refire = 1, magazine = 1, step = [{ target = "projectile", projectile = "grenade" }] }
[projectile.rocket]
speed = 10
lifetime = 2
step = [
    { target = "character", outcomes = [{ damage = 30 }] },
    { target = "area", radius = 3, affects = ["self", "enemies"], outcomes = [{ damage = 20 }] },
]
[projectile.grenade]
speed = 10
gravity = 20
bounce = 0.4
fuse = 3
strikes = []
step = [{ target = "area", radius = 9, affects = ["self", "enemies"], outcomes = [{ damage = 50 }] }]
"#;

fn armed(weapons: &[&str]) -> Kit {
    Kit::new(WEAPONS).weapons(weapons)
}

#[test]
fn a_burst_fires_its_rounds_at_its_interval_and_stops_at_an_empty_magazine() {
    let mut rig = armed(&["burster"]).duel();
    rig.hold(A, 0, Buttons::FIRE);
    for (ticks, fired) in [(6, 1), (1, 2), (6, 3), (99, 3)] {
        rig.run(ticks);
        assert_eq!((rig.ammo(A).0, rig.health(B)), (5 - fired, f32::from(100 - fired)));
    }
    rig.must(A, Verb::Fire);
    rig.run(60);
    assert_eq!((rig.ammo(A).0, rig.health(B)), (0, 95.0));
}

/// Each pellet's angle from the aim, in degrees.
fn pattern(seed: u64, buttons: Buttons) -> Vec<f32> {
    let mut rig = Rig::new(&armed(&["scatter"]).source(), seed, &[A]);
    rig.put(A, 0.0, 0.0, 0.0);
    rig.hold(A, 0, buttons | Buttons::FIRE);
    rig.run(1);
    let angle = |event: &Event| match event {
        Event::Traced { from, to, .. } => {
            Some(to_metres(to - from).angle_between(Vec3::NEG_Z).to_degrees())
        }
        _ => None,
    };
    rig.events.iter().filter_map(angle).collect()
}

#[test]
fn pellets_fill_their_spread_by_the_seed_and_aiming_narrows_it() {
    let widest = |buttons| pattern(1, buttons).into_iter().fold(0.0, f32::max);
    assert_near(widest(Buttons::NONE), 7.5, 0.55);
    assert_near(widest(Buttons::AIM), 1.85, 0.2);
    assert_eq!(pattern(1, Buttons::NONE).len(), 32);
    assert_eq!(pattern(1, Buttons::NONE), pattern(1, Buttons::NONE));
    assert_ne!(pattern(1, Buttons::NONE), pattern(2, Buttons::NONE));
}

#[test]
fn a_blow_lands_after_its_windup_on_all_in_its_arc_without_changing_hands() {
    for (c_z, c_health) in [(-1.0, 70.0), (1.0, 100.0)] {
        let mut rig = armed(&["rifle", "axe"]).trio();
        rig.put(B, 0.0, -1.5, 0.0);
        rig.put(C, 1.0, c_z, 0.0);
        rig.must(A, Verb::Melee);
        rig.run(14);
        assert_eq!(rig.health(B), 100.0);
        rig.run(1);
        assert_eq!((rig.health(B), rig.health(C), rig.held(A)), (70.0, c_health, Some("rifle")));
    }
}

#[test]
fn a_rocket_takes_time_and_splashes_those_near_what_it_strikes() {
    let mut rig = armed(&["launcher"]).trio();
    rig.put(C, 2.0, -5.0, 0.0);
    rig.must(A, Verb::Fire);
    rig.run(24);
    assert_eq!(rig.health(B), 100.0);
    rig.run(5);
    assert_eq!([A, B, C].map(|it| rig.health(it)), [100.0, 50.0, 80.0]);
    assert!(rig.all(EntityKind::Projectile).is_empty());
}

#[test]
fn a_rocket_bursts_on_the_near_side_of_a_wall_and_one_that_misses_vanishes() {
    let mut rig = armed(&["launcher"]).duel();
    rig.put(A, 20.0, 0.0, 0.0);
    rig.put(B, 20.0, -3.5, 0.0);
    rig.give(B, Verb::Fire.intent());
    rig.give(A, Verb::Fire.intent());
    rig.run(100);
    assert_eq!(
        (rig.health(A), rig.health(B), rig.all(EntityKind::Projectile).len()),
        (80.0, 100.0, 1)
    );
    rig.run(21);
    assert!(rig.all(EntityKind::Projectile).is_empty());
}

#[test]
fn a_grenade_is_raised_thrown_bounces_back_rests_and_bursts_on_its_fuse() {
    let mut rig = armed(&["rifle", "grenade"]).duel();
    rig.put(A, 20.0, 0.0, 0.0);
    assert!(rig.ask(A, Verb::Throw.intent()).is_err());
    rig.must(A, Verb::AimThrowable);
    rig.must(A, Verb::Throw);
    rig.run(170);
    let at = rig.places(EntityKind::Projectile)[0];
    assert!(at.z > -1.5 && at.y < 0.05, "{at}");
    rig.run(9);
    assert_eq!((rig.places(EntityKind::Projectile), rig.health(A)), (vec![at], 100.0));
    rig.run(1);
    assert_eq!((rig.health(A), rig.held(A), rig.states(A)), (50.0, Some("rifle"), vec![]));
    assert_eq!(kinds(&rig.ask(A, Verb::AimThrowable.intent()).unwrap_err()), [BlockerKind::Ammo]);
}

#[test]
fn a_projectile_outlives_its_owner_and_keeps_the_credit_for_its_team() {
    let fates: [fn(&mut Rig); 2] = [|rig| rig.kill(A), |rig| rig.leave(A)];
    for fate in fates {
        let mut rig = armed(&["launcher"]).set("mode", "suicide_points = 0").teams().trio();
        rig.set(B, HEALTH, 40.0);
        rig.must(A, Verb::Fire);
        fate(&mut rig);
        rig.run(40);
        assert_eq!(rig.deaths().last(), Some(&(Some(B), Some(A))));
        assert_eq!(rig.world.status().team_points, [1, 0]);
        assert!(rig.world.info(A).is_none_or(|info| info.score.kills == 1));
    }
}
