//! Editors' files. What is imported must then load, or be refused with a message.

use std::{fs, sync::LazyLock};

use gavel_protocol::TickRate;
use gavel_sim::{Game, Source};
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64;

const MAP: u8 = 0;
const GLTF: u8 = 1;

/// With no spawns, so that ground is searched for.
const COLLIDERS: &str = r#"{ "asset": { "version": "2.0" },
    "extensions": { "KHR_implicit_shapes": { "shapes": [
        { "type": "box", "box": { "size": [6, 1, 6] } },
        { "type": "capsule", "capsule": { "radiusTop": 1, "height": 2 } },
        { "type": "cylinder", "cylinder": { "radius": 1 } }, { "type": "plane", "plane": { "sizeX": 2, "sizeZ": 2 } }] } },
    "nodes": [
        { "children": [1], "extensions": { "OMI_physics_body": { "motion": { "type": "static" } } } },
        { "extensions": { "OMI_physics_body": { "collider": { "shape": 0 } } } },
        { "name": "Gate", "translation": [2, 1, 2], "extras": { "class": "func_door" },
          "extensions": { "KHR_physics_rigid_bodies": { "collider": { "geometry": { "shape": 1 } },
              "trigger": { "geometry": { "node": 0, "convexHull": true } } } } }] }"#;

/// The first is quick to read, and the second has all that an import table names.
static GAMES: LazyLock<[Source; 2]> =
    LazyLock::new(|| ["swarm", "field"].map(|it| Source::embedded(it).expect("a shipped game")));

pub(crate) fn run(bytes: &[u8]) -> bool {
    let Some((kind, text)) = bytes.split_first() else { return false };
    let folder = TempDir::new().expect("a temporary folder");
    let file = folder.path().join(if kind % 2 == MAP { "level.map" } else { "level.gltf" });
    fs::write(&file, text).expect("room for a file");
    // Loading takes many times as long as all the rest.
    let is_loaded = xxh3_64(bytes).is_multiple_of(32);
    match gavel_import::import(&file, GAMES[usize::from(is_loaded)].clone()) {
        Ok(_) if !is_loaded => true,
        Ok(imported) => Game::load(&imported.source, TickRate::DEFAULT).game.is_some(),
        Err(error) => error.to_string().is_empty(),
    }
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let yard = include_str!("../../e2e/yard.map");
    let brush = |texture: &str| {
        let sides = [
            "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 )",
            "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 )",
            "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )",
            "( 64 0 0 ) ( 0 0 64 ) ( 0 64 0 )",
        ];
        format!(
            "{{\n{}}}\n",
            sides.map(|it| format!("{it} {texture} [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1\n")).concat()
        )
    };
    let keys = "\"targetname\" \"a\"\n\"target\" \"b\"\n\"wait\" \"2\"\n\"speed\" \"90\"\n\"spawnflags\" \"1\"\n";
    let corner = "{\n\"classname\" \"path_corner\"\n\"targetname\" \"b\"\n\"target\" \"a\"\n\"origin\" \"9 9 99\"\n}\n";
    let classes = [
        "func_door",
        "func_door_secret",
        "func_plat",
        "func_train",
        "func_button",
        "trigger_teleport",
        "trigger_push",
        "trigger_hurt",
        "trigger_multiple",
        "trigger_counter",
    ];
    let maps = classes.map(|class| {
        format!("{yard}\n{corner}{{\n\"classname\" \"{class}\"\n{keys}{}}}\n", brush("stone"))
    });
    let depot = include_bytes!("../../../examples/levels/depot.gltf");
    let row = |x: u8| format!("( ( {x} 0 0 0 0 ) ( {x} 32 {x} 0 0 ) ( {x} 64 0 0 0 ) )\n");
    let patch = format!(
        "{{ patchDef2 {{ stone ( 3 3 0 0 0 ) (\n{}) }} }}\n",
        [0, 32, 64].map(row).concat()
    );
    let matrix = "( ( 1 0 0 ) ( 0 1 0 ) ) liquids/lava 8 0 0";
    let faces = brush("?").replace("? [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1", matrix);
    let planes =
        ["-1 0 0 0", "0 -1 0 0", "0 0 -1 0", "1 1 1 -64"].map(|it| format!("( {it} ) {matrix}\n"));
    let later = format!(
        "{}\n{{\n\"classname\" \"func_group\"\n{patch}{{ brushDef {faces} }}\n{{ brushDef3 {{\n{} }} }}\n}}\n",
        yard.replace("info_player", "misc"),
        planes.concat()
    );
    let maps = maps.into_iter().chain([later]).map(|it| [&[MAP], it.as_bytes()].concat());
    let json = [&(depot.len() as u32).to_le_bytes()[..], b"JSON", depot].concat();
    let glb =
        [&[GLTF], &b"glTF\x02\0\0\0"[..], &(json.len() as u32 + 12).to_le_bytes(), &json].concat();
    maps.chain([[&[GLTF], &depot[..]].concat(), glb, [&[GLTF], COLLIDERS.as_bytes()].concat()])
        .collect()
}
