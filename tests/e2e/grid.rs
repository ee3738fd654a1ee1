//! `explain` of the whole table, and of a state.

use std::collections::BTreeMap;

use gavel_protocol::TickRate;
use gavel_sim::{Game, Source};
use serde_json::{Value, json};

use crate::support::{assert_has, gavel};

/// Reads the printed grid as a person would: each mark, by its action and the name above it.
fn cells(text: &str) -> BTreeMap<(String, String), char> {
    let (mut columns, mut cells) = (Vec::new(), BTreeMap::new());
    for line in text.lines().skip(2).take_while(|line| !line.starts_with("Tags and")) {
        let name = line.trim_start_matches([' ', '|']);
        if line.is_empty() {
            columns.clear();
        } else if name != line {
            columns.push((line.len() - name.len(), name));
        } else {
            let action = format!("Action.{}", line.split(' ').next().unwrap());
            for &(at, name) in &columns {
                cells.insert((action.clone(), name.to_owned()), line.as_bytes()[at].into());
            }
        }
    }
    cells
}

#[test]
fn every_printed_cell_is_what_the_gate_answers_at_any_width() {
    let folder = tempfile::tempdir().unwrap();
    let source = Source::embedded("arena").unwrap().with_table("hardcore");
    let game = Game::load(&source, TickRate::DEFAULT).into_game().unwrap();
    let rules = game.rules();
    let is_blocked = |action, states: &[&str], phase| {
        let refusal = rules.explain(action, states, phase, &[""; 0]).unwrap().err();
        refusal
            .iter()
            .flat_map(|it| &it.blockers)
            .any(|it| ["state", "phase"].contains(&it.kind.key()))
    };
    for width in [80, 300] {
        let ended =
            gavel(folder.path(), &format!("explain --grid --table hardcore --width {width}"));
        assert!(ended.exited(0).stdout.lines().all(|line| line.len() <= width));
        let cells = cells(&ended.stdout);
        let cell = |action: &str, name: &str| cells[&(action.to_owned(), name.to_owned())];
        for action in rules.actions().names() {
            for state in rules.states().names() {
                let blocked = is_blocked(action, &[state], "InGame");
                assert_eq!(cell(action, state) == 'x', blocked, "{action} × {state}");
            }
            for phase in rules.phases().names() {
                let mark = cell(action, &format!("{phase} (phase)"));
                assert_eq!(mark == 'x', is_blocked(action, &[], phase), "{action} × {phase}");
            }
        }
        assert_eq!(cell("Action.Move.StandUp", "Sitting"), 'R');
    }
}

#[test]
fn the_grid_and_a_states_list_agree_in_json() {
    let folder = tempfile::tempdir().unwrap();
    let grid = gavel(folder.path(), "explain --grid --json").exited(0).json();
    assert_eq!(grid["tables"], json!(["default", "easy", "hardcore"]));
    let has = |list: &Value, name: &str| list.as_array().unwrap().contains(&json!(name));
    let rows = grid["actions"].as_array().unwrap().iter();
    let in_grid =
        rows.filter(|row| has(&row["blocked_states"], "Sitting")).map(|row| &row["action"]);

    let sitting = gavel(folder.path(), "explain --state Sitting --json").exited(0).json();
    let listed = sitting["blocked"].as_array().unwrap().iter().map(|it| &it["action"]);
    assert!(listed.eq(in_grid), "{sitting}");
    assert!(has(&sitting["enabled"], "Action.Move.StandUp"));
    let paused = gavel(folder.path(), "explain --state InPauseMenu --json").exited(0).json();
    assert_eq!(paused["exits"], json!(["Action.Pause.Close"]));
    let text = gavel(folder.path(), "explain --state Sitting").stdout;
    let walk = text.lines().find(|line| line.contains("Action.Move.Walk")).unwrap();
    assert_has(walk, "You can't move right now.");

    gavel(folder.path(), "explain --state Siting").failed_with(2, &["did you mean \"Sitting\""]);
    gavel(folder.path(), "explain Action.Move.Walk --grid").exited(2);
}
