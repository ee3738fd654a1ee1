//! The triangles of the level and of its props.

use gavel_sim::{Matter, Rules};
use glam::Vec3;
use godot::prelude::*;

/// The corners of each matter's triangles, by the matter's name.
pub fn level(rules: &Rules) -> VarDictionary {
    let mut all = VarDictionary::new();
    for &matter in Matter::ALL {
        all.set(&matter.name().to_variant(), &corners(rules.level().triangles_of(matter)));
    }
    all
}

/// By each prop's name: its `triangles` in its own frame, where that frame is as authored, and
/// whether it is only a volume to touch.
pub fn props(rules: &Rules) -> VarDictionary {
    let mut all = VarDictionary::new();
    for (id, def) in rules.props().iter() {
        let facing = Basis::from_axis_angle(Vector3::UP, def.facing.radians());
        let is_trigger = !def.solid && def.senses_touch() && !def.is_usable();
        let mut shape = VarDictionary::new();
        for (key, value) in [
            ("triangles", corners(def.shape.triangles())),
            ("rest", Transform3D::new(facing, vector(def.at)).to_variant()),
            ("trigger", is_trigger.to_variant()),
        ] {
            shape.set(&key.to_variant(), &value);
        }
        all.set(&rules.props().name(id).to_variant(), &shape.to_variant());
    }
    all
}

/// Godot's front faces run clockwise.
fn corners(triangles: impl Iterator<Item = [Vec3; 3]>) -> Variant {
    PackedVector3Array::from_iter(triangles.flat_map(|[a, b, c]| [a, c, b]).map(vector))
        .to_variant()
}

fn vector(it: Vec3) -> Vector3 {
    Vector3::new(it.x, it.y, it.z)
}
