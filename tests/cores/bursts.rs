//! An honest client's inputs arrive all at once.

use gavel_testkit::{Controller, Harness, ms, secs};

fn circling() -> Harness {
    let mut room = Harness::of("swarm");
    room.join(Controller::Circle);
    room.run(secs(1));
    room
}

fn hold_uplink(room: &mut Harness, millis: u64) {
    room.link(0).up.is_held = true;
    room.run(ms(millis));
    room.link(0).up.is_held = false;
}

#[test]
fn the_character_catches_up_by_degrees_and_ends_where_it_would_have() {
    let (mut smooth, mut bursty) = (circling(), circling());
    hold_uplink(&mut bursty, 200);
    let mut lag = bursty.input_lag(0);
    assert!(lag >= 9);
    bursty.watch(ms(300), |room| {
        assert!(room.input_lag(0) + 3 >= lag, "at most four commands a tick");
        lag = room.input_lag(0);
    });
    smooth.run(ms(500));
    assert_eq!((lag, bursty.stats().expired_commands), (0, 0));
    assert_eq!(bursty.pawn(0).position, smooth.pawn(0).position);
}

#[test]
fn a_burst_of_many_seconds_loses_the_old_commands_but_not_the_connection() {
    let mut room = circling();
    hold_uplink(&mut room, 15_000);
    room.run(ms(500));
    assert!(room.stats().expired_commands > 0);
    assert_eq!((room.input_lag(0), room.stats().malformed), (0, 0));
    room.assert_in_step(0);
}
