//! The own character's events play once and on time, in whatever order the server's word comes.

use gavel_ai::Behavior;
use gavel_client_sim::{ClientConfig, Frame};
use gavel_protocol::{Buttons, EndReason, Event, Input};
use gavel_sim::defs::Verb;
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::range::{bad_link, give_cast, played, range, record, seat};

#[test]
fn after_a_correction_each_shot_still_plays_as_its_round_is_spent() {
    for shoved_after in (0..100).step_by(10) {
        let mut room = range("");
        let near = Impairment { delay: ms(15), ..Impairment::default() };
        let [me, bully] = seat(&mut room, [near, Impairment::default()]);
        let frames = record(&mut room, me, |_, _| Input::default().holding(Buttons::FIRE));
        room.run(ms(300 + shoved_after));
        give_cast(&mut room, bully, "shove");
        room.run(secs(1));
        assert!(room.peers[me].core.stats().corrections > 0);
        let rounds = |frame: &Frame| frame.hud.held.as_ref().unwrap().magazine().unwrap();
        for pair in frames.borrow().windows(2) {
            let traces = pair[1].events.iter().filter(|it| matches!(it, Event::Traced { .. }));
            assert_eq!(traces.count(), usize::from(rounds(&pair[0]) - rounds(&pair[1])));
        }
    }
}

#[test]
fn an_ability_that_the_server_sets_off_plays_each_stage_once_and_in_order() {
    let rough = Impairment { jitter: ms(60), ..bad_link() };
    // A lost packet of the stream holds its events back, while snapshots go on.
    let cases =
        [(bad_link(), 0, false), (bad_link(), 200, false), (rough, 0, false), (rough, 0, true)];
    for (faults, stream_held, impairs_stream) in cases {
        let mut room = range("");
        let [me, bully] = seat(&mut room, [faults, Impairment::default()]);
        room.link(me).down.impairs_stream = impairs_stream;
        let frames = record(&mut room, me, |_, _| Input::default());
        for _ in 0..30 {
            // Being shoved has the prediction replayed.
            give_cast(&mut room, bully, "shove");
            room.run(ms(17));
            give_cast(&mut room, bully, "sting");
            let window = std::mem::take(&mut room.link(me).window);
            room.run(ms(stream_held));
            room.link(me).window = window;
            room.run(ms(600));
        }
        let flinch = room.peers[me].core.rules().unwrap().abilities().id("flinch").unwrap();
        let stage = |event: &Event| match *event {
            Event::AbilityStarted { ability, .. } if ability == flinch => Some('s'),
            Event::AbilityCommitted { ability, .. } if ability == flinch => Some('c'),
            Event::AbilityEnded { ability, reason, .. } if ability == flinch => {
                Some(if reason == EndReason::Completed { 'e' } else { '!' })
            }
            _ => None,
        };
        let stages: String =
            frames.borrow().iter().flat_map(|frame| &frame.events).filter_map(stage).collect();
        assert_eq!(stages, "sce".repeat(30), "with the stream held for {stream_held} ms");
    }
}

#[test]
fn a_renderer_that_pauses_keeps_the_newest_events_and_counts_the_rest() {
    let mut room = range("");
    let mut config = ClientConfig::new("paused");
    config.max_events = 8;
    let me = room.connect_as(config, Controller::idle(), Impairment::default());
    let [gun] = seat(&mut room, [Impairment::default()]);
    let frames = record(&mut room, me, |_, _| Input::default());
    room.peers[me].frame_time = secs(4);
    room.run(ms(100));
    let before = room.peers[me].core.stats().dropped_events;
    room.peers[gun].controller =
        Controller::Hold(Input::default().moving(127, 0).holding(Buttons::FIRE));
    room.run(secs(9));
    let dropped = room.peers[me].core.stats().dropped_events - before;
    let traces = played(&frames, |event| matches!(event, Event::Traced { .. }));
    assert!((1..=8).contains(&traces) && dropped >= 12, "{traces} played, {dropped} dropped");
}

#[test]
fn in_a_fight_every_start_that_is_played_gets_one_end() {
    let mut room = Harness::of("arena");
    let me = room.connect(Controller::idle(), bad_link());
    for seed in 0..5 {
        room.connect(Controller::bot(Behavior::Fight, seed), Impairment::default());
    }
    room.run(secs(2));
    let mut rng = Pcg32::seed_from_u64(1);
    let frames = record(&mut room, me, move |frame, client| {
        if let Some(it) = frame.hud.abilities.get(rng.random_range(0..100)) {
            client.give_intent(Verb::UseAbility.intent().with_subject(it.ability.0)).unwrap();
        }
        Input::default().moving(40, 0).holding(Buttons(rng.random::<u8>() & Buttons::FIRE.0))
    });
    for round in 0..40 {
        room.link(me).set_blackout(round % 2 == 0);
        let window = std::mem::take(&mut room.link(me).window);
        room.run(ms(100 + round * 10));
        room.link(me).set_blackout(false);
        room.link(me).window = window;
        room.run(ms(750));
    }
    let (player, mut running, mut ends) = (room.peers[me].core.player(), Vec::new(), 0);
    for event in frames.borrow().iter().flat_map(|frame| &frame.events) {
        match *event {
            Event::AbilityStarted { who, ability } if who.player == player => {
                assert!(!running.contains(&ability), "{ability:?} started again with no end");
                running.push(ability);
            }
            Event::AbilityEnded { who, ability, .. } if who.player == player => {
                running.remove(running.iter().position(|&it| it == ability).expect("a start"));
                ends += 1;
            }
            _ => {}
        }
    }
    let corrections = room.peers[me].core.stats().corrections;
    assert!(ends > 20 && corrections > 5, "{ends} ends, {corrections} corrections");
}
