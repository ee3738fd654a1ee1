//! The link is throttled below the send rate, then freed.

use gavel_ai::Behavior;

use crate::harness::{Faults, Match, Pilot, ms, secs};

#[test]
fn no_backlog_of_stale_snapshots_builds_up() {
    let mut room = Match::of("swarm");
    for seed in 0..10 {
        room.connect(
            Pilot::bot(Behavior::SwarmAim, seed),
            Faults { delay: ms(10), ..Faults::default() },
        );
    }
    room.run(secs(1));
    room.link(0).throttle = Some(1000);
    room.run(secs(5));
    assert!(room.view_age(0) > 10, "the throttle bites");

    room.link(0).throttle = None;
    room.run(ms(400));
    room.watch(secs(1), |room| assert!(room.view_age(0) <= 1 && room.input_lag(0) == 0));
    assert!(room.session(0).unwrap().buffered_commands <= 4);
    room.assert_in_step(0);
}
