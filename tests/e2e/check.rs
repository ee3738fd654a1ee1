//! What `check` shows of each fault, and files as Windows saves them.

use std::{fs, path::Path};

use gavel_sim::Source;
use serde_json::json;

use crate::support::{ANY_PORTS, Ended, Process, assert_has, command, gavel};

const GAME: &str = "my games/première";

/// The arena as Notepad would save it, with one more file.
fn check(folder: &Path, extra: &[u8], flags: &str) -> Ended {
    let game = folder.join(GAME);
    for (path, text) in Source::embedded("arena").unwrap().files() {
        fs::create_dir_all(game.join(path).parent().unwrap()).unwrap();
        fs::write(game.join(path), format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    }
    fs::write(game.join("my rules.toml"), extra).unwrap();
    Process::start(command(folder, &format!("check {flags}")).arg(GAME)).wait()
}

#[test]
fn every_fault_is_shown_in_its_line_with_a_suggestion() {
    let folder = tempfile::tempdir().unwrap();
    let text = "\u{feff}version = 1\r\n[ability.'é']\r\ncooldwn = 1\r\ncost = { manna = 3 }\r\n\
                requires = 'health > 1 && stamna > 1'\r\n";
    let ended = check(folder.path(), text.as_bytes(), "");
    for part in [
        "--> my games/première/my rules.toml:3:1\n  |\n3 | cooldwn = 1\n  | ^^^^^^^\n",
        "4 | cost = { manna = 3 }\n  |          ^^^^^\n",
        "5 | requires = 'health > 1 && stamna > 1'\n  |                           ^^^^^^\n",
        "help: did you mean \"stamina\"?",
        "3 errors, 0 warnings",
    ] {
        assert_has(&ended.exited(1).stdout, part);
    }
    assert_eq!(
        check(folder.path(), text.as_bytes(), "--json").json()["diagnostics"][1],
        json!({
            "severity": "error", "file": "my games/première/my rules.toml", "line": 4,
            "column": 10, "end_column": 15, "excerpt": "cost = { manna = 3 }",
            "message": "unknown attribute \"manna\"", "hint": "did you mean \"mana\"?",
        })
    );
}

#[test]
fn a_broken_game_does_not_hide_a_scenarios_bad_syntax() {
    let folder = tempfile::tempdir().unwrap();
    let scenarios = folder.path().join(GAME).join("scenarios");
    fs::create_dir_all(&scenarios).unwrap();
    fs::write(scenarios.join("pasted.toml"), "version = 1\nname = “x”").unwrap();
    let ended = check(folder.path(), b"version = 1\nnmae = 1", "");
    for part in ["nmae", "pasted.toml:2:8", "curly quotes"] {
        assert_has(&ended.exited(1).stdout, part);
    }
}

#[test]
fn a_rule_that_can_never_pass_fails_only_a_strict_check() {
    let folder = tempfile::tempdir().unwrap();
    let text =
        b"version = 1\nrule = [{ action = 'Action.Hide.Peek', blocked_states = ['Hiding'] }]";
    let ended = check(folder.path(), text, "");
    assert_has(&ended.exited(0).stdout, "warning: Action.Hide.Peek can never pass");
    check(folder.path(), text, "--strict").exited(1);
}

#[test]
fn another_encoding_is_named_in_a_game_and_in_the_settings() {
    let folder = tempfile::tempdir().unwrap();
    let wide =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    for (bytes, cause) in [
        (wide("\u{feff}version = 1", u16::to_le_bytes), "UTF-16"),
        (wide("\u{feff}version = 1", u16::to_be_bytes), "UTF-16"),
        (wide("version = 1", u16::to_le_bytes), "UTF-16"),
        (b"version = 1\r\n# caf\xe9".to_vec(), "line 2 has a character in a legacy encoding"),
    ] {
        check(folder.path(), &bytes, "").failed_with(1, &["my rules.toml", cause, "UTF-8"]);
        fs::write(folder.path().join("s.toml"), bytes).unwrap();
        gavel(folder.path(), &format!("serve {ANY_PORTS} --config s.toml"))
            .failed_with(2, &["s.toml", cause]);
    }
}
