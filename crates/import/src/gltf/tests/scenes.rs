//! What sound files give.

use super::*;

const FIRST: [[i32; 3]; 3] = [[0, 0, 0], [1, 0, 0], [0, 1, 0]];
const OUTWARDS: [usize; 6] = [0, 1, 2, 0, 2, 3];
const QUARTER_TURN: [f32; 4] = [0.0, 0.7, 0.0, 0.7];

#[test]
fn a_buffer_may_be_a_chunk_a_data_uri_or_a_file_nearby() {
    let file = File::of(&TRIANGLE).with("images", json!([{ "uri": "../missing.png" }]));
    let file = file.with("extensionsRequired", json!(["KHR_texture_basisu"]));
    let with_mark = ["\u{feff}".as_bytes(), &file.embedded(), b"\r\n"].concat();
    for bytes in [file.glb(), file.embedded(), with_mark] {
        assert_eq!(triangles(&read(&bytes).unwrap().world), [FIRST]);
    }
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("my data")).unwrap();
    fs::write(folder.path().join("my data/é.bin"), &file.buffer).unwrap();
    for uri in ["my%20data/%C3%A9.bin", "./my data/é.bin", "my data\\é.bin"] {
        let level = folder.path().join("level.gltf");
        fs::write(&level, file.with("buffers/0/uri", uri).json.to_string()).unwrap();
        assert_eq!(triangles(&crate::gltf::read(&level).unwrap().world), [FIRST]);
    }
}

#[test]
fn transforms_nest_and_a_mirror_keeps_faces_outwards() {
    let nodes = json!([
        { "mesh": 0, "translation": [99, 0, 0] },
        { "children": [2, 3], "translation": [10, 0, 0], "rotation": QUARTER_TURN, "scale": [2, 1, 1] },
        { "mesh": 0, "matrix": [1, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1] },
        { "mesh": 0, "scale": [-1, 1, 1] },
    ]);
    let file = File::of(&TRIANGLE).with("nodes", nodes).with("scene", 1);
    let file = file.with("scenes", json!([{ "nodes": [0] }, { "nodes": [1] }, {}]));
    let expected = [[[10, 0, -2], [10, 0, -4], [10, 3, -2]], [[10, 0, 0], [10, 1, 0], [10, 0, 2]]];
    assert_eq!(triangles(&file.scene().world), expected);
    let with_no_scenes = file.with("scenes", json!([])).with("scene", Value::Null);
    assert_eq!(with_no_scenes.scene().world.len(), 3);
}

#[test]
fn instances_lie_within_their_node() {
    let mut file = File::of(&TRIANGLE).with("nodes/0/translation", json!([0, 5, 0]));
    let moves = file.accessor(&floats(&[0.0, 0.0, 0.0, 7.0, 0.0, 0.0]), F32, "VEC3", 2);
    let turns = [0, 0, 0, i16::MAX, 0, 23170, 0, 23170].map(i16::to_le_bytes);
    let turns = file.accessor(turns.as_flattened(), I16, "VEC4", 2);
    let attributes = json!({ "TRANSLATION": moves, "ROTATION": turns });
    let file = file.with("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", attributes);
    let scene = file.with("accessors/2/normalized", true).scene();
    let expected = [[[0, 5, 0], [1, 5, 0], [0, 6, 0]], [[7, 5, 0], [7, 5, -1], [7, 6, 0]]];
    assert_eq!(triangles(&scene.world), expected);
}

#[test]
fn indices_of_every_width_make_lists_strips_and_fans() {
    let [a, b, c, d] = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]];
    let square =
        File::of(&[d, c, b, a].as_flattened().iter().map(|&it| it as f32).collect::<Vec<_>>());
    for (component, width) in [(U8, 1), (U16, 2), (U32, 4)] {
        let mut file = square.with("meshes/0/primitives/0/indices", 1);
        let indices = [3_u32, 2, 1, 0].map(|index| index.to_le_bytes()[..width].to_vec());
        file.accessor(&indices.concat(), component, "SCALAR", 4);
        let read =
            |mode: u8| triangles(&file.with("meshes/0/primitives/0/mode", mode).scene().world);
        assert_eq!(read(4), [[a, b, c]]);
        assert_eq!(read(5), [[a, b, c], [b, d, c]]);
        assert_eq!(read(6), [[b, c, a], [c, d, a]]);
    }
}

