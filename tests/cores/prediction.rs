//! The own character acts at once, and the server agrees. Run with `--nocapture` for the figures.

use gavel_ai::Behavior;
use gavel_client_sim::{ClientCore, Frame};
use gavel_protocol::{Angle, Buttons, EndReason, Event, Input};
use gavel_sim::defs::{MANA, Verb};
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::range::{bad_link, cast, give_cast, played, range, record, seat};

/// The corrections and the predicted ticks of all bots, from their join on.
fn corrections(game: &str, behavior: Behavior, bots: usize, faults: Impairment) -> (u64, u64) {
    let mut room = Harness::of(game);
    for seed in 0..bots {
        room.connect(Controller::bot(behavior, seed), faults);
    }
    room.run(secs(30));
    let stats = room.peers.iter().map(|peer| peer.core.stats());
    stats.fold((0, 0), |sum, it| (sum.0 + it.corrections, sum.1 + it.predicted_ticks))
}

#[test]
fn swarm_is_never_corrected_on_a_clean_link_and_hardly_on_a_bad_one() {
    let (clean, ticks) = corrections("swarm", Behavior::Swarm, 8, Impairment::default());
    let (bad, bad_ticks) = corrections("swarm", Behavior::Swarm, 8, bad_link());
    println!(
        "swarm corrections: {clean} in {ticks} ticks when clean; {bad} in {bad_ticks} when bad"
    );
    assert!(ticks > 14_000 && clean == 0, "{clean} in {ticks}");
    assert!(bad_ticks > 13_000 && bad * 100 < bad_ticks, "{bad} in {bad_ticks}");
}

#[test]
fn a_fight_is_corrected_only_now_and_then() {
    let (corrected, ticks) = corrections("arena", Behavior::Fight, 8, bad_link());
    println!("arena corrections: {corrected} in {ticks} ticks");
    assert!(corrected > 0 && corrected * 20 < ticks, "{corrected} in {ticks}");
}

/// Walks, sprints, jumps, crouches, fires, reloads, swaps, casts and dashes at random.
fn fidget(seed: u64) -> impl FnMut(&Frame, &mut ClientCore) -> Input {
    let (mut rng, mut input) = (Pcg32::seed_from_u64(seed), Input::default());
    move |_, client| {
        if rng.random_ratio(1, 30) {
            let looking = Input::looking(Angle::from(rng.random::<u16>()), Angle::default());
            input = looking
                .moving(rng.random(), rng.random())
                .holding(Buttons(rng.random::<u8>() & 0b1111));
        }
        let intents = [
            Verb::Reload.intent(),
            Verb::Cycle.intent(),
            cast(client, "dash"),
            cast(client, "zap"),
        ];
        if let Some(&intent) = intents.get(rng.random_range(0..200)) {
            client.give_intent(intent).unwrap();
        }
        input
    }
}

fn rest(room: &mut Harness, player: usize) -> std::rc::Rc<std::cell::RefCell<Vec<Frame>>> {
    let frames = record(room, player, |_, _| Input::default());
    room.run(secs(2));
    frames
}

type Kind = fn(&Event) -> bool;
const FORESEEN: [(&str, Kind); 7] = [
    ("jumps", |event| matches!(event, Event::Jumped { .. })),
    ("landings", |event| matches!(event, Event::Landed { .. })),
    ("starts", |event| matches!(event, Event::AbilityStarted { .. })),
    ("commits", |event| matches!(event, Event::AbilityCommitted { .. })),
    ("ends", |event| matches!(event, Event::AbilityEnded { .. })),
    ("traces", |event| matches!(event, Event::Traced { .. })),
    ("cues", |event| matches!(event, Event::Cue { .. })),
];

#[test]
fn all_that_a_lone_player_does_is_predicted_exactly() {
    let mut room = range("");
    let [me] = seat(&mut room, [bad_link()]);
    record(&mut room, me, fidget(1));
    room.run(secs(40));
    for (name, kind) in FORESEEN {
        assert!(room.count_told(kind) > 5, "too few {name} to show anything");
    }
    assert_eq!(room.peers[me].core.stats().corrections, 0);
}

#[test]
fn each_cue_plays_once_however_often_its_tick_is_replayed() {
    let mut room = range("");
    let [me, bully] = seat(&mut room, [bad_link(), Impairment::default()]);
    let frames = record(&mut room, me, fidget(2));
    for _ in 0..200 {
        give_cast(&mut room, bully, "shove");
        room.run(ms(200));
    }
    let last = rest(&mut room, me);
    assert!(room.peers[me].core.stats().corrections > 100, "too few replays to show anything");
    for (name, kind) in FORESEEN {
        assert_eq!(played(&frames, kind) + played(&last, kind), room.count_told(kind), "{name}");
    }
}

#[test]
fn input_shows_long_before_the_server_has_it() {
    let mut room = range("");
    let [me] = seat(&mut room, [bad_link()]);
    let frames =
        record(&mut room, me, |_, _| Input::default().moving(127, 0).holding(Buttons::FIRE));
    room.run(ms(48));
    let frames = frames.borrow();
    let (first, last) = (&frames[0], frames.last().unwrap());
    assert!(last.camera.unwrap().eye.z < first.camera.unwrap().eye.z);
    assert_eq!(last.hud.held.as_ref().unwrap().magazine(), Some(19));
    assert_eq!(room.count_told(|event| matches!(event, Event::Traced { .. })), 0);
}

