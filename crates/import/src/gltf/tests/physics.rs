//! Colliders, triggers and other extensions.

use super::*;
use crate::scene::Purpose::{self, *};

const OUTWARDS: [usize; 6] = [0, 1, 2, 0, 2, 3];

fn omi(keys: Value) -> Value {
    json!({ "OMI_physics_body": keys })
}

fn khronos(key: &str, geometry: Value) -> Value {
    json!({ "KHR_physics_rigid_bodies": { key: { "geometry": geometry } } })
}

fn top(shape: &Shape) -> Vec3 {
    shape.form.points().iter().fold(Vec3::MIN, |top, &it| top.max(it))
}

fn purposes(shapes: &[Shape]) -> Vec<Purpose> {
    shapes.iter().map(|it| it.purpose).collect()
}

#[test]
fn each_shape_has_the_size_that_its_extension_means() {
    let cases = [
        (false, "box", json!({ "size": [2, 4, 6] }), [1.0, 2.0, 3.0]),
        (false, "sphere", json!({ "radius": 2 }), [2.0, 2.0, 2.0]),
        (false, "capsule", json!({ "radius": 1, "height": 5 }), [1.0, 2.5, 1.0]),
        (
            false,
            "capsule",
            json!({ "radiusTop": 1, "radiusBottom": 1, "height": 5 }),
            [1.0, 3.5, 1.0],
        ),
        (false, "cylinder", json!({}), [0.5, 1.0, 0.5]),
        (false, "convex", json!({ "mesh": 0 }), [1.0, 1.0, 1.0]),
        (false, "trimesh", json!({ "mesh": 0 }), [1.0, 1.0, 1.0]),
        (true, "capsule", json!({}), [0.25, 0.5, 0.25]),
        (
            true,
            "cylinder",
            json!({ "radiusTop": 0, "radiusBottom": 2, "height": 6 }),
            [2.0, 3.0, 2.0],
        ),
        (true, "plane", json!({ "sizeX": 8, "sizeZ": 2 }), [4.0, 0.0, 1.0]),
    ];
    for (is_khronos, kind, keys, wanted) in cases {
        let (list, user) = match is_khronos {
            true => ("KHR_implicit_shapes", khronos("collider", json!({ "shape": 0 }))),
            false => ("OMI_physics_shape", omi(json!({ "collider": { "shape": 0 } }))),
        };
        let node = json!({ "translation": [10, 0, 0], "scale": [1, 2, 1], "extensions": user });
        let scene = (File::cube(OUTWARDS).with("nodes/0", node))
            .with("extensions", json!({ list: { "shapes": [{ "type": kind, kind: keys }] } }))
            .with(
                "extensionsRequired",
                json!([list, "OMI_physics_body", "KHR_physics_rigid_bodies"]),
            )
            .scene();
        let ([shape], []) = (&scene.world[..], &scene.warnings[..]) else { panic!("{scene:?}") };
        let reach = (top(shape) - Vec3::X * 10.0) / Vec3::new(1.0, 2.0, 1.0);
        assert!(reach.abs_diff_eq(wanted.into(), 0.05), "{kind}: {reach}");
        assert_eq!(matches!(shape.form, Form::Solid(_)), kind != "plane", "{kind}");
    }
}

