//! Coming and going while abilities, projectiles and areas are under way.

use gavel_protocol::{CloseReason, EndReason, EntityKind, Event, MatchStage};
use gavel_testkit::{Harness, connection, ms, secs};

use crate::skirmish::{cast_barrage, choose, seen, skirmish};

#[test]
fn a_caster_that_is_kicked_or_disconnects_with_a_full_queue_leaves_once() {
    for kicked in [true, false] {
        let mut room = skirmish("");
        let (watcher, mage) =
            (choose(&mut room, None, false), choose(&mut room, Some("mage"), false));
        let player = room.peers[mage].core.player().unwrap();
        cast_barrage(&mut room, mage);
        room.link(mage).window = 0;
        while room.peers[mage].core.give_intent(gavel_sim::defs::Verb::Jump.intent()).is_ok() {}
        room.run(ms(60));
        let session = room.session(mage).unwrap();
        assert!(session.buffered_intents > 0 && session.backlog_bytes > 0, "{session:?}");
        assert!(seen(&room, watcher, EntityKind::Projectile) >= 2);

        if kicked {
            room.server.close(connection(mage), CloseReason::Flooding.into());
        }
        (0..2).for_each(|_| room.server.handle_disconnect(connection(mage)));
        room.run(ms(200));
        let in_flight = seen(&room, watcher, EntityKind::Projectile);
        room.run(secs(1));

        let heard = &room.peers[watcher];
        let is_cut_off =
            |it: &Event| matches!(it, Event::AbilityEnded { reason: EndReason::Disconnected, .. });
        assert_eq!(heard.count(is_cut_off), 1);
        assert_eq!(heard.count(|it| *it == Event::PlayerLeft { player }), 1);
        assert_eq!((heard.core.roster().count(), room.stats().leaves), (1, 1));
        assert_eq!(room.link(mage).closes.len(), usize::from(kicked));
        assert!(in_flight >= 2, "its projectiles outlive it");
        assert_eq!(seen(&room, watcher, EntityKind::Projectile), in_flight, "and it casts no more");
        assert_eq!(room.stats().limits_reached, 1, "its two weapons met a cap of one drop");
        room.assert_in_step(watcher);
    }
}

#[track_caller]
fn assert_all_agree(room: &Harness, stage: MatchStage, number: u32) {
    let world = room.server.world();
    assert_eq!((world.status().stage, world.status().number), (stage, number));
    for (index, peer) in room.peers.iter().enumerate() {
        room.assert_in_step(index);
        assert!(peer.core.roster().cloned().eq(world.roster()));
        assert_eq!(peer.core.match_status(), Some(world.status()));
    }
}

#[test]
fn late_joiners_agree_with_the_server_across_a_restart() {
    let mut room = skirmish("");
    let things = |room: &Harness, index| {
        [EntityKind::Projectile, EntityKind::Area].map(|kind| seen(room, index, kind) > 0)
    };
    let mage = choose(&mut room, Some("mage"), false);
    cast_barrage(&mut room, mage);
    let in_play = choose(&mut room, None, false);
    assert_all_agree(&room, MatchStage::Play, 1);
    assert_eq!(things(&room, in_play), [true, true]);

    room.run_until(secs(10), |room| room.server.world().status().stage == MatchStage::Results);
    let in_results = choose(&mut room, None, false);
    assert_all_agree(&room, MatchStage::Results, 1);
    assert!(!room.peers[in_results].is_alive());

    room.run(secs(1));
    assert_all_agree(&room, MatchStage::Play, 2);
    assert_eq!(things(&room, in_play), [false, false]);
    assert!(room.peers[in_results].is_alive());

    cast_barrage(&mut room, mage);
    let in_the_next = choose(&mut room, None, true);
    assert_all_agree(&room, MatchStage::Play, 2);
    assert_eq!(things(&room, in_the_next), [true, true]);
}
