//! `--map` with a Quake map.

use std::fs;

use tempfile::TempDir;

use crate::support::{ANY_PORTS, Server, assert_has, gavel};

const YARD: &str = include_str!("yard.map");

fn folder(text: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("yard.map"), text).unwrap();
    folder
}

#[test]
fn check_shows_a_warning_at_its_line_and_serve_refuses_a_cut_file() {
    gavel(folder(YARD).path(), "check --map yard.map --strict").exited(0);
    let odd = folder(&YARD.replace("item_health", "item_helth"));
    assert_has(&gavel(odd.path(), "check --map yard.map").exited(0).stdout, "yard.map:36");
    gavel(odd.path(), "check --map yard.map --strict").exited(1);

    let cut = folder(&YARD[..300]);
    let ended = gavel(cut.path(), &format!("serve {ANY_PORTS} --map yard.map"));
    assert_has(&ended.exited(1).stderr, "yard.map:4:1: error: entity 0: the file is truncated");
}

#[test]
fn bots_play_a_map_and_saving_it_reloads_it() {
    let folder = folder(YARD);
    let server = Server::start_in(folder.path(), "--map yard.map --watch");
    let report = server.bots("--count 2 --duration 1").wait().played(2);
    assert_eq!(report["state_mismatches"], 0);

    let save = |text: &str| fs::write(folder.path().join("yard.map"), text).unwrap();
    save(&YARD[..300]);
    server.await_metric("gavel_reloads_failed_total", |count| count == 1.0);
    save(&YARD.replace("item_health", "item_shells"));
    server.await_metric("gavel_reloads_total", |count| count == 1.0);
}

#[test]
fn another_format_and_a_game_that_needs_its_own_level_are_refused_in_plain_words() {
    let folder = folder(YARD);
    fs::write(folder.path().join("yard.bsp"), [29, 0, 0, 0]).unwrap();
    let says = |line: &str| gavel(folder.path(), line).exited(1).stdout.clone();
    assert_has(&says("check --map yard.bsp"), "export the level as a .map, .gltf or .glb");
    assert_has(&says("check coop --map yard.map"), "written for its own level");

    fs::create_dir(folder.path().join("broken")).unwrap();
    let game = "version = 1\nname = 'broken'\nextends = 'arena'";
    fs::write(folder.path().join("broken/game.toml"), game).unwrap();
    let report = says("check broken --map yard.map");
    assert!(report.contains("has no \"mode\"") && !report.contains("its own level"), "{report}");
}
