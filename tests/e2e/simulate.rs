//! `gavel simulate`, on levels written here.

#[path = "../benches/support/rooms.rs"]
mod rooms;

use std::fs;

use serde_json::{Value, json};

use crate::support::{assert_has, gavel};

fn simulate(name: &str, level: &str, flags: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), level).unwrap();
    gavel(folder.path(), &format!("simulate --map {name} --json {flags}")).exited(0).json()
}

#[test]
fn eight_bots_fight_and_collect_all_over_a_map_of_rooms_doors_and_stairs() {
    let report = simulate("rooms.map", &rooms::rooms(2, 2), "--duration 90");
    let number = |key: &str| report[key].as_f64().unwrap_or_else(|| panic!("no {key}: {report}"));
    assert!(number("first_kill_s") < 40.0 && number("first_pickup_s") < 40.0, "{report}");
    assert!(number("left_the_level") == 0.0 && number("stuck_percent") < 2.0, "{report}");
    assert!(number("places") == 12.0 && number("places_collected") >= 0.8 * 12.0, "{report}");
}

#[test]
fn the_report_owns_up_to_falls_and_to_places_that_nobody_can_reach() {
    let level = "version = 1
        bounds = { min = [-9, -3, -9], max = [9, 12, 9] }
        box = [{ min = [5, 8, 5], max = [9, 9, 9] }]
        spawn = [{ at = [0, 0, 0] }, { at = [3, 0, 0] }]
        pickup = [{ kind = 'ammo', at = [7, 9, 7] }]";
    let report = simulate("pit.toml", level, "--bots 2 --duration 3");
    assert_eq!(report["left_the_level"], 2);
    assert_eq!(report["escapes"][0]["how"], "fell");
    assert_eq!((&report["places"], &report["places_collected"]), (&json!(1), &json!(0)));
    assert_eq!(report["missed"], json!([{ "name": "ammo", "at": [7.0, 9.0, 7.0] }]));
}

#[test]
fn a_seed_gives_one_report_and_inspections_tell_the_plans() {
    let folder = tempfile::tempdir().unwrap();
    let run = |flags| gavel(folder.path(), &format!("simulate coop --bots 1 --duration 3 {flags}"));
    let report = run("--inspect").exited(0).stdout.clone();
    assert_eq!(report, run("--inspect").stdout);
    assert_ne!(report.replace("seed 1", "seed 2"), run("--inspect --seed 2").stdout);
    for part in ["bot 1: ", "sentry of team watch, owned by nobody", "\n  goal: ", "\n  plan: "] {
        assert_has(&report, part);
    }
    run("--duration 0").exited(2);
}