#[test]
fn positions_may_be_strided_quantised_or_sparse() {
    let strided = File::of(&[9.0, 0.0, 0.0, 0.0, 9.0, 1.0, 0.0, 0.0, 9.0, 0.0, 1.0, 0.0]);
    let strided = strided.with("bufferViews/0/byteStride", 16).with("accessors/0/byteOffset", 4);
    assert_eq!(triangles(&strided.with("accessors/0/count", 3).scene().world), [FIRST]);

    let mut small = File::of(&[]).with("meshes/0/primitives/0/attributes/POSITION", 1);
    small.accessor(&[0, 0, 0, 0x80, 0, 0, 0, 0x7f, 0], 5120, "VEC3", 3);
    assert_eq!(triangles(&small.scene().world), [[[0, 0, 0], [-128, 0, 0], [0, 127, 0]]]);
    let normalised = small.with("accessors/1/normalized", true).scene();
    assert_eq!(triangles(&normalised.world), [[[0, 0, 0], [-1, 0, 0], [0, 1, 0]]]);

    let mut file = File::of(&[3.0; 9]);
    let (indices, values) = (file.view(&[1, 2]), file.view(&floats(&TRIANGLE[3..])));
    let sparse = json!({
        "count": 2, "values": { "bufferView": values },
        "indices": { "bufferView": indices, "componentType": U8 },
    });
    let file = file.with("accessors/0/sparse", sparse);
    assert_eq!(triangles(&file.scene().world), [[[3, 3, 3], FIRST[1], FIRST[2]]]);
    assert_eq!(triangles(&file.with("accessors/0/bufferView", Value::Null).scene().world), [FIRST]);
}

#[test]
fn only_a_closed_convex_shape_that_faces_outwards_is_solid() {
    let cube = File::cube(OUTWARDS);
    let is_solid = |file: &File| matches!(file.scene().world[0].form, Form::Solid(_));
    assert!(is_solid(&cube) && is_solid(&cube.with("nodes/0/scale", json!([-3, 1, 2]))));
    assert!(!is_solid(&File::cube([0, 2, 1, 0, 3, 2])), "a room");
    assert!(!is_solid(&cube.with("accessors/0/count", 30)), "an open box");
    assert!(!is_solid(&cube.with("nodes/0/scale", json!([1, 0, 1]))), "a floor");

    let with_spawns = |places: [[i32; 3]; 2]| {
        let mut file = cube.with("nodes/0/scale", json!([9, 9, 9]));
        for at in places {
            file.push("nodes", json!({ "translation": at, "extras": { "class": "spawn" } }));
        }
        file.with("scenes/0/nodes", json!([0, 1, 2]))
    };
    assert!(!is_solid(&with_spawns([[4, 0, 4], [2, 0, 2]])), "a room with its faces outwards");
    assert!(is_solid(&with_spawns([[4, 0, 4], [2, 9, 2]])));
}

