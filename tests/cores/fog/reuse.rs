//! An id passes to another entity while snapshots are lost. A world reuses an id only after four
//! billion others, so the test takes the server's place.

use std::{sync::Arc, time::Duration};

use gavel_protocol::{
    EntityId, EntityKind, EntityView, Epoch, Input, InputPacket, IntentSeq,
    snapshot::{Outgoing, Receipt, SharedDeltas, SnapshotSender, View},
    to_metres, to_units,
};
use gavel_testkit::secs;
use glam::Vec3;

use super::walled;

const ID: EntityId = EntityId(900);

#[test]
fn an_id_that_is_reused_during_a_loss_burst_does_not_morph() {
    let mut room = walled("", 1);
    let (pawn, first) = (room.pawn(0), room.server.world().tick());
    let mut owner_state = Vec::new();
    room.server.world().owner_state(pawn.player.unwrap(), &mut owner_state);
    let start = secs(1000) + room.now();
    let next_intent = IntentSeq(0);
    let client = &mut room.peers[0].core;

    let old = EntityView::new(ID, EntityKind::Projectile, 0, to_units(Vec3::X * 9.0));
    let new = EntityView::new(ID, EntityKind::Area, 1, to_units(Vec3::Z * 9.0));
    let (mut sender, mut shared) = (SnapshotSender::new(Epoch::default()), SharedDeltas::default());
    let (mut datagram, mut packet, mut drawn) = (Vec::new(), InputPacket::default(), Vec::new());
    for step in 1..120 {
        let now = start + Duration::from_secs(step.into()) / 60;
        let thing = [Some(&old), None, Some(&new)][step as usize / 40];
        let outgoing = Outgoing {
            view: &Arc::new(View::new(
                first.after(step),
                thing.into_iter().chain([&pawn]).cloned().collect(),
            )),
            owner_state: &owner_state,
            receipt: Receipt { command: None, next_intent },
            with_checksum: true,
            max_bytes: 1200,
            weight: &|_| 1,
        };
        sender.encode(&outgoing, &mut shared, &mut datagram).unwrap();
        shared.clear();
        // The client never hears that the old one is gone.
        if !(38..85).contains(&step) {
            client.handle_datagram(&datagram, now);
        }
        let frame = client.frame(Input::default(), now);
        let things = frame.entities.iter().filter(|it| it.state.id == ID);
        drawn.extend(things.map(|it| (it.state.clone(), it.position)));
        if let Some(reply) = client.poll_datagram(now) {
            packet.decode(&reply).unwrap();
            sender.acknowledge(packet.snapshot_ack).unwrap();
        }
    }
    drawn.dedup();
    assert_eq!(drawn, [old, new].map(|it| (it.clone(), to_metres(it.position))));
    assert!(sender.baseline().is_some(), "the snapshots were deltas");
    assert_eq!((client.stats().decode_errors, client.stats().state_mismatches), (0, 0));
}
