//! `gavel replay balance`.

use std::{fs, path::Path, sync::Arc};

use gavel_ai::NavMesh;
use gavel_journal::{Reader, Record};
use gavel_sim::Source;
use gavel_testkit::{
    Recording,
    balance::{Comparison, Pairing},
    simulate::{Seats, Simulation},
};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{STRONG_BOW, games, named, number};
use crate::support::{Ended, Server, assert_has, eventually, gavel, journals};

/// As `gavel simulate GAME --bots 2` plays.
fn simulation(game: &Path, seed: u64, matches: u32) -> Simulation {
    let game = gavel_testkit::load(&Source::folder(game).unwrap());
    let nav = Arc::new(NavMesh::bake(game.rules(), |_, _| {}));
    let seats = Seats::new(&game, 2, &[]).unwrap();
    Simulation { game, nav, seats, seconds: 3600, matches: Some(matches), seed, inspect: false }
}

/// Writes a journal of each match as `GAME-journals/SEED.gavel`.
fn record(folder: &TempDir, game: &str, matches: u32) {
    let (game, place) = (folder.path().join(game), folder.path().join(format!("{game}-journals")));
    let (source, simulation) = (Source::folder(&game).unwrap(), simulation(&game, 1, matches));
    fs::create_dir(&place).unwrap();
    for seed in 1..=matches {
        let mut journal = None::<Recording>;
        simulation.trace(seed.into(), |world, input| {
            journal.iter_mut().for_each(|it| it.follow_world(world, input));
            let journal = journal.get_or_insert_with(|| Recording::of(world, &source));
            world.result().iter().for_each(|_| journal.finish(world));
        });
        fs::write(place.join(format!("{seed:02}.gavel")), journal.unwrap().bytes).unwrap();
    }
}

fn balance(folder: &TempDir, args: &str) -> Ended {
    gavel(folder.path(), &format!("replay balance {args}"))
}

fn of_bots(folder: &TempDir, args: &str) -> Value {
    balance(folder, &format!("{args} --count bots --json")).exited(0).json()
}

#[test]
fn journals_give_the_figures_of_the_simulation_that_they_record() {
    let free_for_all = [("team_deathmatch", "deathmatch"), ("teams = [\"red\", \"blue\"]", "")];
    let folder = games(&free_for_all);
    for game in ["range", "edited"] {
        record(&folder, game, 3);
        let read = of_bots(&folder, &format!("{game}-journals"));
        let played = gavel(folder.path(), &format!("simulate {game} --bots 2 --matches 3 --json"));
        let played = played.exited(0).json();
        assert!(number(&played["kills"]) >= 6.0);
        for (key, value) in played["balance"].as_object().unwrap() {
            // A journal has positions for only one tick in three, and causes only for people's matches.
            assert!(read["balance"][key] == *value || key == "deaths" || key == "length", "{key}");
        }
        assert_eq!(read["balance"]["length"]["mean"], played["balance"]["length"]["mean"]);
        let cells = read["balance"]["deaths"]["cells"].as_array().unwrap();
        assert_eq!(cells.iter().map(|it| number(&it["deaths"])).sum::<f64>(), played["deaths"]);
        (0..3).for_each(|it| {
            assert_eq!(read["matches"][it]["winner"], played["matches"][it]["winner"])
        });
    }
    let refused = balance(&folder, "range-journals");
    assert_has(&refused.exited(1).stderr, "no whole match to report on with --count people");
}

#[test]
fn two_games_are_kept_apart_and_can_be_compared() {
    let folder = games(&[STRONG_BOW]);
    record(&folder, "range", 10);
    record(&folder, "edited", 10);
    let refused = balance(&folder, ". --count bots");
    let line = refused.exited(2).stderr.lines().find(|it| it.contains("edited-journals")).unwrap();
    let chosen = of_bots(&folder, &format!(". --only {}", line.split_whitespace().next().unwrap()));
    assert_eq!(chosen["balance"]["matches"], 10);
    assert_eq!(named(&chosen["balance"]["weapons"], "bow")["damage_per_hit"]["value"], 20.0);

    let changes =
        &of_bots(&folder, "edited-journals --against range-journals")["against"]["changes"];
    assert_eq!(named(changes, "bow")["measure"], "damage_per_hit");
}

