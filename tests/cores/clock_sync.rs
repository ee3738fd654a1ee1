//! Commands arrive in time, and no sooner than they must.

use std::time::Duration;

use gavel_protocol::TickRate;
use gavel_server::core::CoreConfig;
use gavel_sim::World;
use gavel_testkit::{Controller, Harness, Impairment, game, ms, secs};

fn lead(room: &Harness) -> Duration {
    room.peers[0].core.input_lead().unwrap()
}

/// The commands received in `time`, and how many of them were late.
fn commands_and_late(room: &mut Harness, time: Duration) -> (u64, u64) {
    let before = room.stats().clone();
    room.run(time);
    let after = room.stats();
    (after.commands - before.commands, after.late_commands - before.late_commands)
}

#[test]
fn no_input_is_late_at_a_round_trip_near_zero() {
    for hz in [15, 30, 60, 128] {
        for reads_at_tick in [true, false] {
            let mut room = Harness::new(World::new(game("swarm", hz), 1), CoreConfig::default());
            room.reads_at_tick = reads_at_tick;
            room.connect(Controller::Circle, Impairment::default());
            let (commands, late) = commands_and_late(&mut room, secs(8));
            let tick = TickRate::try_from(hz).unwrap().duration(1);
            assert_eq!(late, 0, "{hz} Hz");
            assert!(commands.abs_diff(8 * u64::from(hz)) <= 4, "{commands} commands at {hz} Hz");
            assert!(lead(&room) < tick * 2 + ms(12), "a lead of {:?} at {hz} Hz", lead(&room));
        }
    }
}

#[test]
fn the_lead_follows_the_round_trip_up_and_down() {
    let mut room = Harness::of("swarm");
    room.join(Controller::Circle);
    for one_way in [40, 200, 10, 75].map(ms) {
        room.link(0).impair(Impairment { delay: one_way, ..Impairment::default() });
        room.run(secs(3));
        let (commands, late) = commands_and_late(&mut room, secs(2));
        assert!(commands.abs_diff(120) <= 1 && late == 0, "{late} of {commands} at {one_way:?}");
        assert!((2 * one_way..2 * one_way + ms(50)).contains(&lead(&room)), "{:?}", lead(&room));
    }
}

#[test]
fn few_inputs_are_late_under_jitter_and_loss() {
    let mut room = Harness::of("swarm");
    room.connect(
        Controller::Circle,
        Impairment { delay: ms(75), jitter: ms(20), loss: 0.05, ..Impairment::default() },
    );
    room.run(secs(2));
    let (commands, late) = commands_and_late(&mut room, secs(20));
    assert!(commands.abs_diff(1200) <= 2 && late < 12, "{late} of {commands}");
    assert_eq!(room.stats().expired_commands, 0);
}

#[test]
fn a_clock_that_drifts_is_followed() {
    for speed in [0.99, 1.01] {
        let mut room = Harness::of("swarm");
        room.connect(Controller::Circle, Impairment { delay: ms(20), ..Impairment::default() });
        room.peers[0].clock_speed = speed;
        let (_, late) = commands_and_late(&mut room, secs(20));
        assert_eq!(late, 0);
        assert!(room.session(0).unwrap().buffered_commands <= 3);
    }
}

#[test]
fn a_low_send_rate_leaves_input_at_the_tick_rate() {
    for send_rate in [1, 20, 45] {
        let mut room = Harness::configured("swarm", |config| config.send_rate = Some(send_rate));
        room.join(Controller::Circle);
        room.run(secs(4));
        let snapshots = room.peers[0].core.stats().snapshots;
        assert_eq!(commands_and_late(&mut room, secs(4)).1, 0);
        assert_eq!(room.peers[0].core.stats().snapshots - snapshots, 4 * u64::from(send_rate));
        room.watch(secs(2), |room| assert_eq!(room.input_lag(0), 0, "at {send_rate} Hz"));
    }
}
