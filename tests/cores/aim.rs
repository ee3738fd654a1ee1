//! What a shooter sees is what the server judges. Run with `--nocapture` for the figures.

use std::{collections::VecDeque, time::Duration};

use gavel_protocol::{Angle, Buttons, Event, Input, Moment, UNITS_PER_METRE};
use gavel_sim::defs::Verb;
use gavel_testkit::{Controller, FRAME, Harness, Impairment, ms, secs};
use glam::Vec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::range::{bad_link, other, range, seat, strafer};

/// Holds the trigger, aiming `aside(lot)` metres to the side of the drawn body's middle, for a
/// lot from -1 to 1.
fn shooter(seed: u64, aside: fn(f32) -> f32, strafes: bool) -> Controller {
    let (mut rng, mut frames) = (Pcg32::seed_from_u64(seed), 0);
    Controller::render(move |frame, client| {
        let (Some(camera), Some(target)) = (frame.camera, other(frame, client)) else {
            return Input::default();
        };
        let is_reloading = frame.hud.held.as_ref().is_some_and(|it| it.magazine() == Some(0));
        if is_reloading && client.predicted().is_some_and(|me| me.activations().is_empty()) {
            client.give_intent(Verb::Reload.intent()).unwrap();
        }
        let middle = target.position + Vec3::Y * 0.9;
        let side = (middle - camera.eye).cross(Vec3::Y).normalize();
        let (yaw, pitch) =
            Angle::facing(middle + side * aside(rng.random_range(-1.0..=1.0)) - camera.eye);
        frames += 1;
        let right = if strafes { [127, -127][frames / 90 % 2] } else { 0 };
        Input::looking(yaw, pitch).moving(0, right).holding(Buttons::FIRE)
    })
}

/// The shots that the server fired for the shooter, and those of them that hit.
fn score(room: &Harness, shooter: usize) -> (usize, usize) {
    let me = room.peers[shooter].core.player();
    let shots =
        room.count_told(|event| matches!(event, Event::Traced { who, .. } if who.player == me));
    (shots, room.count_told(|event| matches!(event, Event::Damaged { .. })))
}

fn duel(extra: &str, aside: fn(f32) -> f32, strafes: bool, frame_time: Duration) -> (usize, usize) {
    let rounds = (0..4).map(|seed| {
        let mut room = range(extra);
        room.link_seed = seed * 2;
        let [gun, target] = seat(&mut room, [bad_link(); 2]);
        room.peers[gun].frame_time = frame_time;
        room.peers[target].controller = strafer(seed);
        room.peers[gun].controller = shooter(seed, aside, strafes);
        room.run(secs(60));
        assert_eq!(room.stats().clamped_views, 0, "an honest view was cut short");
        score(&room, gun)
    });
    rounds.fold((0, 0), |sum, round| (sum.0 + round.0, sum.1 + round.1))
}

/// Anywhere across the body, which is 0.8 m wide.
fn on_the_body(lot: f32) -> f32 {
    lot * 0.4
}

#[test]
fn shots_on_a_strafing_target_as_drawn_hit_on_a_bad_link() {
    let (shots, hits) = duel("", on_the_body, false, FRAME);
    let (plain_shots, plain_hits) =
        duel("[lag_compensation]\nmax_rewind = 0", on_the_body, false, FRAME);
    println!("hits with rewind: {hits} of {shots}; without: {plain_hits} of {plain_shots}");
    assert!(shots > 1500 && hits * 100 >= shots * 99, "{hits} of {shots}");
    assert!(plain_hits * 2 < plain_shots, "the target was too easy to show anything");
}

#[test]
fn they_hit_when_the_shooter_strafes_too() {
    for frame_time in [ms(17), ms(33)] {
        let (shots, hits) = duel("", on_the_body, true, frame_time);
        println!("hits of a strafing shooter at {frame_time:?} a frame: {hits} of {shots}");
        assert!(shots > 1500 && hits * 100 >= shots * 99, "{hits} of {shots}");
    }
}

#[test]
fn shots_clearly_off_the_drawn_target_never_hit() {
    // Seen from a corner the body is 0.57 m from its middle to its edge.
    let (shots, hits) = duel("", |lot| lot.signum() * 0.75 + lot * 0.5, false, FRAME);
    println!("hits of shots 0.75 to 1.25 m from the middle: {hits} of {shots}");
    assert!(shots > 1500 && hits == 0, "{hits} of {shots}");
}

/// Over two seconds of firing, the most ticks by which the server rewound a walking target for a
/// shooter who claims a view two seconds old, and holds each packet back for `hoard` ticks.
fn longest_rewind(faults: Impairment, hoard: usize) -> f32 {
    let mut room = range("");
    let [liar, target] = seat(&mut room, [faults, Impairment::default()]);
    // Straight away from the shooter, so that every shot hits, and its length tells when.
    let away = Angle::facing((room.pawn(target).position - room.pawn(liar).position).as_vec3()).0;
    room.peers[target].controller =
        Controller::Hold(Input::looking(away, Angle::default()).moving(127, 0));
    room.run(secs(1));
    let mut hoarded = VecDeque::new();
    room.peers[liar].tamper = Some(Box::new(move |mut packet| {
        for command in &mut packet.commands {
            command.view = Some(Moment::at(command.tick.before(120)));
        }
        hoarded.push_back(packet);
        hoarded.drain(..hoarded.len().saturating_sub(hoard)).collect()
    }));
    room.peers[liar].controller =
        Controller::Hold(Input::looking(away, Angle::default()).holding(Buttons::FIRE));
    let mut longest = 0f32;
    room.watch(secs(2), |room| {
        let body = room.pawn(target);
        for notice in room.server.world().notices() {
            if let Event::Traced { to, .. } = notice.event {
                let behind = (body.position.z - to.z).abs() as f32 - 0.4 * UNITS_PER_METRE;
                longest = longest.max(behind / body.velocity.z.abs() as f32);
            }
        }
    });
    assert!(room.stats().clamped_views > 0);
    longest.round()
}

#[test]
fn neither_a_lie_nor_hoarding_rewinds_past_the_round_trip_or_the_cap() {
    let slow = Impairment { delay: ms(200), ..Impairment::default() };
    for hoard in [0, 12] {
        assert_eq!(longest_rewind(Impairment::default(), hoard), 10.0, "with no round trip");
        assert_eq!(longest_rewind(slow, hoard), 24.0, "at the cap of 0.4 s");
    }
}
