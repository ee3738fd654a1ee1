//! Every intent is answered exactly once, in order, and in the life that it was given in.

use gavel_ai::Behavior;
use gavel_client_sim::IntentError;
use gavel_protocol::{BlockerKind, Event, Intent};
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};

const JUMP: &str = "Action.Move.Jump";

#[test]
fn each_is_answered_once_and_in_order_on_a_bad_link() {
    let mut room = Harness::of("arena");
    room.join(Controller::idle());
    room.link(0).impair(Impairment {
        delay: ms(50),
        jitter: ms(60),
        loss: 0.3,
        duplicates: 0.3,
        ..Impairment::default()
    });
    let mut given = Vec::new();
    for round in 0..60 {
        room.link(0).set_blackout((20..28).contains(&round));
        given.extend((0..round % 7).map(|_| room.peers[0].give(JUMP)));
        room.run(ms(100));
    }
    room.run(secs(2));
    assert_eq!(room.peers[0].answered(), given);
    let refusals = room.peers[0].count(|event| matches!(event, Event::Refused { .. })) as u64;
    assert!(refusals > 0);
    assert_eq!(BlockerKind::ALL.iter().map(|&it| room.stats().refusals(it)).sum::<u64>(), refusals);
}

#[test]
fn a_late_one_is_carried_out_though_no_command_follows() {
    let mut room = Harness::of("arena");
    room.join(Controller::idle());
    room.link(0).up.is_held = true;
    let given: Vec<_> = (0..6).map(|_| room.peers[0].give(JUMP)).collect();
    room.run(ms(40));
    room.peers[0].frozen = true;
    room.run(secs(1));
    room.link(0).up.is_held = false;
    room.run(ms(100));
    assert_eq!(room.session(0).unwrap().buffered_intents, 0);
    room.peers[0].frozen = false;
    room.run(ms(1));
    assert_eq!(room.peers[0].answered(), given);
}

#[test]
fn one_in_flight_when_its_player_dies_is_refused_in_the_next_life() {
    let mut room = Harness::of("arena");
    room.join(Controller::idle());
    let life = room.peers[0].core.character().unwrap().life();
    room.link(0).up.is_held = true;
    let given = room.peers[0].give(JUMP);
    room.run(ms(40));
    room.peers[0].frozen = true;
    for seed in 0..4 {
        room.connect(Controller::bot(Behavior::Fight, seed), Impairment::default());
    }
    let player = room.peers[0].core.player().unwrap();
    room.run_until(secs(120), |room| room.server.world().life(player) != Some(life));

    (room.link(0).up.is_held, room.peers[0].frozen) = (false, false);
    room.run(ms(500));
    assert_eq!(room.peers[0].answered(), [given]);
    let is_stale = |event: &Event| matches!(event, Event::Refused { refusal, .. } if refusal.blockers[0].kind == BlockerKind::Life);
    assert_eq!(room.peers[0].count(is_stale), 1);
}

#[test]
fn a_client_queues_only_so_many() {
    let mut room = Harness::of("arena");
    room.connect(Controller::idle(), Impairment::default());
    assert_eq!(room.peers[0].core.give_intent(Intent::default()), Err(IntentError::NotPlaying));
    room.run(ms(200));
    let given: Vec<_> = (0..64).map(|_| room.peers[0].give(JUMP)).collect();
    assert_eq!(room.peers[0].core.give_intent(Intent::default()), Err(IntentError::QueueFull));
    room.run(secs(1));
    assert_eq!(room.peers[0].answered(), given);
}
