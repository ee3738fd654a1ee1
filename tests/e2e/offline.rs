//! `check`, `explain`, and what every command promises to a script.

use std::{fs, io, path::Path};

use gavel_sim::Source;
use serde_json::{Value, json};

use crate::support::{ANY_PORTS, Process, assert_has, command, gavel};

/// Writes the arena to `folder/game`, with `extra` at the end of one file. Returns its line.
fn arena_with(folder: &Path, file: &str, extra: &str) -> usize {
    let arena = Source::embedded("arena").unwrap();
    let text = format!("{}\n{extra}", arena.file(file).unwrap());
    for (path, text) in arena.with_file(file, &text).files() {
        let path = folder.join("game").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    text.lines().count()
}

#[test]
fn the_embedded_games_pass_a_strict_check() {
    let folder = tempfile::tempdir().unwrap();
    for game in Source::embedded_names().chain([""]) {
        let verdict =
            gavel(folder.path(), &format!("check {game} --strict --json")).exited(0).json();
        assert_eq!(verdict, json!({ "ok": true, "errors": 0, "warnings": 0, "diagnostics": [] }));
    }
}

#[test]
fn texts_lists_each_key_with_its_words() {
    let folder = tempfile::tempdir().unwrap();
    arena_with(folder.path(), "game.toml", "[item.key]\nname = \"Iron key\"");
    let texts = gavel(folder.path(), "texts game --json").exited(0).json();
    assert_eq!(texts["item.key.name"], "Iron key");
    assert_has(&gavel(folder.path(), "texts game").exited(0).stdout, "item.key.name = Iron key\n");
}

#[test]
fn check_places_a_fault_in_a_game_or_a_map() {
    let folder = tempfile::tempdir().unwrap();
    let line = arena_with(folder.path(), "level.toml", "no_such_key = 1");
    fs::copy(folder.path().join("game/level.toml"), folder.path().join("map.toml")).unwrap();
    for (args, file) in [("game", "game/level.toml"), ("arena --map map.toml", "map.toml")] {
        let verdict = gavel(folder.path(), &format!("check {args} --json")).exited(1).json();
        assert_eq!(verdict["ok"], false);
        let fault = &verdict["diagnostics"][0];
        assert_eq!((&fault["file"], &fault["line"]), (&json!(file), &json!(line)), "{verdict}");
        let text = gavel(folder.path(), &format!("check {args}"));
        assert_has(&text.exited(1).stdout, &format!("{file}:{line}:"));
    }
    let served = gavel(folder.path(), &format!("serve {ANY_PORTS} --game game"));
    assert_has(&served.exited(1).stderr, "no_such_key");
}

#[test]
fn explain_lists_every_blocker_and_exits_0_either_way() {
    let folder = tempfile::tempdir().unwrap();
    let explain = |args: &str| gavel(folder.path(), &format!("explain {args}"));
    let permitted = explain("Action.Move.Jump --json").exited(0).json();
    assert_eq!((&permitted["permitted"], &permitted["blocks"]), (&json!(true), &json!([])));

    let question = "Action.Move.Jump --state Dead --state Crawling";
    let refused = explain(&format!("{question} --json")).exited(0).json();
    assert_eq!(refused["permitted"], false);
    let blocks = refused["blocks"].as_array().unwrap();
    let text = explain(question);
    for state in ["Dead", "Crawling"] {
        assert!(blocks.iter().any(|block| block["name"] == state), "{refused}");
        assert_has(&text.exited(0).stdout, state);
    }

    let unknown = explain("Action.Fly --json").exited(0).json();
    assert_eq!(unknown["blocks"][0]["kind"], "unknown");
    explain("Action.Move.Jump --state Crawlin").failed_with(2, &["did you mean \"Crawling\""]);
    explain("Action.Move.Jump --phase ingame").failed_with(2, &["did you mean \"InGame\""]);
    explain("Action.Move.Jump --tag Nothing").failed_with(2, &["unknown tag"]);
    assert!(!explain("Action.\u{1b}[2J").stdout.contains('\u{1b}'));
}

#[test]
fn with_json_a_failure_is_one_object_too() {
    let folder = tempfile::tempdir().unwrap();
    for (args, status) in [
        ("check nowhere", 1),
        ("check --no-such-flag", 2),
        ("explain", 2),
        ("explain Action.Move.Jump --state Nothing", 2),
        ("explain Action.Move.Jump --game nowhere", 1),
    ] {
        let answer: Value = gavel(folder.path(), &format!("{args} --json")).exited(status).json();
        assert!(answer["error"].is_string(), "{args}: {answer}");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = tempfile::tempdir().unwrap();
    for args in ["--help", "check", "explain Action.Move.Jump --json", &format!("demo {ANY_PORTS}")]
    {
        let (_, closed) = io::pipe().unwrap();
        let ended = Process::start(command(folder.path(), args).stdout(closed)).wait();
        assert!(!ended.exited(0).stderr.contains("panic"), "{ended:?}");
    }
}
