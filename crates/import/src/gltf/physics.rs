//! Colliders and triggers: `OMI_physics_body` and `OMI_physics_shape`, the `OMI_collider` of Godot
//! before 4.3, and `KHR_physics_rigid_bodies` with `KHR_implicit_shapes` or its draft.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde_json::Value;

use super::{
    document::{Document, Node},
    shortened,
};
use crate::hull::MAX_POINTS;

/// The side of a plane that has no end, in metres.
pub(super) const ENDLESS: f32 = 200.0;
const MAX_SIDES: usize = 24;

/// What the physics extensions say of one node.
#[derive(Default)]
pub(super) struct Physics {
    /// It groups the shapes below it.
    pub is_body: bool,
    pub is_trigger_body: bool,
    /// Forces would move it.
    pub is_dynamic: bool,
    /// Each with whether it is a trigger. An error says why it cannot be used.
    pub shapes: Vec<(Result<Collider, String>, bool)>,
}

/// In its node's frame.
pub(super) enum Collider {
    Convex(Vec<Vec3>),
    /// Its size along x and z, where that has an end.
    Plane([Option<f32>; 2]),
    Mesh {
        index: usize,
        is_hull: bool,
    },
    /// The meshes of a node and of all below it.
    Node {
        index: usize,
        is_hull: bool,
    },
}

impl Physics {
    /// `in_trigger` is whether the body above it is a trigger.
    pub fn of(node: &Node, document: &Document, in_trigger: bool) -> Self {
        let (mut physics, extensions) = (Self::default(), &node.extensions.others);
        let listed = |lists: &[&str], key: &str, index: usize| {
            let list = lists.iter().find_map(|&name| document.extensions.get(name));
            let shape = list.and_then(|list| list[key].get(index));
            shape.ok_or_else(|| format!("there is no shape {index}"))
        };
        let families: [(&str, &[&str]); 2] = [
            ("OMI_physics_body", &["OMI_physics_shape", "KHR_implicit_shapes"]),
            ("KHR_physics_rigid_bodies", &["KHR_implicit_shapes", "KHR_collision_shapes"]),
        ];
        for (name, lists) in families {
            let Some(body) = extensions.get(name) else { continue };
            let is_omi = |it: &&str| it.starts_with("OMI") && document.extensions.get(it).is_some();
            let is_khronos = !lists.iter().any(is_omi);
            let (motion, kind) =
                (&body["motion"], body["motion"]["type"].as_str().or(body["type"].as_str()));
            physics.is_body |= motion.is_object() || kind.is_some();
            physics.is_trigger_body |= kind == Some("trigger");
            physics.is_dynamic |= match kind {
                Some(kind) => matches!(kind, "dynamic" | "rigid" | "vehicle"),
                None => motion.is_object() && motion["isKinematic"] != true,
            };
            for (key, is_trigger) in [("collider", false), ("trigger", true)] {
                let Some(user) = body.get(key) else { continue };
                let geometry = user.get("geometry").unwrap_or(user);
                let is_hull = geometry["convexHull"] == true;
                let collider = match ["shape", "mesh", "node"].map(|key| index(&geometry[key])) {
                    [Some(index), ..] => listed(lists, "shapes", index)
                        .and_then(|shape| collider(shape, is_khronos, is_hull)),
                    [_, Some(index), _] => Ok(Collider::Mesh { index, is_hull }),
                    [.., Some(index)] => Ok(Collider::Node { index, is_hull }),
                    _ if geometry["shape"].is_null() || geometry["shape"] == -1 => {
                        physics.is_body = true;
                        physics.is_trigger_body |= is_trigger;
                        continue;
                    }
                    _ => Err("its `shape` is no index".to_owned()),
                };
                physics.shapes.push((collider, is_trigger));
            }
        }
        for (name, key) in [("OMI_collider", "collider"), ("OMI_physics_shape", "shape")] {
            let Some(user) = extensions.get(name) else { continue };
            let shape =
                index(&user[key]).map_or(Ok(user), |it| listed(&[name], &format!("{key}s"), it));
            let is_marked =
                |it: &Value| it["isTrigger"] == true || parameters(it)["isTrigger"] == true;
            let is_trigger =
                in_trigger || physics.is_trigger_body || shape.clone().is_ok_and(is_marked);
            physics.shapes.push((shape.and_then(|it| collider(it, false, false)), is_trigger));
        }
        physics
    }
}

