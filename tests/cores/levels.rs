//! A client is sent a level only if it lacks it.

use gavel_client_sim::ClientConfig;
use gavel_protocol::TickRate;
use gavel_server::core::NextGame;
use gavel_sim::{Game, PackedLevel, Source};
use gavel_testkit::{Controller, Harness, Impairment, Tapped, game, secs};

/// Joins a fresh room, and gives the stream bytes that it took.
fn join_with(levels: Vec<PackedLevel>) -> (Harness, usize) {
    let (mut room, mut config) = (Harness::of("arena"), ClientConfig::new("keeper"));
    (room.network.tapped, config.levels) = (Some(Tapped::default()), levels);
    room.connect_as(config, Controller::Circle, Impairment::default());
    room.run(secs(1));
    room.assert_in_step(0);
    assert_has_the_rooms_game(&room);
    let sent =
        room.network.tapped.take().unwrap().stream.iter().map(|(_, bytes)| bytes.len()).sum();
    (room, sent)
}

#[track_caller]
fn assert_has_the_rooms_game(room: &Harness) {
    let ours = room.server.world().game().rules();
    assert_eq!(room.peers[0].core.rules().unwrap().fingerprint(), ours.fingerprint());
}

fn downloads(room: &Harness) -> u64 {
    room.peers[0].core.stats().levels_downloaded
}

#[test]
fn a_kept_level_is_not_sent_again_and_a_damaged_one_is() {
    let (first, in_full) = join_with(Vec::new());
    let bytes = first.peers[0].core.level().unwrap().bytes().to_vec();
    let other = game("swarm", 60).rules().level().pack();

    let (second, sent) = join_with(vec![other, PackedLevel::from_bytes(bytes.clone())]);
    assert!(sent + bytes.len() <= in_full, "{sent} bytes, against {in_full}");
    let (third, _) = join_with(vec![PackedLevel::from_bytes(bytes[1..].to_vec())]);
    assert_eq!([&first, &second, &third].map(downloads), [1, 0, 1]);
}

#[test]
fn a_reload_sends_the_level_only_if_it_has_changed() {
    let (mut room, _) = join_with(Vec::new());
    let arena = Source::embedded("arena").unwrap();
    let with_flag = arena.clone().with_file("more.toml", "version = 1\n[flag.extra]");
    let block = "\n[[mesh]]\nvertices = [[0, 9, 0], [1, 9, 0], [0, 9, 1]]\ntriangles = [[0, 1, 2]]";
    let level = arena.file("level.toml").unwrap().to_owned() + block;
    let rebuilt = arena.clone().with_file("level.toml", level);
    for (source, expected) in [(&with_flag, 1), (&rebuilt, 2), (&rebuilt, 2), (&arena, 3)] {
        let next = Game::load(source, TickRate::DEFAULT).into_game().unwrap();
        let before = room.peers[0].core.stats().reloads;
        room.server.reload(NextGame::new(source, next).unwrap());
        room.run_until(secs(2), |it| it.peers[0].core.stats().reloads > before);
        assert_has_the_rooms_game(&room);
        assert_eq!(downloads(&room), expected);
    }
}