#[test]
fn a_refused_prediction_is_undone() {
    let mut room = range("");
    let [me, bully] = seat(&mut room, [bad_link(), Impairment::default()]);
    let frames = record(&mut room, me, |_, _| Input::default());
    give_cast(&mut room, bully, "collapse");
    give_cast(&mut room, me, "slow_cast");
    room.run(ms(700));
    let slow_cast = |frame: &Frame| frame.hud.abilities[4].clone();
    assert!(
        frames.borrow().iter().any(|frame| slow_cast(frame).stage.is_some()),
        "it was never predicted"
    );
    let last = frames.borrow().last().unwrap().clone();
    assert_eq!((slow_cast(&last).stage, slow_cast(&last).cooldown), (None, 0.0));
    assert_eq!(last.hud.bars.iter().find(|bar| bar.pool == MANA).unwrap().value, 100.0);
    assert_eq!(played(&frames, |event| matches!(event, Event::Refused { .. })), 1);
    assert_eq!(
        played(&frames, |event| matches!(
            event,
            Event::AbilityEnded { reason: EndReason::Interrupted, .. }
        )),
        1
    );
}

/// The longest move of the camera from one frame to the next, and the frames that were cuts.
fn jolts(frames: &[Frame]) -> (f32, usize) {
    let cameras: Vec<_> = frames.iter().filter_map(|frame| frame.camera).collect();
    let moves = cameras
        .windows(2)
        .filter(|pair| !pair[1].cut)
        .map(|pair| pair[0].eye.distance(pair[1].eye));
    (moves.fold(0.0, f32::max), cameras.iter().filter(|camera| camera.cut).count())
}

#[test]
fn a_small_error_is_eased_in() {
    let mut room = range("");
    let [me, bully] = seat(&mut room, [bad_link(), Impairment::default()]);
    let frames = record(&mut room, me, |_, _| Input::default());
    give_cast(&mut room, bully, "shove");
    room.run(secs(2));
    let frames = frames.borrow();
    let (start, end) = (frames[0].camera.unwrap().eye, frames.last().unwrap().camera.unwrap().eye);
    let (longest, cuts) = jolts(&frames);
    assert!(
        start.distance(end) > 0.2 && longest < start.distance(end) / 5.0 && cuts == 0,
        "{longest}"
    );
    let rules = room.server.world().game().rules();
    assert!(end.distance(room.peers[me].core.character().unwrap().eye(rules)) < 0.001);
}

#[test]
fn a_respawn_is_a_cut_that_faces_the_spawns_way() {
    let mut room = range("");
    let [me] = seat(&mut room, [bad_link()]);
    let mut yaw = Angle::default();
    let frames = record(&mut room, me, move |frame, _| {
        yaw = frame.camera.filter(|camera| camera.cut).map_or(yaw, |camera| camera.yaw);
        Input::looking(yaw, Angle::default()).moving(127, 0)
    });
    room.run(secs(2));
    for verb in [Verb::Spectate, Verb::Play] {
        room.peers[me].core.give_intent(verb.intent()).unwrap();
        room.run(secs(1));
    }
    let (longest, cuts) = jolts(&frames.borrow());
    assert!(longest < 0.2 && cuts == 1, "{longest} {cuts}");
    assert_eq!(room.pawn(me).yaw, Angle::from_radians(45f32.to_radians()));
}

#[test]
fn latency_costs_no_shots_and_no_casts() {
    let per_minute = |faults| {
        let mut room = range("");
        let [me] = seat(&mut room, [faults]);
        let mut asked = false;
        record(&mut room, me, move |frame, client| {
            // An intent is predicted from the next command on, so it is given once for each need.
            let is_empty = frame.hud.held.as_ref().is_some_and(|it| it.magazine() == Some(0));
            let is_idle = client
                .predicted()
                .is_some_and(|me| me.activations().iter().all(|it| it.ability().0 < 5));
            let zap = &frame.hud.abilities[1];
            let wanted = [
                (is_empty && is_idle, Verb::Reload.intent()),
                (zap.ready && zap.stage.is_none(), cast(client, "zap")),
            ];
            let intent =
                wanted.into_iter().find(|(is_wanted, _)| *is_wanted).map(|(_, intent)| intent);
            if let Some(intent) = intent.filter(|_| !asked) {
                client.give_intent(intent).unwrap();
            }
            asked = intent.is_some() && !asked;
            Input::default().holding(Buttons::FIRE)
        });
        room.run(secs(60));
        rest(&mut room, me);
        let casts = room.count_told(
            |event| matches!(event, Event::AbilityCommitted { ability, .. } if ability.0 == 1),
        );
        [room.count_told(|event| matches!(event, Event::Traced { .. })), casts]
    };
    let (clean, bad) = (per_minute(Impairment::default()), per_minute(bad_link()));
    println!("shots and casts in a minute: {clean:?} when clean; {bad:?} when bad");
    for (clean, bad) in clean.into_iter().zip(bad) {
        assert!(clean > 100 && clean.abs_diff(bad) * 100 <= clean, "{clean} against {bad}");
    }
}

#[test]
fn no_command_is_late_at_any_frame_rate() {
    for frame_time in [4, 17, 33, 50] {
        let mut room = range("");
        let [me] = seat(&mut room, [Impairment::default()]);
        room.peers[me].frame_time = ms(frame_time);
        room.run(secs(8));
        let before = room.stats().late_commands;
        room.run(secs(5));
        assert_eq!(room.stats().late_commands, before, "with frames of {frame_time} ms");
    }
}
