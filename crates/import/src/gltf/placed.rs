//! The meshes and colliders of a whole scene, and which of them stop bodies.

use std::{
    collections::{BTreeSet, HashMap},
    hash::{DefaultHasher, Hash, Hasher},
};

use gavel_sim::Aabb;
use glam::Vec3;

use super::parts::Part;
use crate::scene::{Location, Purpose, Scene};

/// One mesh or collider of one node, in the level's frame.
pub(super) struct Placed {
    pub place: Location,
    pub parts: Vec<Part>,
    pub purpose: Purpose,
    pub entity: Option<usize>,
    /// The physics body above it.
    pub body: Option<usize>,
}

impl Placed {
    fn is_mesh(&self) -> bool {
        matches!(self.purpose, Purpose::Whole | Purpose::Drawn)
    }
}

/// Gives each shape to its entity, or to the world. `has_shapes` is by body.
pub(super) fn settle(mut all: Vec<Placed>, has_shapes: &[bool], scene: &mut Scene) {
    for mesh in all.iter_mut().filter(|it| it.purpose == Purpose::Whole) {
        if mesh.body.is_some_and(|body| has_shapes[body]) {
            mesh.purpose = Purpose::Drawn;
        }
    }
    merge_duplicate_colliders(&mut all);
    // A level of colliders alone could not be seen.
    let has_meshes = all.iter().any(|it| it.is_mesh() && it.entity.is_none());
    let mut world = Vec::new();
    for Placed { place, parts, mut purpose, entity, .. } in all {
        if purpose == Purpose::Collider && !has_meshes && entity.is_none() {
            purpose = Purpose::Whole;
        }
        for part in parts {
            match entity {
                Some(it) => scene.entities[it].shapes.push(part.into_shape(place.clone(), purpose)),
                None => world.push((place.clone(), part, purpose)),
            }
        }
    }
    hollow_enclosing_shape(&mut world, scene);
    let shapes = world.into_iter().map(|(place, part, purpose)| part.into_shape(place, purpose));
    scene.world = shapes.collect();
}

/// A collider that was made from a mesh would double the level's size, so the mesh serves as both.
fn merge_duplicate_colliders(all: &mut Vec<Placed>) {
    if all.iter().all(|it| it.purpose != Purpose::Collider) {
        return;
    }
    let outline = |placed: &Placed| {
        let corners = placed.parts.iter().flat_map(|part| &part.vertices);
        let corners =
            BTreeSet::from_iter(corners.map(|&it| (it * 256.0).round().as_ivec3().to_array()));
        let mut hasher = DefaultHasher::new();
        (corners, placed.parts.iter().filter(|it| it.is_solid).count()).hash(&mut hasher);
        hasher.finish()
    };
    let meshes = all.iter().enumerate().filter(|(_, it)| it.is_mesh());
    let meshes: HashMap<u64, usize> = meshes.map(|(index, it)| (outline(it), index)).collect();
    for index in 0..all.len() {
        if all[index].purpose == Purpose::Collider
            && let Some(&twin) = meshes.get(&outline(&all[index]))
        {
            all[twin].purpose = Purpose::Whole;
            all[index].parts.clear();
        }
    }
    all.retain(|it| !it.parts.is_empty());
}

/// A shape around everything else is a room whose faces were never turned inwards.
fn hollow_enclosing_shape(world: &mut [(Location, Part, Purpose)], scene: &Scene) {
    let size = |part: &Part| Aabb::of(part.vertices.iter().copied()).size().element_product();
    let is_wall = |purpose| matches!(purpose, Purpose::Whole | Purpose::Collider);
    let walls = world.iter().enumerate().filter(|(_, it)| is_wall(it.2));
    let sizes = walls.map(|(index, (_, part, _))| (index, size(part)));
    let Some((largest, _)) = sizes.max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    let middle = |points: &[Vec3]| points.iter().sum::<Vec3>() / points.len() as f32;
    // An object's origin may be far from its mesh.
    let chests = scene.entities.iter().map(|entity| match entity.shapes.first() {
        Some(shape) => middle(shape.form.points()),
        None => entity.at + Vec3::Y,
    });
    // With no entity to tell, what lies flat on its top shows that it is a floor.
    let lift = if scene.entities.is_empty() { Vec3::Y * 0.05 } else { Vec3::ZERO };
    let mut all = chests.chain(world.iter().map(|(_, part, _)| middle(&part.vertices) + lift));
    let room = &world[largest].1;
    let has_contents = !scene.entities.is_empty()
        || world.iter().filter(|it| it.2 == world[largest].2).count() > 1;
    if room.is_solid && !room.triangles.is_empty() && has_contents && all.all(|it| room.holds(it)) {
        let room = &mut world[largest].1;
        room.is_solid = false;
        room.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
}
