//! A glTF scene as Godot exports it.

use serde_json::json;

use super::*;

#[test]
fn colliders_make_a_floor_a_named_door_and_a_teleporter() {
    let shapes =
        [[40, 1, 40], [1, 6, 6]].map(|size| json!({ "type": "box", "box": { "size": size } }));
    let with = |key: &str, shape: u8| json!({ "OMI_physics_body": { key: { "shape": shape } } });
    let scene = json!({
        "asset": { "version": "2.0" },
        "extensions": { "OMI_physics_shape": { "shapes": shapes } },
        "nodes": [
            { "translation": [0, -0.5, 0], "extensions": with("collider", 0) },
            { "name": "VaultDoor", "translation": [4, 3, 0], "extensions": with("collider", 1),
              "extras": { "class": "func_door", "angle": -1, "speed": 20 } },
            { "translation": [8, 3, 0], "extensions": with("trigger", 1),
              "extras": { "class": "trigger_teleport", "target": "Exit" } },
            { "name": "Exit", "translation": [0, 0, 9], "extras": { "class": "target_position", "angle": 0 } },
            { "translation": [14, 3, 9], "extensions": with("collider", 1) },
            { "translation": [-9, 0, 0], "extensions": { "OMI_spawn_point": {} } },
        ],
    });
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("level.gltf");
    fs::write(&file, scene.to_string()).unwrap();
    let scenario = "version = 1\n[[scenario]]\nname = 'it'\nlevel = 'game'
        cast.ann = { class = 'gunslinger', team = 'red', facing = -90 }
        steps = [{ who = 'ann', hold = ['forward'] },
            { time = 3, who = 'ann', expect = { position = [13, 0, 9], at = { VaultDoor = 'Open' } } }]";
    passes(gavel_import::import(&file, arena()).unwrap(), scenario.to_owned());
}

#[test]
fn two_props_whose_nodes_have_one_name_get_a_warning() {
    let body = json!({ "OMI_physics_body": { "collider": { "shape": 0 } } });
    let door = |y: u8| {
        json!({ "name": "Vault", "translation": [0, y, 0], "extensions": body,
            "extras": { "class": "func_door", "angle": -1 } })
    };
    let shape = json!({ "type": "box", "box": { "size": [9, 1, 9] } });
    let scene = json!({
        "asset": { "version": "2.0" },
        "extensions": { "OMI_physics_shape": { "shapes": [shape] } },
        "nodes": [{ "extensions": body }, door(9), door(19)],
    });
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("level.gltf");
    fs::write(&file, scene.to_string()).unwrap();
    let warnings = gavel_import::import(&file, arena()).unwrap().warnings;
    let told = warnings.iter().filter(|it| it.message.contains("prop is \"Vault_2\": rename one"));
    assert_eq!(told.count(), 1, "{warnings:?}");
}
