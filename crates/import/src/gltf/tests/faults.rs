//! What unsound files give.

use super::*;

#[track_caller]
fn assert_refused(result: Result<Scene, Fault>, words: &str) {
    let message = result.map(drop).expect_err(words).message;
    assert!(message.contains(words), "expected {words:?} in {message:?}");
}

#[test]
fn each_fault_is_named() {
    let mut file = File::of(&TRIANGLE);
    let indices = file.accessor(&[0, 1, 3], U8, "SCALAR", 3);
    let sparse = json!({
        "count": 3, "values": { "bufferView": 0 },
        "indices": { "bufferView": 1, "componentType": U8 },
    });
    for (path, value, words) in [
        ("asset/version", json!("1.0"), "export it as glTF 2.0"),
        ("extensionsRequired", json!(["KHR_draco_mesh_compression"]), "with Draco off"),
        ("extensionsRequired", json!(["EXT_meshopt_compression"]), "meshopt compression off"),
        ("extensionsRequired", json!(["ACME_voxels"]), "\"ACME_voxels\""),
        ("scene", json!(1), "no scene 1"),
        ("nodes/0/children", json!([0]), "no cycle"),
        ("nodes/0/children", json!([5]), "no node 5"),
        ("nodes/0/mesh", json!(1), "no mesh 1"),
        ("meshes/0/primitives/0/attributes/POSITION", json!(9), "no accessor 9"),
        ("meshes/0/primitives/0/indices", json!(indices), "uses vertex 3, and has 3"),
        ("accessors/0/count", json!(4), "past the end of buffer view 0"),
        ("accessors/0/count", json!(u64::MAX), "at most 4194304 vertices"),
        ("accessors/0/type", json!("VEC2"), "must have 3 components"),
        ("accessors/0/sparse", sparse, "sparse index 3 is past its end"),
        ("bufferViews/0/byteOffset", json!(u64::MAX), "past the end of its buffer"),
        ("bufferViews/0/byteStride", json!(4), "stride"),
        ("buffers/0/byteLength", json!(99), "truncated"),
        ("buffers/0/uri", json!("data:;base64,!"), "not base64"),
        ("buffers/0/uri", json!("no such.bin"), "\"no such.bin\": cannot read it"),
    ] {
        assert_refused(read(&file.with(path, value).glb()), words);
    }
    assert_refused(read(b"\xff\xfe{\0}\0"), "UTF-16");
    assert_refused(read(b"glTF\x02\0\0\0\x04\0\0\0"), "damaged");
}

#[test]
fn a_file_cut_anywhere_is_truncated() {
    let file = File::of(&TRIANGLE);
    for bytes in [file.glb(), file.embedded()] {
        (4..bytes.len()).for_each(|length| assert_refused(read(&bytes[..length]), "truncated"));
    }
}

/// Each number in turn is replaced by extreme ones, and each byte is damaged.
#[test]
fn no_damage_panics_or_gives_a_point_that_is_not_a_number() {
    fn numbers(value: &Value, path: String) -> Vec<String> {
        let below = |step: &str, it| numbers(it, format!("{path}/{step}"));
        match value {
            Value::Number(_) => vec![path[1..].to_owned()],
            Value::Array(list) => {
                (0..).zip(list).flat_map(|(n, it)| below(&format!("{n}"), it)).collect()
            }
            Value::Object(map) => map.iter().flat_map(|(key, it)| below(key, it)).collect(),
            _ => Vec::new(),
        }
    }
    let mut file = File::of(&TRIANGLE).with("meshes/0/primitives/0/indices", 1);
    file.accessor(&[0, 1, 2], U8, "SCALAR", 3);
    let sparse = json!({
        "count": 1, "values": { "bufferView": 0, "byteOffset": 0 },
        "indices": { "bufferView": 1, "componentType": U8, "byteOffset": 0 },
    });
    let file = (file.with("accessors/0/sparse", sparse).with("bufferViews/0/byteStride", 12))
        .with("nodes/0/rotation", json!([0, 0, 0, 1]))
        .with("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", 0);
    let extremes = [json!(0), json!(2), json!(-1), json!(u32::MAX), json!(u64::MAX), json!(1e300)];
    let paths = numbers(&file.json, String::new());
    let edited = paths.iter().flat_map(|path| extremes.clone().map(|it| file.with(path, it).glb()));
    let damaged = (0..file.glb().len()).map(|at| {
        let mut bytes = file.glb();
        bytes[at] ^= 0x7f;
        bytes
    });
    let scenes: Vec<Scene> = edited.chain(damaged).filter_map(|it| read(&it).ok()).collect();
    assert!(scenes.len() > 50);
    for shape in scenes.iter().flat_map(|scene| &scene.world) {
        let (Form::Solid(points) | Form::Mesh { vertices: points, .. }) = &shape.form;
        assert!(points.iter().all(|point| point.is_finite()));
    }
}

#[test]
fn instancing_and_nesting_have_limits() {
    let strip: Vec<f32> = (0..3000).map(|n| (n * n % 1009) as f32).collect();
    let mut file = File::of(&strip).with("meshes/0/primitives/0/mode", 5);
    let zeros =
        file.push("accessors", json!({ "componentType": F32, "type": "VEC3", "count": 999 }));
    let many =
        file.with("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", zeros);
    assert_refused(read(&many.glb()), "at most 131072 solids and triangles");
    assert_refused(
        read(&many.with("accessors/1/count", 140_000).glb()),
        "131072 nodes and instances",
    );
    let wordy = many.with("nodes/0/extras", json!({ "class": "x".repeat(1 << 18) }));
    assert_refused(read(&wordy.glb()), "bytes of custom properties");

    let chain = |depth: usize, width: usize| {
        let nodes = (1..depth).map(|next| json!({ "children": vec![next; width] }));
        read(&file.with("nodes", nodes.chain([json!({ "mesh": 0 })]).collect::<Value>()).glb())
    };
    assert_eq!(chain(256, 1).unwrap().world.len(), 1);
    assert_refused(chain(257, 1), "at most 256 levels");
    assert_refused(chain(64, 2), "one parent");
    assert_refused(read(&b"{".repeat(600_000)), "JSON objects");
}

#[cfg(unix)]
#[test]
fn a_reference_cannot_leave_the_folder() {
    use std::os::unix::fs::symlink;

    let (file, top) = (File::of(&TRIANGLE), tempfile::tempdir().unwrap());
    let (folder, secret) = (top.path().join("level"), top.path().join("secret.bin"));
    fs::create_dir_all(folder.join("inner")).unwrap();
    fs::write(&secret, &file.buffer).unwrap();
    symlink(&secret, folder.join("link.bin")).unwrap();
    symlink(top.path(), folder.join("up")).unwrap();
    let read_from = |uri: &str| {
        let level = folder.join("level.gltf");
        fs::write(&level, file.with("buffers/0/uri", uri).json.to_string()).unwrap();
        crate::gltf::read(&level)
    };
    let (absolute, url) = (secret.display().to_string(), format!("file://{}", secret.display()));
    for uri in [
        "../secret.bin",
        "../no such.bin",
        "inner/../../secret.bin",
        "%2e%2E%2Fsecret.bin",
        "..\\secret.bin",
        "C:\\secret.bin",
        "link.bin",
        "up/secret.bin",
        &absolute,
        &url,
    ] {
        assert_refused(read_from(uri), "within its own folder");
    }
    assert_refused(read_from("inner"), "not a regular file");
    assert_refused(read_from("a%00b"), "cannot read it");
}
