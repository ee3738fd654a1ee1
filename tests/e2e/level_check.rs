//! What `check` lists and draws of a level.

use std::fs;

use serde_json::json;

use crate::support::{assert_has, gavel};

const DEPOT: &str = include_str!("../../examples/levels/depot.gltf");

/// A yard, a cell with no door, a tower with no stairs, and a balcony that one can only drop from.
/// One spawn is in the air.
const YARD: &str = "version = 1
bounds = { min = [-15, -1, -15], max = [15, 14, 15] }
box = [
    { min = [-15, -1, -15], max = [15, 0, 15] },
    { min = [10, 0, 10], max = [10.2, 14, 15] }, { min = [10, 0, 10], max = [15, 14, 10.2] },
    { min = [-2, 0, -2], max = [2, 8, 2] },
    { min = [-15, 0, -15], max = [-11, 3.5, -11] },
]
spawn = [{ at = [5, 7, 0], facing = 90 }, { at = [13, 0, 13] }, { at = [-13, 3.5, -13] }]
pickup = [{ kind = 'health', at = [0, 8, 0] }, { kind = 'ammo', at = [9.7, 0, 12] }]
hazard = [{ area = 'fire_pit', at = [-8, 0, 8] }]";

#[test]
fn what_cannot_be_reached_is_listed_and_ringed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("<a&b>.toml"), YARD).unwrap();
    let report =
        gavel(folder.path(), "check --map <a&b>.toml --json --draw a.svg").exited(0).json();
    let unreachable = json!([
        { "pickup": null, "at": [13.0, 0.0, 13.0] },
        { "pickup": "health", "at": [0.0, 8.0, 0.0] },
    ]);
    assert_eq!((&report["level"]["unreachable"], &report["warnings"]), (&unreachable, &json!(2)));
    assert_eq!(report["level"]["pickups"], json!({ "ammo": 1, "health": 1 }));

    let drawing = fs::read_to_string(folder.path().join("a.svg")).unwrap();
    let beside_the_legend = |class| drawing.matches(&format!("class=\"{class}\"")).count() - 1;
    assert_eq!(["spawn", "pickup", "unreachable"].map(beside_the_legend), [3, 2, 2]);
    assert!(["cut_off", "hazard", "link drop"].into_iter().all(|it| beside_the_legend(it) > 0));
    assert_has(&drawing, "rotate(-90)\"><title>spawn at [5.0, 7.0, 0.0]");
    assert_has(&drawing, ">&lt;a&amp;b&gt;.toml<");

    gavel(folder.path(), "check --map <a&b>.toml --strict").exited(1);
    gavel(folder.path(), "check --draw <a&b>.toml").exited(2);
}

#[test]
fn an_imported_level_is_listed_and_its_entities_are_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("depot.gltf"), DEPOT).unwrap();
    let ended = gavel(folder.path(), "check --map depot.gltf --strict");
    for words in [
        "2 func_door",
        "spawns       8\n",
        "pickups      11: 4 ammo",
        " door",
        "0 pickups, 0 spawns",
    ] {
        assert_has(&ended.exited(0).stdout, words);
    }
    let on_a_pillar = DEPOT.replace("\"translation\": [0, 1.5, 0]", "\"translation\": [0, 6, 6.7]");
    fs::write(folder.path().join("depot.gltf"), on_a_pillar).unwrap();
    let warning =
        "warning: node \"Armour\": no spawn leads to the \"heavy_armour\" at [0.0, 6.0, 6.7]";
    assert_has(&gavel(folder.path(), "check --map depot.gltf").exited(0).stdout, warning);
}

#[test]
fn an_enemy_that_is_larger_than_any_player_is_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("playable = false\nmind = 'hunter'\nmovement.width = 2", 1),
        ("playable = false\nmind = 'hunter'\nmovement.height = 3", 1),
        ("playable = false\nmind = 'hunter'", 0),
        ("playable = false\nmovement.width = 2", 0),
        ("mind = 'hunter'\nmovement.width = 0.9", 0),
    ];
    for (keys, warnings) in cases {
        let game = format!(
            "version = 1\nname = 'lair'\nextends = 'arena'\nmode.kind = 'deathmatch'
            [class.ogre]\n{keys}
            attributes = {{ health = 9, max_health = 9, mana = 0, max_mana = 0, stamina = 0, max_stamina = 0 }}"
        );
        fs::write(folder.path().join("game.toml"), game).unwrap();
        let ended = gavel(folder.path(), "check .");
        let said = &ended.exited(0).stdout;
        assert_eq!(said.matches("class \"ogre\": it is larger than").count(), warnings, "{said}");
    }
}
