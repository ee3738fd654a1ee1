//! `gavel chaos`: a few seeds of every shipped game.

use serde_json::Value;

use crate::support::gavel;

fn chaos(flags: &str) -> Value {
    gavel(tempfile::tempdir().unwrap().path(), &format!("chaos --json {flags}")).exited(0).json()
}

#[test]
fn the_shipped_games_survive_every_kind_of_fault() {
    let report = chaos("arena coop swarm --runs 3 --duration 60");
    assert_eq!(report["failures"], Value::Array(Vec::new()));
    assert_eq!(report["injected"].as_object().unwrap().len(), 17, "{report}");
    for key in
        ["deaths", "intents", "intents_at_shut_gates", "strangers_in_view", "journalled_ticks"]
    {
        assert!(report["checked"][key].as_u64() > Some(0), "{key}: {report}");
    }
}

#[test]
fn a_seed_goes_the_same_way_again_and_another_does_not() {
    let [first, again, other] =
        [7, 7, 8].map(|seed| chaos(&format!("swarm --runs 1 --duration 10 --seed {seed}")));
    assert_eq!(first, again);
    assert_ne!(first, other);
}
