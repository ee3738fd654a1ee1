//! What is made from the declarations of keys.

use std::{env, fs, path::Path};

use gavel_sim::{
    Mode, Modes, Settings, Source,
    schema::{self, FileKind},
};
use serde::{Deserialize, Serialize};
use serde_json::json;

#[test]
fn the_pages_of_keys_are_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/reference");
    for &kind in FileKind::ALL {
        let (path, page) =
            (folder.join(format!("{}-keys.md", kind.name())), schema::reference(kind));
        if env::var_os("GAVEL_WRITE_REFERENCE").is_some() {
            fs::write(&path, &page).unwrap();
        }
        let is_current = fs::read_to_string(path).unwrap().lines().eq(page.lines());
        assert!(is_current, "run this test with GAVEL_WRITE_REFERENCE=1");
        assert!(!page.contains("{MAX_"), "a constant is not filled in");
    }
}

#[derive(Serialize, Deserialize)]
struct Race;

impl Mode for Race {
    fn new(settings: &Settings) -> Self {
        settings.require("laps").integer("laps", 1..=9);
        settings.number("grip", 0.1..=2.0);
        Self
    }
}

#[test]
fn a_schema_has_help_ranges_defaults_and_the_keys_of_a_mode_in_rust() {
    let modes = Modes::default().with::<Race>("race");
    let (_, game) = schema::schemas(&Source::embedded("swarm").unwrap(), &modes).remove(0);
    let key = |table: &str, key: &str| &game["definitions"][table]["properties"][key];
    let range = |table, name| json!([key(table, name)["minimum"], key(table, name)["maximum"]]);
    assert_eq!(range("projectile", "radius"), json!([0.02, 5.0]));
    assert_eq!(key("projectile", "radius")["default"], 0.1);
    let help = key("projectile", "radius")["description"].as_str().unwrap();
    assert!(help.starts_with("Its size") && help.contains("0.02 to 5 metres"), "{help}");
    assert_eq!([range("mode", "laps"), range("mode", "grip")], [json!([1, 9]), json!([0.1, 2.0])]);
    assert!(game["definitions"]["mode_name"].to_string().contains("race"));
}
