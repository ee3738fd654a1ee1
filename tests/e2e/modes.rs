//! Scripted modes, as their authors and operators meet them.

use std::{fs, path::Path};

use serde_json::json;
use tempfile::TempDir;

use crate::support::{Server, assert_has, eventually, gavel};

const INFECTION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/infection");

/// A game from the minimal template.
fn write_game(folder: &Path, script: &str) {
    gavel(folder, "init mine --template minimal").exited(0);
    fs::write(folder.join("mine/mode.luau"), script).unwrap();
}

#[test]
fn bots_finish_a_named_mode_and_a_wrong_name_gets_a_hint() {
    let folder = TempDir::new().unwrap();
    let report = gavel(folder.path(), "simulate heroes --mode gun_game --matches 1 --json");
    assert_eq!(report.exited(0).json()["matches"][0]["ended_by"], "objective");
    let refused = gavel(folder.path(), "simulate heroes --mode cft");
    assert_has(&refused.stderr, "did you mean \"ctf\"");
}

#[test]
fn an_error_reaches_the_operator_and_a_mended_script_keeps_its_state() {
    let folder = TempDir::new().unwrap();
    let script = |line: &str| {
        format!(
            "return {{ on_match_start = function() state.word = 'kept' end,\non_tick = function() {line} end }}"
        )
    };
    write_game(folder.path(), &script("error('oops')"));
    let mut server =
        Server::start_in(folder.path(), "--admin-token open-sesame --game mine --watch --fill 2");
    let line = server.process.await_line(|it| it.contains("a script failed"));
    ["mode.luau:2", "oops"].into_iter().for_each(|it| assert_has(&line, it));
    server.await_metric("gavel_script_errors_total", |count| count > 0.0);

    fs::write(folder.path().join("mine/mode.luau"), script("print(state.word)")).unwrap();
    let report = || server.admin("GET rooms/main/scripts", "").body;
    let report =
        eventually(|| Some(report()).filter(|it| it["prints"][0]["text"] == "kept")).unwrap();
    assert_eq!(report["errors"][0]["line"], 2);
    assert!(report["scripts"]["mode.luau"]["calls"].as_u64() > Some(1));
}

#[test]
fn a_map_gives_points_and_zones_to_a_script() {
    let folder = TempDir::new().unwrap();
    write_game(
        folder.path(),
        "return { on_match_start = function()
            local base, gate = game.places('base')[1], game.places('exit')[1]
            error(`{base.team} {base.radius} {base.position.y} {gate.name} {gate:has_tag('north')}`)
        end }",
    );
    let entities = r#"{
        "classname" "item_flag_team2"
        "origin" "-256 256 24"
        }
        {
        "classname" "info_point"
        "origin" "256 256 0"
        "targetname" "gate"
        "tags" "exit north"
        }"#;
    fs::write(folder.path().join("yard.map"), [include_str!("yard.map"), entities].concat())
        .unwrap();
    let report = gavel(folder.path(), "simulate mine --map yard.map --duration 10 --json");
    assert_has(&report.exited(1).json()["script_errors"].to_string(), "blue 2 0 gate true");
}

#[test]
fn the_tutorials_mode_passes_its_scenarios_and_is_quoted_as_it_is() {
    let folder = TempDir::new().unwrap();
    let verdict =
        gavel(folder.path(), &format!("check {INFECTION} --strict --json")).exited(0).json();
    assert_eq!(verdict["diagnostics"], json!([]));
    gavel(folder.path(), &format!("test {INFECTION}")).exited(0);
    let script = fs::read_to_string(Path::new(INFECTION).join("mode.luau")).unwrap();
    let blocks = include_str!("../../docs/designer/first-mode.md").split("```luau\n").skip(1);
    let blocks = Vec::from_iter(blocks.filter_map(|it| it.split("```").next()));
    assert!(!blocks.is_empty());
    blocks.into_iter().for_each(|it| assert_has(&script, it));
}
