//! The balance report, on a small game whose right answers are known.

mod journals;
mod simulated;

use std::{fs, path::Path};

use serde_json::Value;
use tempfile::TempDir;

/// Doubles the bow's damage.
const STRONG_BOW: (&str, &str) = ("damage = 10.0", "damage = 20.0");

/// A folder with the game `range`, and `edited`, which is that with these replacements.
fn games(edits: &[(&str, &str)]) -> TempDir {
    let (folder, game) = (TempDir::new().unwrap(), include_str!("range.toml"));
    write_game(&folder.path().join("range"), game);
    let edited = edits.iter().fold(game.to_owned(), |game, (from, to)| {
        assert!(game.contains(from), "{from}");
        game.replace(from, to)
    });
    write_game(&folder.path().join("edited"), &edited);
    folder
}

fn write_game(folder: &Path, game: &str) {
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("game.toml"), game).unwrap();
    fs::write(folder.join("level.toml"), include_str!("../../stored/v1/game/level.toml")).unwrap();
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let found = list.as_array().unwrap().iter().find(|it| it["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {list}"))
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}
