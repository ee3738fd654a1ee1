//! However a player goes, it leaves exactly once.

use gavel_protocol::{Buttons, CloseReason, Event, Input};
use gavel_testkit::{Controller, Harness, Impairment, connection, ms};

#[test]
fn a_busy_player_that_is_closed_and_disconnects_leaves_once() {
    for closed_first in [true, false] {
        let mut room = Harness::of("arena");
        let watcher = room.join(Controller::idle());
        let busy = room.join(Controller::Hold(Input::default().holding(Buttons::FIRE)));
        let player = room.peers[busy].core.player().unwrap();
        room.link(busy).window = 0;
        (0..40).for_each(|_| _ = room.peers[busy].give("Action.Move.Jump"));
        room.run(ms(60));
        let session = room.session(busy).unwrap();
        assert!(session.buffered_intents > 0 && session.backlog_bytes > 0, "{session:?}");

        if closed_first {
            room.link(busy).up.write(&[0xff; 8], ms(0));
            room.run(ms(20));
        }
        (0..2).for_each(|_| room.server.handle_disconnect(connection(busy)));
        room.link(busy).up.write(&[0xff; 8], ms(0));
        room.run(ms(200));

        assert_eq!(room.link(busy).closes.len(), usize::from(closed_first));
        assert_eq!(room.peers[watcher].count(|it| *it == Event::PlayerLeft { player }), 1);
        assert_eq!((room.stats().joins, room.stats().leaves), (2, 1));
        assert_eq!(room.peers[watcher].core.roster().count(), 1);
        room.assert_in_step(watcher);
    }
}

#[test]
fn a_client_that_goes_between_its_hello_and_the_tick_never_joins() {
    let mut room = Harness::of("swarm");
    room.reads_at_tick = false;
    let index = room.connect(Controller::idle(), Impairment::default());
    room.run(ms(5));
    assert!(room.stats().bytes_in > 0);
    room.server.handle_disconnect(connection(index));
    room.run(ms(100));
    assert_eq!((room.stats().joins, room.stats().leaves, room.stats().events), (0, 0, 0));
}

#[test]
fn a_shutdown_tells_players_guests_and_latecomers() {
    let mut room = Harness::of("swarm");
    room.join(Controller::idle());
    room.connect(Controller::idle(), Impairment::default());
    room.shutdown();
    room.connect(Controller::idle(), Impairment::default());
    room.run(ms(50));
    for peer in &room.peers {
        assert_eq!(peer.close().unwrap().to_string(), "the server is shutting down");
    }
    assert_eq!(room.stats().closes(CloseReason::Shutdown), 3);
    assert_eq!(room.server.world().roster().count(), 0);
}
