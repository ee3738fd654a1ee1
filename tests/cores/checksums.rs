//! A client whose view has gone wrong finds out, and is put right.

use std::sync::Arc;

use gavel_protocol::{
    Epoch,
    snapshot::{Outgoing, Receipt, SharedDeltas, SnapshotSender, View},
};
use gavel_testkit::{Controller, Harness, ms, secs};

#[test]
fn a_planted_wrong_view_is_caught_and_replaced() {
    let mut room = Harness::of("swarm");
    (0..2).for_each(|_| _ = room.join(Controller::idle()));

    // The next tick's snapshot is lost, and the client gets a forgery of it with one wrong field.
    room.link(0).set_blackout(true);
    let tick = room.server.world().tick().next();
    room.run_until(ms(50), |room| room.server.world().tick() == tick);
    room.link(0).set_blackout(false);
    let (mut entities, mut owner_state, mut forgery) = (Vec::new(), Vec::new(), Vec::new());
    room.server.world().entities(&mut entities);
    room.server.world().owner_state(room.peers[0].core.player().unwrap(), &mut owner_state);
    entities[1].max_health += 1;
    let outgoing = Outgoing {
        view: &Arc::new(View::new(tick, entities)),
        owner_state: &owner_state,
        receipt: Receipt::default(),
        with_checksum: false,
        max_bytes: 1200,
        weight: &|_| 1,
    };
    SnapshotSender::new(Epoch::default()).encode(
        &outgoing,
        &mut SharedDeltas::default(),
        &mut forgery,
    );
    let now = secs(1000) + room.now();
    room.peers[0].core.handle_datagram(&forgery, now);
    // Nothing true overtakes it before it is acknowledged.
    room.link(0).max_datagram = 0;
    room.run(ms(50));
    room.link(0).max_datagram = 1200;

    room.run_until(ms(600), |room| room.peers[0].core.stats().state_mismatches > 0);
    room.run(secs(2));
    let [victim, other] = [0, 1].map(|index| &room.peers[index].core);
    assert_eq!(victim.entities(), other.entities());
    assert_eq!((victim.stats().state_mismatches, victim.stats().decode_errors), (1, 0));
    assert!(victim.stats().state_checks >= 4);
    room.assert_in_step(1);
}
