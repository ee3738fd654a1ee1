//! The send rate backs off on a congested link, and on no other. Run with `--nocapture` for the
//! figures.

use gavel_ai::Behavior;
use gavel_testkit::{Controller, Harness, Impairment, Throttle, ms, secs};

/// The first client's link has `faults`, and the others' none.
fn crowd(players: usize, faults: Impairment) -> Harness {
    let mut room = Harness::configured("swarm", |config| config.max_players = players);
    for seed in 0..players {
        let faults = if seed == 0 { faults } else { Impairment::default() };
        room.connect(Controller::bot(Behavior::SwarmAim, seed), faults);
    }
    room.run(secs(2));
    room
}

fn one_way(millis: u64) -> Impairment {
    Impairment { delay: ms(millis), ..Impairment::default() }
}

/// The snapshots that the first client applies in the next second.
fn snapshots_in_a_second(room: &mut Harness) -> u64 {
    let before = room.peers[0].core.stats().snapshots;
    room.run(secs(1));
    room.peers[0].core.stats().snapshots - before
}

#[test]
fn a_throttled_link_gets_no_backlog_and_is_fresh_within_a_second_of_being_freed() {
    for (players, delay, throttle) in [
        (10, 10, 1000),
        (10, 75, 1000),
        (10, 75, 3000),
        (30, 10, 4000),
        (30, 75, 1500),
        (30, 75, 4000),
    ] {
        let mut room = crowd(players, one_way(delay));
        let fresh = (delay as u32 * 60).div_ceil(1000);
        room.link(0).down.impairment.throttle = Some(Throttle::new(throttle));
        room.run(secs(4));
        let (mut oldest, before) = (0, room.peers[0].core.stats().payload_bytes);
        room.watch(secs(6), |room| oldest = oldest.max(room.view_age(0)));
        let carried = (room.peers[0].core.stats().payload_bytes - before) / 6;
        println!(
            "{players} players, {delay} ms, {throttle} B/s: {carried} B/s, {oldest} ticks old"
        );
        // The narrowest of these links take up to a quarter of a second to carry one snapshot.
        let limit = if throttle < 2000 { 45 } else { 30 };
        assert!((fresh + 3..limit).contains(&oldest), "{oldest} ticks old");
        assert!(carried > u64::from(throttle) / 2, "the link is still used");
        assert!(room.stats().back_offs > 0 && room.stats().snapshots_backed_off > 0);
        room.assert_truthful(0);
        room.assert_in_step(1);

        room.link(0).down.impairment.throttle = None;
        room.run(secs(1));
        let skipped = room.stats().snapshots_backed_off;
        room.watch(secs(2), |room| assert!(room.view_age(0) <= fresh && room.input_lag(0) == 0));
        assert_eq!(room.stats().snapshots_backed_off, skipped);
        assert!(room.session(0).unwrap().buffered_commands <= 4);
        room.assert_in_step(0);
    }
}

#[test]
fn a_long_throttle_does_not_come_to_pass_for_normal() {
    let mut room = crowd(6, one_way(30));
    room.link(0).down.impairment.throttle = Some(Throttle::new(1500));
    room.run(secs(4));
    room.watch(secs(60), |room| assert!(room.view_age(0) < 30, "at {:?}", room.now()));
}

#[test]
fn loss_jitter_and_duplicates_are_not_congestion() {
    for (jitter, loss, burst) in [(20, 0.05, 1.0), (60, 0.1, 1.0), (20, 0.3, 1.0), (20, 0.05, 4.0)]
    {
        let faults =
            Impairment { jitter: ms(jitter), loss, burst, duplicates: 0.05, ..one_way(75) };
        let mut room = crowd(2, faults);
        room.run(secs(30));
        assert_eq!(room.stats().back_offs, 0, "{faults:?}");
    }
}

#[test]
fn a_route_that_grows_longer_regains_the_full_rate() {
    for (from, to) in [(5, 75), (40, 200), (150, 215)] {
        let mut room = crowd(4, one_way(from));
        room.link(0).impair(one_way(to));
        room.run(secs(7));
        assert_eq!(snapshots_in_a_second(&mut room), 60, "from {from} to {to} ms");
    }
}

#[test]
fn a_blackout_while_backed_off_is_no_deadlock() {
    let mut room = crowd(6, one_way(30));
    room.link(0).down.impairment.throttle = Some(Throttle::new(1000));
    room.run(secs(3));
    room.link(0).down.impairment.throttle = None;
    room.link(0).set_blackout(true);
    room.run(secs(5));
    room.link(0).set_blackout(false);
    room.run(ms(1500));
    assert_eq!(snapshots_in_a_second(&mut room), 60);
}

#[test]
fn a_link_with_jitter_and_loss_regains_the_full_rate_too() {
    let waits = [0, 1, 2, 3].map(|round| {
        let mut room = crowd(10, Impairment { jitter: ms(20), loss: 0.05, ..one_way(75) });
        room.link(0).down.impairment.throttle = Some(Throttle::new(2000));
        room.run(ms(4000 + 300 * round));
        room.link(0).down.impairment.throttle = None;
        let (freed, mut skipped, mut last_skip) = (room.now(), 0, room.now());
        room.watch(secs(8), |room| {
            if std::mem::replace(&mut skipped, room.stats().snapshots_backed_off) < skipped {
                last_skip = room.now();
            }
        });
        last_skip - freed
    });
    println!("the full rate came back after {waits:?}");
    assert!(waits.iter().all(|&wait| wait <= secs(1)));
}
