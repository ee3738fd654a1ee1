//! Views stay true through loss, and converge after it.

use gavel_ai::Behavior;
use gavel_protocol::Event;
use gavel_testkit::{Controller, Harness, Impairment, connection, ms, secs};

#[test]
fn a_fight_on_bad_links_has_no_fault() {
    let mut room = Harness::of("arena");
    let faults = Impairment {
        delay: ms(75),
        jitter: ms(40),
        loss: 0.1,
        duplicates: 0.1,
        ..Impairment::default()
    };
    for seed in 0..6 {
        room.connect(Controller::bot(Behavior::Fight, seed), faults);
    }
    let respawned = |event: &Event| matches!(event, Event::Spawned { respawn: true, .. });
    room.run(secs(5));
    room.run_until(secs(90), |room| {
        room.now().subsec_millis() == 0 && room.peers.iter().any(|peer| peer.count(respawned) > 0)
    });
    for index in 0..6 {
        room.assert_in_step(index);
        let stats = room.peers[index].core.stats();
        assert!(stats.state_checks > 0 && stats.stale_snapshots > 0, "{stats:?}");
    }
    assert_eq!(room.stats().malformed, 0);
}

#[test]
fn bursts_of_loss_cost_no_command_and_no_fault() {
    let mut room = Harness::of("swarm");
    room.connect(
        Controller::Circle,
        Impairment { delay: ms(75), loss: 0.05, burst: 3.0, ..Impairment::default() },
    );
    room.run(secs(30));
    assert!(room.stats().late_commands > 0 && room.stats().expired_commands == 0);
    room.assert_in_step(0);
}

#[test]
fn entities_that_come_and_go_during_loss_leave_no_trace() {
    let mut room = Harness::of("swarm");
    room.join(Controller::idle());
    let mut guest = room.join(Controller::Circle);
    room.link(0).impair(Impairment {
        delay: ms(30),
        jitter: ms(50),
        loss: 0.5,
        duplicates: 0.2,
        ..Impairment::default()
    });
    for round in 0..12 {
        room.link(0).set_blackout(round % 4 > 1);
        room.server.handle_disconnect(connection(guest));
        guest = room.connect(Controller::Circle, Impairment::default());
        room.watch(ms(200), |room| room.assert_truthful(0));
    }
    room.link(0).impair(Impairment::default());
    room.run(ms(300));
    room.assert_in_step(0);
}

#[test]
fn a_client_measures_its_links_loss_and_round_trip() {
    let mut room = Harness::of("swarm");
    for loss in [0.0, 0.1] {
        room.connect(
            Controller::Circle,
            Impairment { delay: ms(50), loss, ..Impairment::default() },
        );
    }
    room.run(secs(15));
    let (clean, lossy) = (room.peers[0].core.stats(), room.peers[1].core.stats());
    assert_eq!(clean.missed_snapshots, 0);
    let share = lossy.missed_snapshots as f32 / (lossy.missed_snapshots + lossy.snapshots) as f32;
    assert!((0.06..0.14).contains(&share), "{lossy:?}");
    let round_trip = room.peers[0].core.round_trip().unwrap();
    assert!((ms(95)..ms(120)).contains(&round_trip), "{round_trip:?}");
}
