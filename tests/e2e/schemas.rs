//! The schemas, as an independent validator reads them.

use std::{fs, path::Path};

use gavel_sim::{Source, schema::FileKind};
use serde_json::Value;

use crate::support::{assert_has, gavel};

/// Compiling also checks the schema against the draft that it names.
fn validator(schema: &Value) -> impl Fn(&str) -> Result<(), String> + use<> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:schema", schema.clone()).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    move |text| {
        let file: Value = toml::from_str(text).unwrap();
        schemas.validate(&file, index).map_err(|error| format!("{error:#}"))
    }
}

fn read(path: &Path) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

/// The schemas are made from `swarm`, which uses few keys, so the rest come from the declarations.
/// A scenario may expect a game's own attributes, so its schema is that game's.
#[test]
fn every_shipped_file_passes() {
    let folder = tempfile::tempdir().unwrap();
    let schemas = |game| gavel(folder.path(), &format!("schema {game} --json")).exited(0).json();
    let plain = schemas("swarm");
    for game in Source::embedded_names() {
        let source = Source::embedded(game).unwrap();
        for &kind in FileKind::ALL {
            let files: Vec<_> = source
                .files()
                .filter(|(at, _)| at.ends_with(".toml") && FileKind::of(at) == kind)
                .collect();
            let own = (kind == FileKind::Scenario && !files.is_empty()).then(|| schemas(game));
            let validate = validator(&own.as_ref().unwrap_or(&plain)[kind.name()]);
            for (path, text) in files {
                validate(text).unwrap_or_else(|error| panic!("{game}/{path}: {error}"));
            }
        }
    }
}

#[test]
fn a_misspelt_key_or_a_wrong_type_fails() {
    let folder = tempfile::tempdir().unwrap();
    gavel(folder.path(), "schema swarm --out out").exited(0);
    let outcome = "effect.x.outcomes = [{ damage = 1, falloff = { end = 2 } }]";
    let step = "scenario = [{ steps = [{ expect = { health = { min = 1 } } }] }]";
    for (kind, sound, from, to) in [
        ("game", "ability.x.cooldown = 1", "cooldown", "cooldwn"),
        ("game", "ability.x.recovery = 1", "= 1", "= '1'"),
        ("game", "ability.x.cooldown = 1", "= 1", "= true"),
        ("game", "ability.x.cooldown = 1", "= 1", "= -1"),
        ("game", "entity.x = { blocks = ['shots'], meta.a.b = [1] }", "shots", "shot"),
        ("game", "event.x.fields.at = { type = 'position' }", "position", "place"),
        ("game", "ability.x.cooldown = 1", "ability", "abilty"),
        ("game", "weapon.x = { trigger = 'burst', burst = 3 }", "= 3", "= 2.5"),
        ("game", "weapon.x.trigger = 'burst'", "burst", "brust"),
        ("game", "rule = [{ blocked_states = ['NotYetDefined'] }]", "'NotYetDefined'", "1"),
        ("game", outcome, "damage", "dammage"),
        ("game", outcome, "end", "ends"),
        ("game", "prop_kind.x.solid = true", "solid", "sollid"),
        ("level", "box = [{ min = [0, 0, 0] }]", "0, 0, 0", "0, 0"),
        ("level", "stairs = [{ steps = 3 }]", "steps", "step"),
        ("scenario", step, "health", "helth"),
        ("scenario", step, "min = 1", "min = true"),
        ("settings", "max_players = 4", "players", "player"),
        ("settings", "tick_rate = 30", "30", "true"),
        ("settings", "log_format = 'json'", "json", "xml"),
    ] {
        let validate = validator(&read(&folder.path().join(format!("out/{kind}.json"))));
        assert_eq!(validate(&format!("version = 1\n{sound}")), Ok(()));
        assert!(validate(&format!("version = 1\n{}", sound.replace(from, to))).is_err(), "{to}");
    }
}

#[test]
fn init_points_each_file_at_its_schema_and_schema_learns_new_names() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("game");
    gavel(folder.path(), "init game").exited(0);
    for path in ["gating.toml", "level.toml", "scenarios/tables.toml"].map(|it| game.join(it)) {
        let text = fs::read_to_string(&path).unwrap();
        let named = text.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
        assert_eq!(validator(&read(&path.with_file_name(named)))(&text), Ok(()));
    }
    let taplo: Value =
        toml::from_str(&fs::read_to_string(game.join(".taplo.toml")).unwrap()).unwrap();
    for rule in taplo["rule"].as_array().unwrap() {
        assert!(game.join(rule["schema"]["path"].as_str().unwrap()).is_file());
    }

    // A game that is half written still has names to suggest.
    fs::write(game.join("new.toml"), "version = 1\neffect.frostbite = { duratoin = 1 }").unwrap();
    assert_has(&gavel(folder.path(), "schema game").exited(0).stdout, "game/schemas/game.json");
    let schema = read(&game.join("schemas/game.json"));
    assert_has(&schema["definitions"]["effect_name"].to_string(), "frostbite");
    assert!(!schema.to_string().contains("duratoin"));
}