#[test]
fn a_bodys_meshes_leave_collisions_to_its_shapes() {
    let shapes = json!([{ "type": "sphere" }, { "type": "trimesh", "trimesh": { "mesh": 0 } }, { "type": "" }]);
    let scene = |body: Value, shape: Value, extras: Value| {
        let nodes = json!([
            { "name": "Gate", "children": [1, 2], "extensions": omi(body), "extras": extras },
            { "mesh": 0 },
            { "extensions": omi(shape) },
            { "mesh": 0, "translation": [5, 0, 0] },
        ]);
        (File::of(&TRIANGLE).with("nodes", nodes).with("scenes/0/nodes", json!([0, 3])))
            .with("extensions/OMI_physics_shape/shapes", shapes.clone())
            .scene()
    };
    let (fixed, area) = (json!({ "motion": { "type": "static" } }), json!({ "trigger": {} }));
    let dynamic = json!({ "motion": { "type": "dynamic" } });
    for (body, key, shape, wanted, warning) in [
        (&fixed, "collider", 0, &[Drawn, Collider, Whole][..], ""),
        (&fixed, "collider", 1, &[Whole, Whole], ""),
        (&fixed, "collider", 2, &[Whole, Whole], "its collider is left out: the shape"),
        (&fixed, "collider", 9, &[Whole, Whole], "its collider is left out: there is no shape 9"),
        (&dynamic, "collider", 0, &[Drawn, Collider, Whole], "this rigid body stays"),
        (&area, "trigger", 0, &[Drawn, Whole], "this trigger has no class"),
    ] {
        let scene = scene(body.clone(), json!({ key: { "shape": shape } }), Value::Null);
        let said = scene.warnings.first().map_or("", |it| &it.1);
        assert_eq!(purposes(&scene.world), wanted, "{body} {shape}");
        assert!(said.starts_with(warning) && said.is_empty() == warning.is_empty(), "{said}");
    }
    let scene =
        scene(area, json!({ "trigger": { "shape": 0 } }), json!({ "class": "trigger_hurt" }));
    assert_eq!(purposes(&scene.entities[0].shapes), [Drawn, Trigger]);
    assert_eq!(scene.entities[0].name.as_deref(), Some("Gate"));
}

#[test]
fn the_khronos_form_takes_its_mesh_from_a_node_or_by_number() {
    let file = |geometry: Value| {
        let nodes = json!([
            { "extensions": khronos("collider", geometry) },
            { "mesh": 0, "children": [2], "translation": [99, 0, 0] },
            { "mesh": 0, "translation": [0, 0, 3] },
        ]);
        File::of(&TRIANGLE).with("nodes", nodes)
    };
    assert_eq!(triangles(&file(json!({ "mesh": 0 })).scene().world).len(), 1);
    assert_eq!(triangles(&file(json!({ "node": 1 })).scene().world).len(), 2);
    let hull = file(json!({ "node": 1, "convexHull": true })).scene().world.remove(0);
    assert!(matches!(hull.form, Form::Solid(_)) && top(&hull) == Vec3::new(1.0, 1.0, 3.0));
    let circle = file(json!({ "node": 1 })).with("nodes/2/children", json!([1, 1]));
    assert!(read(&circle.glb()).unwrap_err().message.contains("levels of nested nodes"));
}

#[test]
fn the_colliders_of_early_godot_are_read() {
    let colliders =
        json!([{ "type": "box", "size": [4, 4, 4] }, { "type": "sphere", "isTrigger": true }]);
    let nodes = [0, 1].map(|it| json!({ "extensions": { "OMI_collider": { "collider": it } } }));
    let scene =
        (File::of(&TRIANGLE).with("nodes", json!(nodes)).with("scenes/0/nodes", json!([0, 1])))
            .with("extensions/OMI_collider/colliders", colliders)
            .scene();
    assert_eq!(Vec::from_iter(scene.world.iter().map(top)), [Vec3::splat(2.0)]);
}

#[test]
fn what_is_not_read_and_could_change_the_level_is_a_warning() {
    let file = File::of(&TRIANGLE);
    for (path, value, words) in [
        ("extensionsUsed", json!(["KHR_materials_unlit", "OMI_physics_gravity"]), "gravity"),
        ("nodes/0/extensions/ACME_portal", json!({}), "ACME_portal"),
        ("nodes/0/extensions/KHR_node_visibility/visible", json!(false), "hidden"),
        ("meshes/0/weights", json!([0.5]), "morph targets"),
        ("animations", json!([{}]), "animations"),
    ] {
        let scene = file.with(path, value).scene();
        assert!(matches!(&scene.warnings[..], [it] if it.1.contains(words)), "{scene:?}");
        assert_eq!(scene.world.is_empty(), words == "hidden");
    }
}
