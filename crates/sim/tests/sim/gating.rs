//! The default gating table, cell by cell, and how tables are put together.

use gavel_protocol::{BlockerKind, TickRate};
use gavel_sim::{Game, Rules, Severity, Source, defs::Verb};
use gavel_testkit::{A, Rig, load};

use crate::game::{kinds, source};

const NONE: &[&str] = &[];

fn blockers(
    rules: &Rules,
    action: &str,
    states: &[&str],
    phase: &str,
    tags: &[&str],
) -> Vec<String> {
    let refusal = rules.explain(action, states, phase, tags).unwrap().err();
    refusal.iter().flat_map(|it| &it.blockers).map(|blocker| blocker.name.clone()).collect()
}

#[test]
fn every_cell_of_the_default_table() {
    let game = load(&Source::embedded("arena").unwrap());
    let rules = game.rules();
    let mut actions = 0;
    for entry in include_str!("default_gates.txt").split("\n\n").skip(1) {
        let field = |key: &str| -> Vec<&str> {
            let lines = entry.lines().filter_map(|line| line.trim().strip_prefix(key));
            lines.flat_map(str::split_whitespace).collect()
        };
        let (action, needs) = (entry.lines().next().unwrap(), field("needs:"));
        let blocked = [field("base:"), field("added:")].concat();
        assert_eq!(blockers(rules, action, &needs, "InGame", NONE), NONE, "{action}");
        if !needs.is_empty() {
            assert_eq!(blockers(rules, action, NONE, "InGame", NONE), needs, "{action}");
        }
        let states =
            rules.states().names().map(|state| (state, [&needs[..], &[state]].concat(), "InGame"));
        let phases = rules.phases().names().map(|phase| (phase, needs.clone(), phase));
        for (cell, states, phase) in states.chain(phases) {
            let found = blockers(rules, action, &states, phase, NONE);
            assert_eq!(!found.is_empty(), blocked.contains(&cell), "{action} × {cell}: {found:?}");
            if field("base:").contains(&cell) {
                assert!(found.iter().any(|name| name == cell), "{action} × {cell}: {found:?}");
            }
        }
        actions += 1;
    }
    assert_eq!(actions, 39);
}

#[test]
fn every_blocker_is_listed_once_and_has_a_sentence() {
    let game = load(&source());
    let states = ["KnockedDown", "InPauseMenu", "Crouching"];
    let found = blockers(game.rules(), "Action.Move.Sprint", &states, "Loading", NONE);
    assert_eq!(found, ["InPauseMenu", "KnockedDown", "Loading", "Crouching"]);

    let every_state: Vec<&str> = game.rules().states().names().collect();
    for (action, states) in
        game.rules().actions().names().flat_map(|it| [(it, &every_state[..]), (it, NONE)])
    {
        let refusal = game.rules().explain(action, states, "Loading", NONE).unwrap().err();
        assert!(
            refusal.iter().flat_map(|it| &it.blockers).all(|it| it.reason.is_some()),
            "{action}"
        );
    }
}

#[test]
fn tags_parents_and_priorities() {
    let rules = r#"
        version = 1
        tags = ["Gear.Rope", "Curse", "Curse.Heavy"]
        rule = [
            { action = "Action.Swing.Far", priority = 9, required_tags = ["Gear.Rope"] },
            { action = "Action.Swing", priority = 2, blocked_tags = ["Curse"] },
            { action = "Action.Swinging", blocked_states = ["Dead"] },
        ]"#;
    let game = load(&source().with_file("more.toml", rules));
    let ask = |action, tags| blockers(game.rules(), action, NONE, "InGame", tags);
    assert_eq!(ask("Action.Swing.Far", &["Curse.Heavy"]), ["Curse", "Gear.Rope"]);
    assert_eq!(ask("Action.Swing.Far", &["Gear.Rope"]), NONE);
    assert_eq!(ask("Action.Swinging", &["Curse"]), NONE);
}

#[test]
fn an_unknown_action_is_refused_and_an_unknown_state_is_a_mistake() {
    let game = load(&source());
    let refusal =
        game.rules().explain("Action.Weapon.Juggle", NONE, "InGame", NONE).unwrap().unwrap_err();
    assert_eq!(refusal.blockers[0].kind, BlockerKind::Unknown);
    let mistake = game.rules().explain("Action.Move.Walk", &["Ded"], "InGame", NONE).unwrap_err();
    assert_eq!(mistake.to_string(), r#"unknown state "Ded" (did you mean "Dead"?)"#);
}

#[test]
fn an_empty_table_falls_back_and_an_empty_action_is_skipped_each_with_a_warning() {
    for (path, text, warning) in [
        ("gating.toml", "version = 1\nrule = []", "built-in"),
        ("more.toml", "version = 1\nrule = [{ action = \"\", priority = 1 }]", "skipped"),
    ] {
        let loaded = Game::load(&source().with_file(path, text), TickRate::DEFAULT);
        let [fault] = &loaded.diagnostics[..] else { panic!("{:?}", loaded.diagnostics) };
        assert!(
            fault.severity == Severity::Warning
                && fault.file.ends_with(path)
                && fault.message.contains(warning)
        );
        let game = loaded.game.unwrap();
        assert_eq!(blockers(game.rules(), "Action.Move.Walk", &["Dead"], "InGame", NONE), ["Dead"]);
    }
}

#[test]
fn an_action_that_no_rule_covers_is_refused_as_unknown() {
    let table =
        "version = 1\nrule = [{ action = 'Action.Move' }]\ntable.free.drop = ['Action.Move']";
    let source = source().with_file("gating.toml", table);
    let loaded = Game::load(&source, TickRate::DEFAULT);
    assert!(loaded.diagnostics[0].message.contains("Action.Weapon.Fire"));
    for table in ["default", "free"] {
        let mut rig = Rig::duel_in(&source.clone().with_table(table));
        assert_eq!(rig.ask(A, Verb::Jump.intent()), Ok(()));
        assert_eq!(kinds(&rig.ask(A, Verb::Fire.intent()).unwrap_err()), [BlockerKind::Unknown]);
    }
}

#[test]
fn idle_is_to_hold_no_state() {
    let game = load(&source());
    assert_eq!(blockers(game.rules(), "Action.Move.Walk", &["Idle"], "InGame", NONE), NONE);
    assert_eq!(
        blockers(game.rules(), "Action.Move.StandUp", &["Idle"], "InGame", NONE),
        ["Sitting"]
    );
}