fn index(value: &Value) -> Option<usize> {
    // Godot may write a whole number as `1.0`.
    value.as_f64().filter(|it| *it >= 0.0 && it.fract() == 0.0).map(|it| it as usize)
}

/// They are under the name of its type, or in early files beside it.
fn parameters(shape: &Value) -> &Value {
    shape["type"].as_str().and_then(|kind| shape.get(kind)).unwrap_or(shape)
}

fn collider(shape: &Value, is_khronos: bool, is_hull: bool) -> Result<Collider, String> {
    let (kind, given) = (shape["type"].as_str().unwrap_or_default(), parameters(shape));
    let length = |value: &Value| {
        let length = value.as_f64().map(|it| it as f32).filter(|it| it.is_finite() && *it >= 0.0);
        length.ok_or_else(|| format!("a size of its {kind} is not a number of metres"))
    };
    let number = |key: &str| given.get(key).map(length).transpose();
    let radius = number("radius")?;
    let or = |key, otherwise: f32| number(key).map(|it| it.unwrap_or(otherwise));
    let end = |key| or(key, radius.unwrap_or(if is_khronos { 0.25 } else { 0.5 }));
    let height = |usual: f32| or("height", if is_khronos { 0.5 } else { usual });
    Ok(match kind {
        "box" => {
            let size = match given.get("size") {
                Some(size) => Vec3::new(length(&size[0])?, length(&size[1])?, length(&size[2])?),
                None => Vec3::ONE,
            };
            let corner = |n: i32| glam::ivec3(n & 1, n >> 1 & 1, n >> 2).as_vec3() - 0.5;
            Collider::Convex((0..8).map(|n| corner(n) * size).collect())
        }
        "sphere" => capsule(radius.unwrap_or(0.5), radius.unwrap_or(0.5), 0.0),
        "capsule" => {
            // Godot writes one `radius`, and the height from tip to tip. The specifications have
            // two, and the height between the centres of the ends.
            let between = match radius {
                Some(radius) => (height(2.0)? - 2.0 * radius).max(0.0),
                None => height(1.0)?,
            };
            capsule(end("radiusBottom")?, end("radiusTop")?, between)
        }
        "cylinder" => {
            let half = height(2.0)? / 2.0;
            lathe(vec![Vec2::new(end("radiusBottom")?, -half), Vec2::new(end("radiusTop")?, half)])
        }
        "plane" => Collider::Plane([number("sizeX")?, number("sizeZ")?]),
        "convex" | "hull" | "trimesh" | "mesh" => Collider::Mesh {
            index: index(&given["mesh"]).ok_or_else(|| format!("its {kind} names no mesh"))?,
            is_hull: is_hull || matches!(kind, "convex" | "hull") || given["convexHull"] == true,
        },
        _ => return Err(format!("the shape {:?} is not read", shortened(kind))),
    })
}

fn capsule(bottom: f32, top: f32, between: f32) -> Collider {
    let quarter = [Vec2::X, Vec2::from_angle(TAU / 12.0), Vec2::from_angle(TAU / 6.0), Vec2::Y];
    let upper = quarter.map(|way| way * top + Vec2::Y * between / 2.0);
    let lower = quarter.map(|way| (way * bottom + Vec2::Y * between / 2.0) * Vec2::new(1.0, -1.0));
    lathe(upper.into_iter().rev().chain(lower).collect())
}

/// Turns an outline about the y axis, in as many steps as a solid has points for.
fn lathe(mut outline: Vec<Vec2>) -> Collider {
    outline.dedup();
    let (tips, rings): (Vec<Vec2>, Vec<Vec2>) = outline.into_iter().partition(|it| it.x == 0.0);
    let sides = ((MAX_POINTS - tips.len()) / rings.len().max(1)).min(MAX_SIDES) & !1;
    let ways = (0..sides).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32));
    let around = ways
        .flat_map(|way| rings.iter().map(move |it| Vec3::new(way.x * it.x, it.y, way.y * it.x)));
    Collider::Convex(around.chain(tips.iter().map(|it| Vec3::Y * it.y)).collect())
}
