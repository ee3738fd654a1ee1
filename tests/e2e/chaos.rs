//! `gavel chaos`: a few seeds of every shipped game.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::gavel;

fn chaos(flags: &str) -> Value {
    gavel(tempfile::tempdir().unwrap().path(), &format!("chaos --json {flags}")).exited(0).json()
}

#[test]
fn the_shipped_games_survive_every_kind_of_fault() {
    let runs = [("arena", 1, 60), ("coop", 2, 60), ("swarm", 3, 60), ("swarm", 4, 20)];
    let reports = runs.map(|(game, seed, seconds)| {
        chaos(&format!("{game} --seed {seed} --runs 1 --duration {seconds}"))
    });
    assert!(reports.iter().all(|it| it["failures"] == Value::Array(Vec::new())), "{reports:?}");
    assert!(reports.iter().all(|it| it["checked"]["edits_of_the_game"] == 3), "{reports:?}");
    let injected = reports.iter().flat_map(|it| it["injected"].as_object().unwrap().keys());
    assert_eq!(injected.collect::<BTreeSet<_>>().len(), 25, "{reports:?}");
    for key in [
        "deaths",
        "intents",
        "intents_at_shut_gates",
        "strangers_in_view",
        "journalled_ticks",
        "results",
        "rejoins",
        "variables_held",
        "game_events",
    ] {
        assert!(reports.iter().any(|it| it["checked"][key].as_u64() > Some(0)), "{key}");
    }
}

#[test]
fn a_seed_goes_the_same_way_again_and_another_does_not() {
    let [first, again, other] =
        [7, 7, 8].map(|seed| chaos(&format!("swarm --runs 1 --duration 10 --seed {seed}")));
    assert_eq!(first, again);
    assert_ne!(first, other);
}