#[test]
fn a_match_goes_on_in_the_next_file_and_a_truncated_one_is_left_out() {
    let folder = games(&[("score_limit = 2", "")]);
    record(&folder, "edited", 1);
    let whole = fs::read(folder.path().join("edited-journals/01.gavel")).unwrap();
    let (mut reader, mut checkpoints, mut start) = (Reader::new(&whole[..]).unwrap(), vec![], 0);
    while let Some(record) = reader.next() {
        let end = reader.whole_bytes() as usize;
        checkpoints.extend(matches!(record, Ok(Record::Checkpoint(_))).then_some(start..end));
        start = end;
    }
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("a.gavel", &whole[..checkpoints[1].end]);
    write("b.gavel", &[&whole[..checkpoints[0].start], &whole[checkpoints[1].start..]].concat());
    let (joined, one) = (of_bots(&folder, "b.gavel a.gavel"), of_bots(&folder, "edited-journals"));
    assert_eq!((&joined["balance"], &joined["skipped"]), (&one["balance"], &json!({})));

    write("cut.gavel", &whole[..whole.len() / 2]);
    write("stub.gavel", &whole[..5]);
    for part in ["cut.gavel stub.gavel", "b.gavel"] {
        let report = of_bots(&folder, &format!("edited-journals {part}"));
        assert_eq!(report["balance"], one["balance"]);
        assert_eq!(report["skipped"], json!({ "incomplete": 1 }));
    }
    balance(&folder, "range/game.toml").failed_with(1, &["game.toml: it is not a Gavel journal"]);
    balance(&folder, "nowhere").failed_with(1, &["nowhere"]);
}

#[test]
fn a_servers_journals_tell_people_from_bots() {
    let folder = games(&[("time_limit = 12", "time_limit = 1\nresults = 0.1")]);
    let server = Server::start_in(folder.path(), "--game edited --data-dir . --fill 4");
    let _person = server.staying_bots(1);
    let finished =
        eventually(|| Some(journals(folder.path(), "finished")).filter(|it| it.len() > 1));
    fs::create_dir(folder.path().join("kept")).unwrap();
    for name in ["kept/match.gavel", "kept/copy.gavel"] {
        fs::copy(&finished.as_ref().unwrap()[1], folder.path().join(name)).unwrap();
    }
    let minutes = |who: &str| -> f64 {
        let report = balance(&folder, &format!("kept --count {who} --json")).exited(0).json();
        let balance = &report["balance"];
        assert_eq!((&balance["people"], &balance["bots"]), (&json!(1), &json!(3)), "{report}");
        assert_eq!(report["skipped"], json!({ "duplicate": 1 }));
        assert!(report["matches"][0]["ended_by"].is_string(), "{report}");
        balance["classes"].as_array().unwrap().iter().map(|it| number(&it["minutes"])).sum()
    };
    let [people, bots, all] = ["people", "bots", "all"].map(minutes);
    assert!((bots / people - 3.0).abs() < 0.1 && (all / people - 4.0).abs() < 0.1);
}

#[test]
fn the_same_game_on_other_seeds_shows_nothing() {
    let game = games(&[]);
    let [a, mut b] =
        [1, 1001].map(|seed| simulation(&game.path().join("range"), seed, 20).run(|| {}).1);
    assert!(a.records.iter().zip(&b.records).any(|(a, b)| a.report.seconds != b.report.seconds));
    b.records.iter_mut().zip(&a.records).for_each(|(b, a)| b.report.seed = a.report.seed);
    for pairing in [Pairing::BySeed, Pairing::None] {
        let comparison = Comparison::new(&a, &b, pairing);
        assert!(comparison.tested >= 15 && comparison.changes.is_empty(), "{comparison:?}");
    }
}
