//! Warnings and errors, and the places that they name.

use gavel_sim::{Diagnostic, Severity};

use super::*;

/// The line of the `{` that begins `part`.
fn line_of(text: &str, part: &str) -> usize {
    text[..text.find(part).unwrap()].lines().count() + 1
}

#[track_caller]
fn assert_says(fault: &Diagnostic, line: usize, words: &str) {
    assert!(fault.file.ends_with("my level.MAP") && fault.excerpt.is_empty(), "{fault:?}");
    assert!(fault.line == line && fault.message.contains(words), "{fault}\nnot {line}: {words}");
}

fn refusal(text: impl AsRef<[u8]>) -> Diagnostic {
    let last = import_into(arena(), text).unwrap_err().diagnostics.pop().unwrap();
    assert_eq!(last.severity, Severity::Error);
    last
}

#[test]
fn each_warning_names_its_place_and_the_rest_loads() {
    let open = brush(&sides([0, 0, 0], [9, 9, 9], "brick")[1..]);
    let flat = block([0, 0, 5], [32, 32, 5], "brick");
    let inverted = block([32, 32, 32], [0, 0, 0], "brick");
    let endless = block([0, 0, 0], [7, 7, 7], "brick").replace("( 7 7 7 )", "( nan 7 inf )");
    let far = block([0, 0, 0], [200_000, 8, 8], "brick");
    let patch = "{\npatchDef2\n{\nbrick\n( 3 3 0 0 0 )\n}\n}\n".to_owned();
    let tower = block([200, 200, 0], [400, 400, 400], "brick");
    let entities = [
        entity("misc_teapot", "", ""),
        entity("misc_teapot", "origin=1 1 1", ""),
        entity("info_player_deathmatch", "origin=300 300 24", ""),
        entity("info_player_deathmatch", "origin=0 -300 16", ""),
        entity("item_health", "origin=300 300 24", ""),
        trigger("trigger_teleport", "target=nowhere", [0, 0, 0], [8, 8, 8]),
        entity("func_door", "", ""),
        trigger("trigger_hurt", "dmg=1,5", [0, 0, 0], [8, 8, 8]),
        entity("item_cells", "origin=1 2", ""),
    ];
    let world = [&open, &flat, &inverted, &endless, &far, &patch, &tower].map(String::as_str);
    let text = map(&world.concat(), &entities);
    let wanted = [
        (&open, "entity 0, brush 1: a degenerate brush is left out: its faces do not close it"),
        (&flat, "entity 0, brush 2: a degenerate"),
        (&inverted, "brush 3: a degenerate brush is left out: its faces enclose nothing"),
        (&endless, "brush 4: a degenerate brush is left out: one of its coordinates"),
        (&far, "brush 5: a degenerate shape is left out: every coordinate must be"),
        (&patch, "brush 6: a damaged patch is left out"),
        (&entities[0], "entity 2: the unknown class \"misc_teapot\" is left out"),
        (&entities[1], "entity 3: the unknown class \"misc_teapot\" is left out"),
        (&entities[2], "entity 4: this spawn is embedded in a solid, or outside the level"),
        (&entities[3], "entity 5: this spawn is embedded in a solid, and is moved 0.25 m"),
        (&entities[4], "entity 6: this item is embedded"),
        (&entities[5], "entity 7: its target is \"nowhere\", which nothing is called"),
        (&entities[6], "entity 8: this \"func_door\" has no shape"),
        (&entities[7], "entity 9: \"dmg\" must be a number, not \"1,5\""),
        (&entities[8], "entity 10: \"origin\" must be three numbers"),
    ];
    for saved in [text.clone(), text.replace('\n', "\r\n")] {
        let imported = import(saved);
        assert_eq!(imported.warnings.len(), wanted.len(), "{:#?}", imported.warnings);
        for (warning, (part, words)) in imported.warnings.iter().zip(wanted) {
            assert_says(warning, line_of(&text, part), words);
        }
        assert_eq!((imported.found.things["spawn"], imported.found.things["solid shape"]), (2, 2));
        load(&imported);
    }
}

#[test]
fn a_file_that_is_cut_within_an_entity_is_refused() {
    let text = map("", &[]);
    let world_ends = text.find("}\n}\n").unwrap() + 3;
    for length in (0..text.len() - 1).step_by(7).chain([world_ends - 1, text.len() - 2]) {
        // The world alone is a whole level.
        if [world_ends, world_ends + 1].contains(&length) {
            continue;
        }
        let words = if length == 0 { "is empty" } else { "truncated" };
        let fault = refusal(&text[..length]);
        assert!(fault.message.contains(words), "{length}: {fault}");
    }
}

#[test]
fn an_error_says_what_is_wrong_and_where() {
    let text = map("", &[]);
    assert_says(
        &refusal(text.replace("( 1024 1024 0 )", "( 1024 x 0 )")),
        5,
        "brush 0: a face is wrong",
    );
    assert_says(&refusal("version = 1\n"), 1, "expected `{`");
    assert_says(&refusal(map("{\nbrushDef\n{\n( 1 2 )\n}\n}\n", &[])), 14, "expected a number");
    assert_says(&refusal(b"\xff\xfe{\0"), 0, "UTF-16");
    assert_says(&refusal("{ }\n".repeat(65_537)), 0, "at most 65536 entities");
    assert_says(&refusal(map(&"{ }\n".repeat(65_536), &[])), 0, "65536 brushes");
    assert_says(&refusal(map("", &vec![entity("trigger_relay", "", ""); 1000])), 0, "1000 props");

    let file = tempfile::Builder::new().suffix(".map").tempfile().unwrap();
    file.as_file().set_len(1 << 30).unwrap();
    let error = gavel_import::import(file.path(), arena()).unwrap_err();
    assert!(error.to_string().contains("at most 64 MiB"), "{error}");
}

