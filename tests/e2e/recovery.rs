//! Matches outlast the process.

use std::{fs, os::unix::fs::PermissionsExt, path::Path, process::Command};

use gavel_journal::{Reader, Record};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{
    ANY_PORTS, Server, TOKEN, assert_has, block_on, enter, eventually, gavel, journals, over_both,
    send, write_brief,
};

const FLAGS: &str = "--admin-token open-sesame --data-dir data";

/// Each player's id, name and deaths.
fn standings(server: &Server, room: &str) -> Vec<(Value, Value, u64)> {
    let players = server.admin(&format!("GET rooms/{room}/players"), "").body;
    let line = |it: &Value| {
        (it["id"].clone(), it["name"].clone(), it["score"]["deaths"].as_u64().unwrap())
    };
    players["players"].as_array().unwrap().iter().map(line).collect()
}

fn tick(server: &Server) -> u64 {
    server.admin("GET rooms/main", "").body["tick"].as_u64().unwrap()
}

fn verify(folder: &Path, file: &Path) -> Value {
    gavel(folder, &format!("replay verify --json {}", file.display())).exited(0).json()
}

/// The ticks of each record that has reached the running journal.
fn journalled(folder: &Path) -> Vec<Vec<u64>> {
    let bytes = fs::read(&journals(&folder.join("data"), "running")[0]).unwrap();
    let ticks = |record| match record {
        Record::Ticks(all) => Some(all.iter().map(|it| it.tick.0.into()).collect()),
        _ => None,
    };
    Reader::new(&bytes[..]).unwrap().map_while(Result::ok).filter_map(ticks).collect()
}

#[test]
fn eight_fighting_bots_carry_on_after_kill_9_and_the_journal_verifies() {
    let folder = TempDir::new().unwrap();
    let flags = format!("{FLAGS} --game endless --idle-timeout 60");
    // The end of a warm-up or a match would clear the scores that are compared.
    let game = "version = 1\nname = 'endless'\nextends = 'arena'\nmode = { kind = 'deathmatch' }";
    fs::create_dir(folder.path().join("endless")).unwrap();
    fs::write(folder.path().join("endless/game.toml"), game).unwrap();
    let server = Server::start_in(folder.path(), &flags);
    let bots = server.staying_bots(8);
    let has_died = |it: &Vec<(Value, Value, u64)>| it.iter().any(|it| it.2 > 0);
    let before = eventually(|| Some(standings(&server, "main")).filter(has_died)).unwrap();
    let (hash, counted_at) = (server.hash.clone(), tick(&server));
    let is_counted = |it: &Vec<Vec<u64>>| it.iter().flatten().any(|&tick| tick > counted_at);
    let records = eventually(|| Some(journalled(folder.path())).filter(is_counted)).unwrap();
    assert!(records.iter().all(|it| it.len() <= 15), "a crash costs a quarter of a second at most");
    let killed_at = records.into_iter().flatten().max().unwrap();

    let mut server = server.restart("KILL", folder.path(), &flags);
    let line = server.process.await_line(|it| it.contains("restored a room"));
    let restored: Value = serde_json::from_str(&line).unwrap();
    assert!(restored["tick"].as_u64().unwrap() >= killed_at, "{restored} after {killed_at}");
    server.await_metric("gavel_resumes_total", |count| count >= 8.0);
    let after = standings(&server, "main");
    assert_eq!((after.len(), &server.hash), (8, &hash));
    for (old, new) in before.iter().zip(&after) {
        assert!((&old.0, &old.1) == (&new.0, &new.1) && old.2 <= new.2, "{old:?} is {new:?}");
    }
    server.await_metric("gavel_commands_total", |count| count > 1000.0);
    assert_eq!(server.metric("gavel_joins_total"), 0.0);
    let bots = bots.stop_with("INT");
    assert_eq!(bots.played(8)["resumed"], 8);
    assert_has(&bots.stderr, "reset by peer");
    server.process.stop_with("INT").exited(0);

    let data = folder.path().join("data");
    let files = [journals(&data, "finished"), journals(&data, "running")].concat();
    let ticks = files.iter().map(|it| verify(folder.path(), it)["ticks"].as_u64().unwrap());
    assert!(ticks.max() > Some(killed_at / 2));
    let secrets = ["reset-key-v1", "self-signed-v1.pem"].map(|it| data.join(it));
    for file in files.iter().chain(&secrets) {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0, "{file:?}");
    }
}

#[test]
fn a_scripted_match_carries_on_after_kill_9_and_its_journal_verifies() {
    over_both(|transport| {
        let folder = TempDir::new().unwrap();
        let flags = format!("{FLAGS} --game heroes --mode ctf --tick-rate 30 --idle-timeout 60");
        let server = Server::start_in(folder.path(), &flags).over(transport);
        let bots = server.staying_bots(4);
        let flags_of = |server: &Server| {
            let all = server.admin("GET rooms/main/entities", "").body;
            let plain =
                all["entities"].as_array().unwrap().iter().filter(|it| it["kind"] == "plain");
            Vec::from_iter(plain.map(|it| it["id"].clone()))
        };
        let before = eventually(|| Some(flags_of(&server)).filter(|it| it.len() == 2)).unwrap();
        let seen_at = tick(&server);
        eventually(|| journalled(folder.path()).into_iter().flatten().find(|&it| it > seen_at))
            .unwrap();

        let server = server.restart("KILL", folder.path(), &flags);
        server.await_metric("gavel_resumes_total", |count| count >= 4.0);
        server.await_metric("gavel_commands_total", |count| count > 200.0);
        assert_eq!((flags_of(&server), server.metric("gavel_script_errors_total")), (before, 0.0));
        assert_eq!(bots.stop_with("INT").played(4)["resumed"], 4);
        server.process.stop_with("INT").exited(0);

        let data = folder.path().join("data");
        let files = [journals(&data, "finished"), journals(&data, "running")].concat();
        let ticks = files.iter().map(|it| verify(folder.path(), it)["ticks"].as_u64().unwrap());
        assert!(ticks.max() > Some(0));
    });
}

