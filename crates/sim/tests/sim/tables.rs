//! A game's other gating tables.

use gavel_protocol::TickRate;
use gavel_sim::{Game, Source};
use gavel_testkit::load;

use crate::{data::assert_one_fault, game::source};

const TABLES: &str = r#"version = 1
[table.soft]
allow = [{ action = "Action.Move.Sprint", states = ["Injured", "Hidden"] }]
drop = ["Action.Match.Respawn"]
[table.hard]
allow = [{ action = "Action.Move", states = ["Exhausted"] }]
rule = [{ action = "Action.Move", blocked_states = ["Aiming"], reason = "Hold still." }]
"#;

fn with_table(table: &str) -> Source {
    source().with_file("more.toml", TABLES).with_table(table)
}

#[test]
fn a_table_differs_from_the_default_only_where_it_says() {
    let games = ["default", "soft", "hard"].map(|table| load(&with_table(table)));
    for (action, state, permitted) in [
        ("Action.Move.Sprint", "Injured", [false, true, false]),
        ("Action.Move.Sprint", "Hiding", [false, true, false]),
        ("Action.Move.Sprint", "Crouching", [false, false, false]),
        ("Action.Move.Walk", "Hiding", [false, false, false]),
        ("Action.Match.Respawn", "Walking", [false, true, false]),
        ("Action.Move.Jump", "Exhausted", [false, false, true]),
        ("Action.Move.Jump", "Aiming", [true, true, false]),
    ] {
        let ask = |game: &Game| game.rules().explain(action, &[state], "InGame", &[""; 0]);
        assert_eq!(games.each_ref().map(|it| ask(it).unwrap().is_ok()), permitted, "{action}");
    }
    assert!(games[0].rules().actions().names().eq(games[2].rules().actions().names()));
    assert_ne!(games[0].fingerprint(), games[1].fingerprint());
}

#[test]
fn a_table_that_is_not_there_stops_the_load() {
    let error = Game::load(&with_table("sofft"), TickRate::DEFAULT).into_game().unwrap_err();
    assert!(error.to_string().contains("did you mean \"soft\""), "{error}");
}

#[test]
fn tables_that_are_not_played_are_checked_too() {
    for (text, part) in [
        ("table.x.rule = [{ action = 'Action.Move.Jmup' }]", "mean \"Action.Move.Jump\""),
        ("table.x.rule = [{ action = 'Action.Move', requires = 'helth > 1' }]", "\"health\""),
        ("table.x.drop = ['Action.Move.Wlak']", "mean \"Action.Move.Walk\""),
        ("table.x.allow = [{ action = 'Action.Mov', states = ['Dead'] }]", "unknown action"),
        ("table.x.allow = [{ action = 'Action.Move.Walk', states = ['Walking'] }]", "nothing"),
        ("table.default = {}", "another name"),
    ] {
        assert_one_fault(text, 2, part);
    }
}
