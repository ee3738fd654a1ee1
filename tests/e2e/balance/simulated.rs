//! `gavel simulate --matches`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{STRONG_BOW, games, named, number};
use crate::support::{Ended, assert_has, gavel};

fn simulate(folder: &TempDir, args: &str) -> Ended {
    gavel(folder.path(), &format!("simulate {args}"))
}

fn report(folder: &TempDir, args: &str) -> Value {
    simulate(folder, &format!("{args} --json")).exited(0).json()
}

#[test]
fn doubling_a_weapons_damage_shows() {
    let report = report(&games(&[STRONG_BOW]), "edited --against range --matches 30 --bots 2");
    let changes = report["against"]["changes"].as_array().unwrap();
    let change = |name: &str, measure: &str| {
        let it = changes.iter().find(|it| it["name"] == name && it["measure"] == measure)?;
        Some((number(&it["before"]["value"]), number(&it["after"]["value"])))
    };
    assert_eq!(change("bow", "damage_per_hit"), Some((10.0, 20.0)), "{changes:?}");
    assert_eq!(change("sling", "damage_per_hit"), None);
    let (before, after) = change("bow", "time_to_kill").unwrap();
    assert!(after < 0.7 * before, "{before} s became {after} s");
    let classes = &report["balance"]["classes"];
    assert!(number(&named(classes, "archer")["low"]) > 0.5, "{classes}");
    assert!(number(&named(classes, "slinger")["high"]) < 0.5, "{classes}");
}

#[test]
fn a_game_against_itself_shows_nothing_and_definitions_are_matched_by_name() {
    // The new weapon comes first, so every other has another id.
    let club = "[weapon.axe]\nslot = 'hand'\nrefire = 1\nstep = [{ target = 'ray', range = 2, \
                outcomes = [{ damage = 1 }] }]\n[weapon.bow]";
    let folder = games(&[("[weapon.bow]", club), ("weapon.relic", "weapon.wand")]);
    let report = report(&folder, "edited --against range --matches 10 --bots 2");
    let against = &report["against"];
    assert!(number(&against["tested"]) >= 15.0, "{against}");
    assert_eq!(against["changes"], json!([]));
    assert_eq!(against["balance"]["weapons"], report["balance"]["weapons"]);
    let weapon = |name| json!({ "kind": "weapon", "name": name });
    assert_eq!(against["added"], json!([weapon("axe"), weapon("wand")]));
    assert_eq!(against["removed"], json!([weapon("relic")]));
}

#[test]
fn the_number_of_threads_changes_nothing_and_the_figures_add_up() {
    let (folder, args) = (games(&[]), "range --matches 6 --bots 4");
    let run = simulate(&folder, &format!("{args} --jobs 4 --json"));
    assert_has(&run.stderr, "6 of 6 matches");
    let whole = run.exited(0).json();
    assert_eq!(whole, report(&folder, &format!("{args} --jobs 1")));
    let last = report(&folder, "range --matches 1 --bots 4 --seed 6");
    assert_eq!(last["matches"][0], whole["matches"][5]);

    let balance = &whole["balance"];
    let sum = |list: &Value, key: &str| -> f64 {
        list.as_array().unwrap().iter().map(|it| number(&it[key])).sum()
    };
    assert!(number(&whole["kills"]) >= 12.0);
    assert_eq!(sum(&balance["weapons"], "kills"), number(&whole["kills"]));
    assert_eq!(sum(&balance["deaths"]["cells"], "deaths"), number(&whole["deaths"]));
    assert_eq!(sum(&balance["sides"], "win_rate"), 1.0);
    let relic = json!([{ "kind": "weapon", "name": "relic", "available": false }]);
    assert_eq!(balance["never_used"], relic);
}

#[test]
fn a_line_up_is_played_or_refused_with_the_reason() {
    let folder = games(&[STRONG_BOW]);
    let args = "edited --matches 4 --line-up red=slinger,slinger --line-up blue=archer";
    let report = report(&folder, args);
    let (balance, rate) = (&report["balance"], |it: &Value| number(&it["win_rate"]));
    assert_eq!(report["bots"], 4);
    assert_eq!(rate(named(&balance["classes"], "archer")), rate(named(&balance["sides"], "blue")));
    assert!(rate(named(&balance["sides"], "blue")) > 0.5, "{balance}");

    for (args, why) in [
        ("range --line-up red=archr", "unknown class \"archr\": did you mean \"archer\"?"),
        ("range --line-up green=archer", "unknown team \"green\""),
        ("range --line-up archer --line-up slinger", "every team has two line-ups"),
        ("range --bots 2 --line-up red=archer,any", "2 bots give it 1 seats"),
        ("heroes --mode gun_game --line-up soldier", "not playable"),
        ("heroes --mode gun_game --line-up red=any", "this mode has no teams"),
    ] {
        simulate(&folder, args).failed_with(2, &[why]);
    }
    simulate(&folder, "range --against edited").exited(2);
}

#[test]
fn a_mode_that_sets_classes_itself_refuses_a_line_up() {
    let folder = games(&[("kind = \"team_deathmatch\"", "script = 'mode.luau'")]);
    let script = "return { on_join = function(player) player:set_class('archer') end }";
    fs::write(folder.path().join("edited/mode.luau"), script).unwrap();
    let refused = simulate(&folder, "edited --line-up archer,slinger");
    refused.failed_with(2, &["does not let a player be \"slinger\""]);
    let classes =
        &report(&folder, "edited --matches 1 --bots 2 --duration 1")["balance"]["classes"];
    assert_eq!((classes.as_array().unwrap().len(), &classes[0]["matches"]), (1, &json!(0)));
}

#[test]
fn a_party_that_runs_out_of_time_has_not_won() {
    let report = report(&games(&[]), "coop --matches 1 --bots 1 --duration 8");
    assert_eq!(report["matches"][0]["outcome"], "lost");
    assert_eq!(report["balance"]["format"], "coop");
    assert_eq!(report["balance"]["classes"][0]["win_rate"], 0.0);
}

#[test]
fn the_page_stands_alone_and_escapes_names() {
    let folder = games(&[]);
    let hostile = "<img/src=x>&";
    let other = if cfg!(windows) { "edited" } else { "<i>" };
    fs::rename(folder.path().join("edited"), folder.path().join(other)).unwrap();
    let game = include_str!("range.toml").replace("\"range\"", &format!("{hostile:?}"));
    super::write_game(&folder.path().join("range"), &game);
    let run =
        simulate(&folder, &format!("range --against {other} --matches 2 --bots 2 --html a.html"));
    let page = fs::read_to_string(folder.path().join("a.html")).unwrap();
    for text in [&run.exited(0).stdout, &page] {
        for part in ["Bots are not people", "archer", "bow", "too few matches"] {
            assert_has(text, part);
        }
    }
    assert_has(&page, "&lt;img/src=x&gt;&amp;");
    assert_has(&page, "A heat map of deaths");
    for part in ["<img", "<i>", "<script", "<link", "://", "@import"] {
        assert!(!page.contains(part), "{part}");
    }
    simulate(&folder, "range --matches 1 --html range/game.toml").exited(2);
    simulate(&folder, "range --matches 9999 --html no/a.html").failed_with(1, &["cannot write"]);
}
