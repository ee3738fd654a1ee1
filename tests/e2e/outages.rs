//! Rooms outlast what happens to the game's folder, the data folder and the process.

use std::{fs, os::unix::fs::symlink};

use tempfile::TempDir;

use crate::support::{ANY_PORTS, Server, assert_has, eventually, gavel, journals, write_brief};

const MODE: &str = "kind = 'deathmatch'\ntime_limit = 600";

#[test]
fn a_room_is_restored_whatever_became_of_its_game_and_takes_up_a_later_fix() {
    let folder = TempDir::new().unwrap();
    let (here, manifest) = (folder.path(), folder.path().join("brief/game.toml"));
    write_brief(here, MODE);
    symlink("brief", here.join("link")).unwrap();
    let server = Server::start_in(here, "--game brief");
    let bots = server.staying_bots(1);
    let journalled = server.metric("gavel_journal_bytes_total");
    server.await_metric("gavel_journal_bytes_total", |bytes| bytes > journalled);

    fs::write(&manifest, "name = ").unwrap();
    let mut server = server.restart("QUIT", here, "--game ./brief/");
    server.process.await_line(|it| it.contains("game.toml"));
    server.await_metric("gavel_resumes_total", |count| count >= 1.0);

    fs::remove_dir_all(here.join("brief")).unwrap();
    let server = server.restart("KILL", here, "--game link --watch");
    server.await_metric("gavel_resumes_total", |count| count >= 1.0);
    write_brief(here, MODE);
    let renamed = fs::read_to_string(&manifest).unwrap().replace("'brief'", "'mended'");
    fs::write(&manifest, renamed).unwrap();
    assert!(eventually(|| (server.info()["game"] == "mended").then_some(())).is_some());
    server.process.stop_with("INT").exited(0);
    drop(bots);

    // Neither a mistyped game nor a file that cannot be read costs the room.
    let (data, start) =
        (here.join("gavel-data"), |game| format!("serve {ANY_PORTS} --game {game}"));
    let running = journals(&data, "running");
    assert_has(&gavel(here, &start("breif")).exited(1).stderr, "breif");
    symlink("nowhere", data.join("journals/running/unreadable.gavel")).unwrap();
    for _ in 0..4 {
        assert_has(&gavel(here, &start("brief")).exited(1).stderr, "unreadable.gavel");
    }
    fs::remove_file(data.join("journals/running/unreadable.gavel")).unwrap();
    assert_eq!((journals(&data, "running"), journals(&data, "set-aside")), (running, vec![]));
    let server = Server::start_in(here, &format!("--game {}", here.join("brief").display()));
    assert_eq!(server.metric("gavel_rooms_restored_total"), 1.0);
}

#[test]
fn a_broken_game_fails_the_start_if_no_room_has_to_go_on() {
    let folder = TempDir::new().unwrap();
    write_brief(folder.path(), MODE);
    Server::start_in(folder.path(), "--game brief").process.stop_with("INT").exited(0);
    fs::write(folder.path().join("brief/game.toml"), "name = ").unwrap();
    let ended = gavel(folder.path(), &format!("serve {ANY_PORTS} --game brief"));
    assert_has(&ended.exited(1).stderr, "game.toml");
}

#[test]
fn a_deleted_data_folder_stays_locked_and_is_made_again_and_stray_signals_do_no_harm() {
    let folder = TempDir::new().unwrap();
    let (data, flags) = (folder.path().join("data"), "--game swarm --data-dir data");
    let flags = format!("{flags} --admin-token {}", crate::support::TOKEN);
    let mut server = Server::start_in(folder.path(), &flags);
    let _bots = server.staying_bots(1);
    assert_eq!(server.admin("POST bans", r#"{"player": "cheat"}"#).status, 201);
    for signal in ["HUP", "USR1", "ALRM", "XFSZ"] {
        server.process.signal(signal);
        server.process.await_line(|it| it.contains(&format!("SIG{signal}")));
    }

    // It is paused, so that the second server comes before any repair.
    server.process.signal("STOP");
    eventually(|| fs::remove_dir_all(&data).ok()).unwrap();
    if cfg!(target_os = "linux") {
        gavel(folder.path(), &format!("serve {ANY_PORTS} {flags}"))
            .failed_with(1, &["another server is using the data folder"]);
    }
    server.process.signal("CONT");
    server.await_metric("gavel_data_folder_losses_total", |count| count >= 1.0);
    server.process.await_line(|it| it.contains("a journal was deleted"));
    assert!(eventually(|| data.join("bans.json").exists().then_some(())).is_some());

    let hash = server.hash.clone();
    let server = server.restart("KILL", folder.path(), &flags);
    assert_eq!((server.metric("gavel_rooms_restored_total"), &server.hash), (1.0, &hash));
    assert_eq!(server.admin("GET bans", "").body["bans"][0]["player"], "cheat");
}
