//! Quake maps, written here in Quake's units: 32 to the metre, with z up and y along a level's -z.

mod faults;
mod later_quakes;
mod machines;
mod moving;
mod names;
mod network;
mod reading;
mod scenes;
mod spawns;
mod table;

use std::{fs, sync::Arc};

use gavel_import::{ImportError, Imported};
use gavel_protocol::TickRate;
use gavel_sim::{Game, Modes, Source, scenario::Suite};

type Point = [i32; 3];

/// Three points, clockwise from outside.
fn face(points: [[f64; 3]; 3], texture: &str) -> String {
    let points = points.map(|[x, y, z]| format!("( {x} {y} {z} )"));
    format!("{} {texture} 0 0 0 1 1\n", points.join(" "))
}

/// The six faces of a box.
fn sides(min: Point, max: Point, texture: &str) -> Vec<String> {
    let side = |index: usize| {
        let (axis, is_high) = (index / 2, index % 2 == 1);
        let mut points = [if is_high { max } else { min }.map(f64::from); 3];
        points[if is_high { 0 } else { 2 }][(axis + 1) % 3] += 1.0;
        points[if is_high { 2 } else { 0 }][(axis + 2) % 3] += 1.0;
        face(points, texture)
    };
    (0..6).map(side).collect()
}

fn brush(faces: &[String]) -> String {
    format!("{{\n{}}}\n", faces.concat())
}

fn block(min: Point, max: Point, texture: &str) -> String {
    brush(&sides(min, max, texture))
}

/// `keys` is written `key=value; key=value`.
fn entity(class: &str, keys: &str, brushes: &str) -> String {
    let pairs = keys.split("; ").filter_map(|pair| pair.split_once('='));
    let keys: String = pairs.map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n\"classname\" \"{class}\"\n{keys}{brushes}}}\n")
}

fn trigger(class: &str, keys: &str, min: Point, max: Point) -> String {
    entity(class, keys, &block(min, max, "trigger"))
}

/// A floor that is 64 m square, more of the `world`, a spawn, and `entities` numbered from 2.
fn map(world: &str, entities: &[String]) -> String {
    let floor = block([-1024, -1024, -32], [1024, 1024, 0], "stone");
    let spawn = entity("info_player_deathmatch", "origin=-960 -960 24", "");
    [entity("worldspawn", "", &(floor + world)), spawn, entities.concat()].concat()
}

/// The arena's classes and rules, and none of its scenarios.
fn arena() -> Source {
    Source::embedded("field").unwrap()
}

fn import_into(game: Source, text: impl AsRef<[u8]>) -> Result<Imported, ImportError> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my level.MAP");
    fs::write(&file, text).unwrap();
    gavel_import::import(&file, game)
}

fn import(text: impl AsRef<[u8]>) -> Imported {
    import_into(arena(), text).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn load(imported: &Imported) -> Arc<Game> {
    let loaded = Game::load(&imported.source, TickRate::DEFAULT);
    assert_eq!(loaded.diagnostics, []);
    loaded.game.unwrap()
}

/// Plays `steps` with `ann`, who begins at the origin and faces +x, and with `bob`, who is far off.
#[track_caller]
fn plays_in(game: Source, map: &str, steps: &str) {
    let imported = import_into(game, map).unwrap_or_else(|error| panic!("{error}"));
    let scenario = format!(
        "version = 1\n[[scenario]]\nname = 'it'\nlevel = 'game'
        cast.ann = {{ class = 'gunslinger', team = 'red', facing = -90 }}
        cast.bob = {{ class = 'gunslinger', team = 'blue', at = [-28, 0, -28] }}
        steps = [{steps}]"
    );
    passes(imported, scenario);
}

#[track_caller]
fn passes(imported: Imported, scenario: String) {
    assert_eq!(imported.warnings, []);
    let source = imported.source.with_file("scenarios/it.toml", scenario);
    let suite = Suite::load(&source, &Modes::default());
    assert_eq!(suite.diagnostics, []);
    if let Err(failure) = suite.scenarios[0].run() {
        panic!("{failure}");
    }
}

#[track_caller]
fn plays(map: &str, steps: &str) {
    plays_in(arena(), map, steps);
}