#[test]
fn extras_make_entities_that_own_the_meshes_below_them() {
    let extras = json!({
        "Class": " func_door ", "speed": 2.5, "spawnflags": 4.0, "toggle": true, "angle": -1,
        "colour": [1, 0, 0], "an_add_on": { "class": "no" },
    });
    let nodes = json!([
        { "name": "Door", "children": [1, 2], "translation": [1, 2, 3], "extras": extras },
        { "mesh": 0, "extras": "only a note" },
        { "rotation": QUARTER_TURN, "extras": { "classname": "spawn" } },
    ]);
    let file =
        File::of(&TRIANGLE).with("nodes", nodes).with("materials", json!([{ "name": "clip" }]));
    let scene = file.with("meshes/0/primitives/0/material", 0).scene();
    let [door, spawn] = &scene.entities[..] else { panic!("{scene:?}") };
    assert_eq!((&*door.class, &*door.place.name), ("func_door", "node \"Door\""));
    let keys = json!({ "speed": "2.5", "spawnflags": "4", "toggle": "1", "colour": "1 0 0" });
    assert_eq!(json!(door.keys), keys);
    assert_eq!(triangles(&door.shapes), [[[1, 2, 3], [2, 2, 3], [1, 3, 3]]]);
    assert_eq!((&*door.shapes[0].materials[0], scene.world.len()), ("clip", 0));
    let vectors = [door.direction, spawn.at, spawn.direction].map(rounded);
    assert_eq!(vectors, [[0, 1, 0], [1, 2, 3], [-1, 0, 0]]);

    let on_the_mesh = File::of(&TRIANGLE).with("meshes/0/extras", json!({ "class": "func_wall" }));
    assert_eq!(on_the_mesh.scene().entities[0].shapes.len(), 1);
}

#[test]
fn what_has_no_surface_is_a_warning() {
    let file = File::of(&TRIANGLE);
    for (file, words) in [
        (file.with("meshes/0/primitives/0/mode", 0), "points and lines"),
        (file.with("meshes/0/primitives/0/mode", 3), "points and lines"),
        (file.with("meshes/0/primitives/0/attributes", json!({})), "no positions"),
        (file.with("nodes/0/scale", json!([1e39, 1, 1])), "transform is not a number"),
        (File::of(&[f32::NAN; 9]), "corner that is not a number"),
    ] {
        let scene = file.scene();
        assert!(scene.world.is_empty() && scene.warnings[0].1.contains(words), "{scene:?}");
    }
}

#[test]
fn a_chunk_of_an_unknown_kind_is_passed_over() {
    let file = File::of(&TRIANGLE);
    let mut bytes = File { json: serde_json::from_slice(&file.embedded()).unwrap(), ..file }.glb();
    let kind = bytes.windows(4).rposition(|it| it == b"BIN\0").unwrap();
    bytes[kind..][..4].copy_from_slice(b"NOTE");
    assert_eq!(triangles(&read(&bytes).unwrap().world), [FIRST]);
}

#[test]
fn many_primitives_may_index_one_large_accessor() {
    let mut file = File::of(&TRIANGLE.repeat(10_000));
    let indices = file.accessor(&[0, 1, 2], U8, "SCALAR", 3);
    let primitive = json!({ "attributes": { "POSITION": 0 }, "indices": indices });
    let scene = file.with("meshes/0/primitives", vec![primitive; 200]).scene();
    assert_eq!(triangles(&scene.world), [FIRST; 200]);
}

#[test]
fn markers_do_not_use_up_the_levels_triangles() {
    let mut file =
        File::of(&TRIANGLE.repeat(1000)).with("nodes/0/extras", json!({ "class": "spawn" }));
    let moves = file.accessor(&floats(&[0.0; 3 * 140]), F32, "VEC3", 140);
    let path = "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes";
    assert_eq!(file.with(path, json!({ "TRANSLATION": moves })).scene().entities.len(), 140);
}

#[test]
fn a_room_is_hollow_though_a_doors_origin_is_outside_it() {
    let mut file = File::cube(OUTWARDS).with("nodes/0/scale", json!([9, 9, 9]));
    let door =
        json!({ "translation": [-5, 0, 0], "children": [2], "extras": { "class": "func_door" } });
    file.push("nodes", door);
    file.push("nodes", json!({ "mesh": 0, "translation": [8, 1, 1] }));
    let scene = file.with("scenes/0/nodes", json!([0, 1])).scene();
    assert!(matches!(scene.world[0].form, Form::Mesh { .. }));
}

#[test]
fn a_facing_that_cannot_be_used_is_a_warning() {
    for (key, words) in [("angle", "must be a number"), ("angles", "turn the object")] {
        let extras = json!({ "class": "spawn", key: "0 90 0" });
        let scene = File::of(&TRIANGLE).with("nodes/0/extras", extras).scene();
        assert!(scene.warnings[0].1.contains(words), "{scene:?}");
    }
}
