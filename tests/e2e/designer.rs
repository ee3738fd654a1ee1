//! `init` and `test`, and the server's debug log of a character.

use std::{fs, path::Path};

use gavel_sim::Source;
use serde_json::{Value, json};

use crate::support::{Ended, Process, Server, assert_has, command, gavel};

fn run(folder: &Path, args: &[&str]) -> Ended {
    Process::start(command(folder, "").args(args)).wait()
}

/// A copy of the default game whose only scenarios are one that passes and one with `expect`.
fn game_expecting(folder: &Path, expect: &str) {
    gavel(folder, "init game").exited(0);
    let scenarios = folder.join("game/scenarios");
    fs::remove_dir_all(&scenarios).unwrap();
    fs::create_dir(&scenarios).unwrap();
    let scenario = |name, expect| {
        format!(
            "[[scenario]]\nname = '{name}'\ncast.ann.class = 'gunslinger'\n\
             steps = [{{ who = 'ann', do = 'jump', expect = {{ {expect} }} }}]\n"
        )
    };
    let text = scenario("Sound", "alive = true") + &scenario("Doubtful", expect);
    fs::write(scenarios.join("mine.toml"), format!("version = 1\n{text}")).unwrap();
}

#[test]
fn a_new_copy_passes_a_strict_check_and_its_scenarios() {
    let (folder, game) = (tempfile::tempdir().unwrap(), "new games/my game");
    let written = run(folder.path(), &["init", game]);
    assert_has(&written.exited(0).stdout, "gavel test 'new games/my game'");
    for (path, text) in Source::embedded(Source::DEFAULT_GAME).unwrap().files() {
        let copy = fs::read_to_string(folder.path().join(game).join(path)).unwrap();
        let (directive, rest) = copy.split_once('\n').unwrap();
        assert!(directive.starts_with("#:schema ") && rest == text, "{path}");
    }
    run(folder.path(), &["check", game, "--strict"]).exited(0);
    let report = run(folder.path(), &["test", game, "--json"]).exited(0).json();
    assert!(report["passed"].as_u64() > Some(0) && report["failed"] == 0, "{report}");
}

#[test]
fn init_writes_nothing_if_anything_is_in_its_way() {
    for taken in ["level.toml", "scenarios"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(taken), "mine").unwrap();
        gavel(folder.path(), "init .").failed_with(1, &[taken, "nothing was written"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(folder.path().join(taken)).unwrap(), "mine");
    }
}

#[test]
fn a_failing_scenario_is_shown_and_can_be_filtered_out() {
    let folder = tempfile::tempdir().unwrap();
    game_expecting(folder.path(), "alive = false");
    let ended = gavel(folder.path(), "test game");
    for part in
        ["FAILED  Doubtful", "game/scenarios/mine.toml:9", "jumped who=ann", "1 passed, 1 failed"]
    {
        assert_has(&ended.exited(1).stdout, part);
    }
    let report = gavel(folder.path(), "test game --json").exited(1).json();
    let failure = &report["scenarios"][1]["failure"];
    assert_eq!((&report["ok"], &failure["line"]), (&json!(false), &json!(9)));
    assert_eq!(failure["inspections"][0]["class"], "gunslinger");

    let report = gavel(folder.path(), "test game --filter sound --json").exited(0).json();
    assert_eq!((&report["passed"], &report["skipped"]), (&json!(1), &json!(1)));
    assert_eq!(gavel(folder.path(), "test game --filter mine --json").json()["skipped"], 0);
    gavel(folder.path(), "test game --filter nonesuch")
        .failed_with(1, &["no scenario", "nonesuch"]);
}

#[test]
fn check_and_test_both_report_a_fault_in_a_scenario() {
    let folder = tempfile::tempdir().unwrap();
    game_expecting(folder.path(), "helth = 1");
    for command in ["check game", "test game"] {
        let ended = gavel(folder.path(), command);
        assert_has(&ended.exited(1).stdout, "game/scenarios/mine.toml:9:");
        assert_has(&ended.stdout, r#"did you mean "health"?"#);
    }
}

#[test]
fn test_says_when_a_game_has_no_scenarios() {
    let folder = tempfile::tempdir().unwrap();
    assert_has(&gavel(folder.path(), "test swarm").exited(0).stdout, "no scenarios");
}

#[test]
fn at_debug_level_the_server_logs_a_player_who_dies_or_leaves() {
    let folder = tempfile::tempdir().unwrap();
    let swarm = Source::embedded("swarm").unwrap();
    let doom = "version = 1
        name = 'doom'
        mode = { kind = 'deathmatch', protection = 'doom', respawn_delay = 1 }
        effect.doom = { duration = 1, period = 0.1, outcomes = [{ damage = 1000 }] }
        [class.mortal.attributes]
        health = 1\nmax_health = 1\nmana = 0\nmax_mana = 0\nstamina = 0\nmax_stamina = 0";
    fs::write(folder.path().join("game.toml"), doom).unwrap();
    fs::write(folder.path().join("level.toml"), swarm.file("level.toml").unwrap()).unwrap();
    let mut server = Server::start_in(folder.path(), "--game . --log-level debug");
    let (quic, hash) = (server.quic, &server.hash);
    let flags = format!("bots --connect {quic} --cert-hash {hash} --count 1 --duration 60");
    let bots = Process::start(&mut command(folder.path(), &flags));

    let mut inspection = |message: &str| {
        let line = server.process.await_line(|line| line.contains(message));
        serde_json::from_str::<Value>(&line).unwrap()["inspection"].as_str().unwrap().to_owned()
    };
    assert_has(&inspection("player died"), "cause=doom");
    bots.stop_with("INT");
    assert_has(&inspection("player left"), "mortal, player 1");
}
