//! Others move smoothly, as little in the past as the link allows.

use gavel_client_sim::Frame;
use gavel_protocol::{Buttons, Event, Input, PlayerId};
use gavel_testkit::{Controller, FRAME, Harness, Impairment, ms, secs};
use glam::Vec3;

use crate::range::{bad_link, played, range, record, seat};

/// One player watches another walk in a line.
fn watch(faults: Impairment) -> (Harness, usize, Option<PlayerId>) {
    let mut room = range("");
    let [watcher, walker] = seat(&mut room, [faults, Impairment::default()]);
    room.peers[walker].controller = Controller::Hold(Input::default().moving(127, 0));
    room.run(secs(1));
    let walker = room.peers[walker].core.player();
    (room, watcher, walker)
}

fn path(frames: &[Frame], of: Option<PlayerId>) -> Vec<Vec3> {
    frames
        .iter()
        .map(|frame| frame.entities.iter().find(|it| it.state.player == of).unwrap().position)
        .collect()
}

#[test]
fn a_steady_walk_is_drawn_steadily_through_loss_and_jitter() {
    let (mut room, watcher, walker) = watch(bad_link());
    let frames = record(&mut room, watcher, |_, _| Input::default());
    room.run(secs(20));
    for pair in path(&frames.borrow(), walker).windows(2) {
        let speed = (pair[0].z - pair[1].z) / FRAME.as_secs_f32();
        assert!((4.4..5.6).contains(&speed), "{speed} m/s");
    }
}

#[test]
fn the_delay_follows_the_link() {
    let (mut room, watcher, _) = watch(Impairment::default());
    let frames = record(&mut room, watcher, |_, _| Input::default());
    let mut delay_with = |faults| {
        room.link(watcher).impair(faults);
        room.run(secs(5));
        frames.borrow().last().unwrap().delay
    };
    let rough = Impairment { jitter: ms(60), loss: 0.1, ..Impairment::default() };
    let delays = [Impairment::default(), rough, Impairment::default()].map(&mut delay_with);
    assert!(
        delays[0] < ms(20) && (ms(50)..ms(135)).contains(&delays[1]) && delays[2] < ms(20),
        "{delays:?}"
    );
}

#[test]
fn in_a_blackout_others_coast_briefly_and_then_stand() {
    let (mut room, watcher, walker) = watch(Impairment::default());
    let frames = record(&mut room, watcher, |_, _| Input::default());
    room.link(watcher).set_blackout(true);
    room.run(secs(2));
    let drawn = path(&frames.borrow(), walker);
    let coasted = drawn[0].distance(*drawn.last().unwrap());
    assert!((0.4..0.7).contains(&coasted), "{coasted} m");

    room.link(watcher).set_blackout(false);
    room.run(ms(300));
    let truth = gavel_protocol::to_metres(room.pawn(1).position);
    assert!(path(&frames.borrow(), walker).last().unwrap().distance(truth) < 0.3);
}

#[test]
fn anothers_shot_plays_once_and_from_where_it_is_drawn() {
    let (mut room, watcher, walker) = watch(bad_link());
    let frames = record(&mut room, watcher, |_, _| Input::default());
    room.peers[1].controller =
        Controller::Hold(Input::default().moving(127, 0).holding(Buttons::FIRE));
    room.run(secs(4));
    assert_eq!(played(&frames, |event| matches!(event, Event::Traced { .. })), 20);
    let frames = frames.borrow();
    for (frame, feet) in frames.iter().zip(path(&frames, walker)) {
        for event in &frame.events {
            if let Event::Traced { from, .. } = event {
                assert!(
                    gavel_protocol::to_metres(*from).z - feet.z > 0.0,
                    "it played before its shooter got there"
                );
            }
        }
    }
}