#[test]
fn sigterm_refuses_newcomers_and_hands_every_room_to_the_next_start() {
    over_both(|transport| {
        let (folder, flags) = (TempDir::new().unwrap(), format!("{FLAGS} --game swarm"));
        let server = Server::start_in(folder.path(), &format!("{flags} --drain-timeout 3600"))
            .over(transport);
        assert_eq!(server.admin("POST rooms", r#"{"name": "attic"}"#).status, 201);
        let bots = server.staying_bots_with(2, "--room attic");
        let before = standings(&server, "attic");

        server.process.signal("TERM");
        server.await_status("/readyz", 503);
        assert_eq!(server.admin("POST rooms", "{}").status, 503);
        let late = block_on(async {
            enter(&server.own_dialer(), |it| it.room = Some("attic".into())).await.err()
        });
        assert_has(&late.unwrap().to_string(), "shutting down");
        assert_eq!((server.get("/healthz").0, server.metric("gavel_players")), (200, 2.0));

        // A second signal ends the wait.
        let server = server.restart("TERM", folder.path(), &flags);
        server.await_metric("gavel_resumes_total", |count| count >= 2.0);
        assert_eq!(standings(&server, "attic"), before);
        assert_eq!(bots.stop_with("INT").played(2)["resumed"], 2);
    });
}

#[test]
fn sigterm_lets_a_match_finish_and_begins_no_other() {
    let folder = TempDir::new().unwrap();
    let write = |limit| {
        write_brief(folder.path(), &format!("kind = 'deathmatch'\nresults = 0.5\n{limit}"));
    };
    write("");
    let flags = format!("{FLAGS} --game brief --drain-timeout 3600 --restore false");
    let server = Server::start_in(folder.path(), &flags);
    let bots = server.staying_bots(2);
    server.process.signal("TERM");
    server.await_status("/readyz", 503);
    let draining_at = tick(&server);
    eventually(|| (tick(&server) > draining_at + 30).then_some(())).unwrap();
    assert_eq!(server.admin("GET rooms/main", "").body["stage"], "play");
    // Only now can the match end.
    write("time_limit = 0.5");
    let _reload =
        send(server.http, "POST /admin/rooms/main/reload", &format!("Bearer {TOKEN}"), "");
    server.process.wait().exited(0);
    bots.wait().lost("dropped", 2, "the server is shutting down");
    let results = fs::read_to_string(folder.path().join("data/results.jsonl")).unwrap();
    assert_eq!(results.lines().count(), 1);
}

#[test]
fn two_servers_cannot_share_a_data_folder() {
    let folder = TempDir::new().unwrap();
    let server = Server::start_in(folder.path(), "--game swarm");
    gavel(folder.path(), &format!("serve {ANY_PORTS} --game swarm"))
        .failed_with(1, &["another server is using the data folder"]);
    server.await_status("/readyz", 200);
}

#[test]
fn a_journal_that_cannot_be_restored_is_kept_and_the_server_starts_afresh() {
    let stored = include_bytes!("../stored/v2/match.gavel");
    let stored = crate::replays::of_simulation(stored, gavel_sim::SIM_VERSION);
    let mut damaged = stored.clone();
    damaged[stored.len() / 2] ^= 1;
    let other = crate::replays::of_another_simulation(&stored);
    for (bytes, attempts, place, words) in [
        (damaged, "0", "set-aside", "is damaged"),
        (stored, "3", "set-aside", "3 starts have ended"),
        (other, "0", "finished", "recorded by simulation version 0"),
    ] {
        let folder = TempDir::new().unwrap();
        let data = folder.path().join("data");
        fs::create_dir_all(data.join("journals/running")).unwrap();
        fs::write(data.join("journals/running/old.gavel"), &bytes).unwrap();
        fs::write(data.join("journals/running/old.attempts"), attempts).unwrap();
        let mut server = Server::start_in(folder.path(), &format!("{FLAGS} --game swarm"));
        server.process.await_line(|it| it.contains(words));
        assert_eq!(fs::read(&journals(&data, place)[0]).unwrap(), bytes);
        server.bots("--count 1 --duration 0.2").wait().played(1);
    }
}

#[test]
fn a_full_disk_raises_the_alarm_and_the_match_goes_on() {
    let folder = TempDir::new().unwrap();
    let serve = Server::command(folder.path(), &format!("{FLAGS} --game swarm"));
    // No file can then pass 20 KiB, and a write that would is an error.
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 40; exec \"$@\"", "sh"]);
    limited.arg(serve.get_program()).args(serve.get_args()).current_dir(folder.path());
    let mut server = Server::from_command(limited.stderr(std::process::Stdio::piped()));
    let bots = server.staying_bots_with(4, "--behavior swarm-aim");
    server.process.await_line(|it| it.contains("the journal is failing"));
    server.await_metric("gavel_journal_records_lost_total", |lost| lost > 4.0);
    server.await_metric("gavel_journal_alarms", |alarms| alarms == 1.0);
    server.await_status("/readyz", 200);
    bots.stop_with("INT").played(4);
    drop(server);
    let files = journals(&folder.path().join("data"), "running");
    assert_eq!(verify(folder.path(), &files[0])["ok"], true);
}
