//! `extends` with a folder.

use std::fs;

use gavel_protocol::{TickRate, wire};
use gavel_sim::{Modes, Reload, Source, SourceError};
use gavel_testkit::load;
use tempfile::TempDir;

use crate::{data::faults, game::FLOOR};

fn manifest(extends: &str) -> String {
    format!("name = 'it'\nextends = '{extends}'\nmode.kind = 'deathmatch'")
}

fn class(name: &str, health: u32) -> String {
    format!("class.{name}.attributes.health = {health}\n")
}

/// A folder with `game/level.toml` and these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let files = files.iter().map(|(path, text)| (*path, format!("version = 1\n{text}")));
    for (path, text) in files.chain([("game/level.toml", FLOOR.to_owned())]) {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn game_in(folder: &TempDir) -> Result<Source, SourceError> {
    Source::folder(&folder.path().join("game"))
}

fn classes(source: &Source) -> Vec<String> {
    assert_eq!(faults(source), [""; 0]);
    load(source).rules().classes().names().map(str::to_owned).collect()
}

#[test]
fn a_chain_gives_the_nearest_file_of_each_name_and_is_recorded_whole() {
    let folder = folder(&[
        ("game/game.toml", &manifest("../shared/heroes")),
        ("game/looks.toml", "meta.class.knight.skin = 'gold'"),
        ("shared/heroes/game.toml", r"extends = '..\base'"),
        ("shared/heroes/classes.toml", &class("knight", 100)),
        ("shared/heroes/art.toml", "meta.class.knight = { skin = 'grey', scene = 'k' }"),
        ("shared/heroes/props.toml", "prop.rock.at = [9, 0, 9]"),
        ("shared/base/classes.toml", &class("replaced", 1)),
        ("shared/base/more/zombie.toml", &(class("zombie", 50) + "meta.class.replaced.a = 1")),
        ("shared/base/scenarios/own.toml", "scenario = []"),
    ]);
    let source = game_in(&folder).unwrap();
    assert_eq!(classes(&source), ["knight", "zombie"]);
    let game = load(&source);
    let (rules, knight) = (game.rules(), game.rules().classes().id("knight").unwrap());
    let meta: serde_json::Value = rules.classes().meta(knight).unwrap().parse().unwrap();
    assert_eq!(meta, serde_json::json!({ "skin": "gold", "scene": "k" }));
    assert!(rules.props().id("rock").is_some());

    let recorded = wire::encode(&Reload::new(&source, game.clone()));
    drop(folder);
    let again =
        wire::decode::<Reload>(&recorded).unwrap().load(TickRate::DEFAULT, &Modes::default());
    assert_eq!(again.diagnostics, []);
    assert_eq!(again.game.unwrap().fingerprint(), game.fingerprint());
}

#[test]
fn a_library_may_extend_an_embedded_game_or_lie_within_the_game() {
    let folder = folder(&[
        ("game/game.toml", &manifest("lib")),
        ("game/classes.toml", &class("own", 1)),
        ("game/lib/game.toml", "name = 'lib'\nextends = 'arena'"),
        ("game/lib/classes.toml", &class("replaced", 1)),
        ("game/lib/knight.toml", &class("knight", 1)),
    ]);
    let classes = classes(&game_in(&folder).unwrap());
    assert_eq!(classes[..3], ["own", "knight", "amazonian"]);
}

#[test]
fn a_fault_in_a_library_names_its_file() {
    let folder = folder(&[("game/game.toml", &manifest("../lib")), ("lib/a.toml", &class("a", 0))]);
    let [fault] = &faults(&game_in(&folder).unwrap())[..] else { panic!() };
    let file = folder.path().join("game").join("../lib").join("a.toml");
    assert!(fault.starts_with(&format!("{}:2:", file.display())), "{fault}");
}

#[test]
fn a_missing_folder_an_empty_one_and_a_circle_are_named() {
    let with_library = |text: &str| {
        let own = [("game/game.toml", &*manifest("../lib")), ("game/a.toml", &class("a", 1))];
        game_in(&folder(&[own[0], own[1], ("lib/game.toml", text), ("art/a.png", "")]))
    };
    for (text, part) in [
        (
            "extends = '../gone'",
            "2:11: error: \"../gone\" is no embedded game, and there is no folder",
        ),
        ("extends = ''", "2:11: error: `extends` is empty"),
        ("extends = ['a']", "2:11: error: \"extends\" must be text"),
        ("```", "Markdown code fence"),
    ] {
        let [fault] = &faults(&with_library(text).unwrap())[..] else { panic!("{text}") };
        assert!(fault.contains("lib") && fault.contains(part), "{fault}");
    }
    let error = |text| with_library(text).unwrap_err().to_string();
    assert!(error("extends = '../art'").ends_with("art, which has no .toml file"));
    for (text, links) in [("extends = '../game'", 2), ("extends = '.'", 1)] {
        let error = error(text);
        assert!(error.contains("in a circle") && error.matches(" -> ").count() == links, "{error}");
    }
}
