//! Getting in, and being told why not.

use gavel_ai::Behavior;
use gavel_client_sim::{ClientConfig, ClientCore, ClientStatus};
use gavel_protocol::{
    CloseReason, PROTOCOL_VERSION,
    stream::{game_frame, level_frame},
};
use gavel_server::core::{CoreConfig, ServerCore};
use gavel_sim::World;
use gavel_testkit::{Controller, Harness, Impairment, connection, game, ms, secs};

use crate::{
    range::give_cast,
    skirmish::{choose, skirmish},
};

/// A client that never says hello by itself.
fn silent(room: &mut Harness) -> usize {
    let index = room.connect(Controller::idle(), Impairment::default());
    room.peers[index].core.poll_stream();
    index
}

#[test]
fn a_late_joiner_has_the_servers_view_roster_and_status() {
    let mut room = Harness::of("arena");
    for seed in 0..6 {
        room.connect(Controller::bot(Behavior::Fight, seed), Impairment::default());
    }
    room.run_until(secs(60), |room| room.server.world().roster().any(|it| it.score.kills > 0));
    let late = [(); 3].map(|()| room.connect(Controller::idle(), Impairment::default()));
    room.run(secs(1));
    for index in late {
        room.assert_in_step(index);
        let (client, world) = (&room.peers[index].core, room.server.world());
        assert!(client.roster().cloned().eq(world.roster()));
        assert_eq!(client.match_status(), Some(world.status()));
    }
}

#[test]
fn a_late_joiner_sees_an_effect_that_began_before_it_came_and_sees_it_end() {
    let mut room = skirmish(
        r#"
        [effect.glow]
        duration = 2
        [ability.shine]
        step = [{ target = "self", outcomes = [{ apply = "glow" }] }]
        [class.monk]
        abilities = ["shine"]
        attributes = { health = 9, max_health = 9, mana = 0, max_mana = 0, stamina = 9, max_stamina = 9 }
        "#,
    );
    let monk = choose(&mut room, Some("monk"), false);
    give_cast(&mut room, monk, "shine");
    room.run(ms(500));
    let late = choose(&mut room, None, false);
    let glows = |room: &Harness| {
        let (client, pawn) = (&room.peers[late].core, room.pawn(monk).id);
        let glow = client.rules().unwrap().effects().id("glow").unwrap();
        client.view().unwrap().get(pawn).unwrap().effects.contains(glow)
    };
    assert!(glows(&room));
    room.assert_in_step(late);
    room.run(secs(2));
    assert!(!glows(&room));
}

#[test]
fn the_game_arrives_through_a_narrow_window() {
    let mut room = Harness::of("arena");
    let index = room.connect(Controller::idle(), Impairment::default());
    room.link(index).window = 200;
    room.run(ms(100));
    assert_eq!(room.peers[index].core.status(), &ClientStatus::Joining);
    assert_eq!(room.stats().snapshots, 0, "snapshots would hold up the download");
    room.run_until(secs(10), |room| room.peers[index].is_alive());
    room.assert_in_step(index);
    assert_eq!(
        room.peers[index].core.rules().unwrap().name(),
        room.server.world().game().rules().name()
    );
}

#[test]
fn another_version_is_told_both_numbers() {
    let mut room = Harness::of("swarm");
    let index = silent(&mut room);
    room.link(index).up.write(&[&77_u32.to_le_bytes()[..], &[0xff; 900]].concat(), ms(0));
    room.run(ms(50));
    assert_eq!(
        room.peers[index].close().unwrap().to_string(),
        format!(
            "the protocol versions differ: \
             the client speaks version 77 and the server version {PROTOCOL_VERSION}"
        )
    );
}

#[test]
fn a_client_refuses_the_rules_of_a_server_with_other_verbs() {
    let game = game("swarm", 60);
    let level = game.rules().level().pack();
    let sent = miniz_oxide::inflate::decompress_to_vec_zlib(&game.rules().to_bytes()).unwrap();
    let close_after = |edit: &dyn Fn(&mut [u8])| {
        let mut rules = sent.clone();
        edit(&mut rules);
        let rules = miniz_oxide::deflate::compress_to_vec_zlib(&rules, 1);
        let frames = [level_frame(level.bytes()), game_frame(level.hash(), &rules)];
        let mut client = ClientCore::new(ClientConfig::new("ann"));
        client.handle_stream(&frames.map(Result::unwrap).concat(), ms(0));
        if let ClientStatus::Closed(close) = client.status() { Some(close.clone()) } else { None }
    };
    assert_eq!(close_after(&|_| {}), None);

    // The number of verbs comes first, and their names are the first of the actions'.
    let walk = sent.windows(9).position(|it| it == b"Move.Walk").unwrap();
    for (at, byte) in [(0, sent[0] + 1), (0, sent[0] - 1), (walk, b'L')] {
        let close = close_after(&|rules| rules[at] = byte).unwrap();
        assert_eq!(close.reason, CloseReason::VersionMismatch);
        assert!(close.detail.contains("different built-in actions"), "{close}");
    }
}

#[test]
fn a_full_room_says_so_until_a_place_is_free() {
    let mut room = Harness::configured("swarm", |config| config.max_players = 2);
    let [first, _, third] =
        [(); 3].map(|()| room.connect(Controller::idle(), Impairment::default()));
    room.run(ms(100));
    let close = room.peers[third].close().unwrap();
    assert_eq!(close.to_string(), "the room is full: all 2 places are taken");
    room.server.handle_disconnect(connection(first));
    room.join(Controller::idle());
    assert_eq!((room.server.players(), room.stats().closes(CloseReason::RoomFull)), (2, 1));
}

#[test]
fn a_join_that_never_ends_is_closed() {
    let mut room = Harness::configured("swarm", |config| config.load_timeout = secs(7));
    let [mute, halting] = [(); 2].map(|()| silent(&mut room));
    room.link(halting).up.write(&PROTOCOL_VERSION.to_le_bytes(), ms(0));
    let deaf = room.connect(Controller::idle(), Impairment::default());
    room.link(deaf).window = 0;
    let reasons = |room: &Harness| {
        [mute, halting, deaf].map(|index| room.peers[index].close().map(|close| close.reason))
    };
    let timeout = Some(CloseReason::HelloTimeout);
    room.run(ms(4900));
    assert_eq!(reasons(&room), [None; 3]);
    room.run(ms(200));
    assert_eq!(reasons(&room), [timeout, timeout, None]);
    room.run(secs(2));
    assert_eq!(reasons(&room), [timeout; 3]);
    assert_eq!(room.server.world().roster().count(), 0);
}

#[test]
fn silent_connections_keep_nobody_out() {
    let mut room = Harness::configured("swarm", |config| config.max_greeting = 8);
    (0..20).for_each(|_| _ = silent(&mut room));
    let honest = room.join(Controller::idle());
    room.assert_in_step(honest);
    assert_eq!(room.stats().closes(CloseReason::HelloTimeout), 13);
}

#[test]
fn a_send_rate_above_the_tick_rate_is_refused() {
    for send_rate in [0, 61] {
        let mut config = CoreConfig::default();
        config.send_rate = Some(send_rate);
        let error = ServerCore::new(World::new(game("swarm", 60), 1), config).err().unwrap();
        assert!(error.to_string().contains("tick rate of 60 Hz"), "{error}");
    }
}
