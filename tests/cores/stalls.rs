//! Either side may stop for a while. Play comes back, and nobody honest is punished.

use gavel_ai::Behavior;
use gavel_client_sim::{ClientConfig, ClientCore};
use gavel_protocol::CloseReason;
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};

/// Within `settle` milliseconds play is as it was: every command in time, and few waiting.
#[track_caller]
fn assert_recovers(room: &mut Harness, settle: u64) {
    room.run(ms(settle));
    let late = room.stats().late_commands;
    room.watch(secs(1), |room| {
        assert_eq!(room.input_lag(0), 0);
        assert!(room.session(0).unwrap().buffered_commands <= 4, "{:?}", room.session(0));
    });
    assert_eq!(room.stats().late_commands, late);
    assert_eq!((room.stats().malformed, room.stats().rate_limited), (0, 0));
    room.assert_in_step(0);
}

fn playing() -> Harness {
    let mut room = Harness::of("swarm");
    room.connect(Controller::Circle, Impairment { delay: ms(20), ..Impairment::default() });
    room.run(secs(2));
    room
}

#[test]
fn a_client_recovers_from_its_own_stall() {
    let mut room = playing();
    for stall in [50, 120, 400, 3000, 20_000] {
        room.peers[0].frozen = true;
        room.run(ms(stall));
        room.peers[0].frozen = false;
        assert_recovers(&mut room, 500);
    }
}

#[test]
fn a_client_recovers_whether_or_not_a_stalled_server_makes_up_its_ticks() {
    for catch_up in [0, 5, 600] {
        let mut room = playing();
        room.catch_up = catch_up;
        for stall in [50, 120, 400, 3000, 120_000] {
            room.server_stalled = true;
            room.run(ms(stall));
            room.server_stalled = false;
            assert_recovers(&mut room, 1000);
        }
    }
}

#[test]
fn what_piles_up_in_a_server_stall_is_no_flood_even_if_it_is_read_some_ticks_later() {
    let mut room = playing();
    (room.server_stalled, room.link(0).up.is_held) = (true, true);
    room.run(secs(200));
    room.server_stalled = false;
    room.run(ms(100));
    room.link(0).up.is_held = false;
    assert_recovers(&mut room, 1000);
}

#[test]
fn events_that_nobody_polls_are_dropped_and_the_roster_stays_right() {
    let mut room = Harness::of("swarm");
    room.connect(Controller::idle(), Impairment::default());
    let mut config = ClientConfig::new("slow");
    config.max_events = 4;
    room.peers[0].core = ClientCore::new(config);
    room.run(ms(100));
    room.peers[0].events.clear();
    room.peers[0].frozen = true;
    (0..5).for_each(|_| _ = room.join(Controller::idle()));
    room.peers[0].frozen = false;
    room.run(ms(1));
    assert_eq!(room.peers[0].events.len(), 4);
    assert!(room.peers[0].core.stats().dropped_events > 0);
    assert_eq!(room.peers[0].core.roster().count(), 6);
}

#[test]
fn a_client_recovers_from_a_blackout() {
    let mut room = playing();
    for dark in [100, 700, 15_000] {
        room.link(0).set_blackout(true);
        room.run(ms(dark));
        room.link(0).set_blackout(false);
        assert_recovers(&mut room, 500);
    }
}

#[test]
fn a_tab_hidden_for_a_minute_costs_bounded_memory_and_recovers_or_is_told_why() {
    for (max_backlog, survives) in [(256 << 10, true), (1 << 10, false)] {
        let mut room = Harness::configured("arena", |config| config.max_backlog = max_backlog);
        let hidden = room.join(Controller::idle());
        let others = [1, 2].map(|seed| room.join(Controller::bot(Behavior::Fight, seed)));
        room.link(hidden).window = 1 << 10;
        room.peers[hidden].frozen = true;
        room.watch(secs(60), |room| {
            if let Some(session) = room.session(hidden) {
                assert!(
                    session.backlog_bytes <= max_backlog && session.remembered_snapshots <= 128
                );
            }
        });
        let newcomer = room.join(Controller::idle());
        room.peers[hidden].frozen = false;
        room.link(hidden).window = 16 << 10;
        room.run(secs(1));

        others.into_iter().chain([newcomer]).for_each(|index| room.assert_in_step(index));
        if survives {
            room.assert_in_step(hidden);
            assert!(room.peers[hidden].core.roster().cloned().eq(room.server.world().roster()));
        } else {
            assert_eq!(room.peers[hidden].close().unwrap().reason, CloseReason::TooSlow);
        }
    }
}