#[test]
fn warnings_are_bounded_in_number_and_in_length() {
    let odd = |number| entity(&format!("odd\x1b{number}{}", "x".repeat(2000)), "", "");
    let warnings = import(map("", &Vec::from_iter((0..230).map(odd)))).warnings;
    assert_eq!(warnings.len(), 201);
    assert_says(&warnings[200], warnings[199].line, "30 more warnings");
    assert!(warnings.iter().all(|it| it.message.len() < 600 && !it.message.contains('\x1b')));
}

#[test]
fn keys_that_are_not_understood_are_warned_of() {
    let wall = block([0, 0, 0], [8, 8, 8], "brick");
    let things = [
        (entity("item_health", "origin=99 0 0; spawnflags=big", ""), "\"spawnflags\" must be"),
        (entity("func_static", "model=models/bridge.ase", ""), "its model is not read"),
        (entity("func_static", "rotation=0 1 0 -1 0 0 0 0 1", &wall), "\"rotation\" is not read"),
    ];
    let text = map("", &things.clone().map(|it| it.0));
    let warnings = import(&text).warnings;
    assert_eq!(warnings.len(), things.len(), "{warnings:?}");
    for (warning, (part, words)) in warnings.iter().zip(things) {
        assert_says(warning, line_of(&text, &part), words);
    }
}

#[test]
fn repeated_warnings_are_grouped_and_hide_no_other() {
    let open = brush(&sides([0, 0, 0], [9, 9, 9], "brick")[1..]);
    let lost = entity("info_player_deathmatch", "origin=0 0 -4000", "");
    let warnings = import(map(&open.repeat(210), &[lost])).warnings;
    let [brushes, spawn] = &warnings[..] else { panic!("{warnings:?}") };
    assert_says(brushes, 11, "every side (210 in all; also line 18, line 25, line 32, …)");
    assert!(spawn.message.contains("this spawn is embedded"), "{spawn}");
}

#[test]
fn a_fault_that_loading_finds_later_points_at_the_map() {
    let door = entity("func_door", "", &block([0, 0, 0], [8, 64, 64], "wood"));
    let text = map("", std::slice::from_ref(&door));
    let source =
        import(&text).source.with_file("a.toml", "version = 1\nprop.door_2.at = [0, 0, 0]");
    let faults = Game::load(&source, TickRate::DEFAULT).diagnostics;
    assert_says(&faults[0], line_of(&text, &door), "entity 2: prop \"door_2\" is already defined");
}

#[test]
fn what_hangs_over_the_void_is_left_out_and_what_hangs_over_a_floor_is_kept() {
    let entities = [
        entity("info_player_deathmatch", "origin=1200 0 24", ""),
        entity("item_health", "origin=1200 0 0", ""),
        entity("item_armor1", "origin=0 0 900", ""),
        // Only its edge is over the floor.
        entity("info_player_deathmatch", "origin=1036 0 24", ""),
        entity("info_player_deathmatch", "origin=1200 512 200", ""),
        trigger("trigger_push", "angle=180", [1168, 480, 0], [1232, 544, 64]),
    ];
    let text = map(&block([1500, 0, -32], [1532, 32, 0], "brick"), &entities);
    let imported = import(&text);
    assert_eq!(imported.warnings.len(), 2, "{:#?}", imported.warnings);
    assert_says(&imported.warnings[0], line_of(&text, &entities[0]), "spawn has no floor");
    assert_says(&imported.warnings[1], line_of(&text, &entities[1]), "item has no floor");
    assert_eq!(imported.found.things["spawn"], 3);
    let heights: Vec<f32> = load(&imported).pickup_places().map(|it| it.at.y).collect();
    assert!(matches!(heights[..], [height] if height.abs() < 0.01), "{heights:?}");
}

#[test]
fn an_item_that_is_sunk_in_a_sheet_lies_on_it_and_a_sheet_of_water_is_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    let corners = [-9.0_f32, 0.0, -9.0, 0.0, 0.0, 9.0, 9.0, 0.0, -9.0];
    fs::write(folder.path().join("a.bin"), corners.map(f32::to_le_bytes).concat()).unwrap();
    let scene = r#"{ "asset": { "version": "2.0" },
        "buffers": [{ "uri": "a.bin", "byteLength": 36 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "materials": [{ "name": "Water" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] },
            { "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "nodes": [{ "mesh": 0 }, { "mesh": 1, "translation": [0, -1, 0] }, { "mesh": 0, "translation": [0, -3, 0] },
            { "extras": { "class": "info_player_deathmatch" } },
            { "extras": { "class": "item_health" }, "translation": [1, -0.3, 0] }] }"#;
    let file = folder.path().join("a.gltf");
    fs::write(&file, scene).unwrap();
    let imported = gavel_import::import(&file, arena()).unwrap();
    assert!(matches!(&imported.warnings[..], [it] if it.message.contains("water is a flat sheet")));
    let game = load(&imported);
    let heights: Vec<f32> = game.pickup_places().map(|it| it.at.y).collect();
    assert!(matches!(heights[..], [height] if height.abs() < 0.01), "{heights:?}");
}
