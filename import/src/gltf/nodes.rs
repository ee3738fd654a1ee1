//! Walks the scene's nodes, and puts their meshes and entities in the level's frame.

use std::{collections::BTreeSet, mem, rc::Rc};

use glam::{Affine3A, DVec3, DVec4, Mat4, Quat, Vec3, Vec4};

use super::{
    accessor::Accessors,
    budget::Budget,
    document::{Document, Instancing, Node},
    fault, fault_at, item,
    mesh::Surface,
    parts::{Part, parts},
    place,
    properties::Properties,
};
use crate::scene::{Fault, Place, Scene};

pub(super) fn scene(document: &Document, data: Accessors) -> Result<Scene, Fault> {
    let mut walk = Walk {
        document,
        data,
        meshes: vec![None; document.meshes.len()],
        seen: vec![false; document.nodes.len()],
        world: Vec::new(),
        scene: Scene::default(),
        nodes: Budget::NODES,
        pieces: Budget::PIECES,
        points: Budget::POINTS,
        owned: Budget::OWNED,
        properties: Budget::PROPERTY_BYTES,
    };
    let top = Parent { frame: Affine3A::IDENTITY, entity: None, depth: 0 };
    for root in roots(document).map_err(fault)? {
        walk.visit(root, top)?;
    }
    let Walk { mut world, mut scene, .. } = walk;
    hollow_the_room(&mut world, &scene);
    scene.world = world.into_iter().map(|(place, part)| part.into_shape(place)).collect();
    Ok(scene)
}

/// Of the default scene, or the first; with no scenes, every node that is nobody's child.
fn roots(document: &Document) -> Result<Vec<usize>, String> {
    if document.scene.is_some() || !document.scenes.is_empty() {
        return Ok(item(&document.scenes, "scene", document.scene.unwrap_or(0))?.nodes.clone());
    }
    let children: BTreeSet<&usize> = document.nodes.iter().flat_map(|it| &it.children).collect();
    Ok((0..document.nodes.len()).filter(|index| !children.contains(index)).collect())
}

/// A shape around everything else is a room whose faces were never turned inwards.
fn hollow_the_room(world: &mut [(Place, Part)], scene: &Scene) {
    let size = |part: &Part| {
        let points = || part.vertices.iter().copied();
        let corners = points().reduce(Vec3::min).zip(points().reduce(Vec3::max));
        corners.map_or(0.0, |(min, max)| (max - min).element_product())
    };
    let sizes = world.iter().map(|(_, part)| size(part)).enumerate();
    let Some((largest, _)) = sizes.max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    let middle = |points: &[Vec3]| points.iter().sum::<Vec3>() / points.len() as f32;
    // An object's origin may be far from its mesh.
    let chests = scene.entities.iter().map(|entity| match entity.shapes.first() {
        Some(shape) => middle(shape.form.points()),
        None => entity.at + Vec3::Y,
    });
    let mut all = chests.chain(world.iter().map(|(_, part)| middle(&part.vertices)));
    let room = &world[largest].1;
    if room.is_solid && !scene.entities.is_empty() && all.all(|point| room.holds(point)) {
        world[largest].1.is_solid = false;
    }
}

struct Walk<'a> {
    document: &'a Document,
    data: Accessors<'a>,
    /// Each is read once, however often it is placed.
    meshes: Vec<Option<Rc<[Part]>>>,
    seen: Vec<bool>,
    world: Vec<(Place, Part)>,
    scene: Scene,
    nodes: Budget,
    pieces: Budget,
    points: Budget,
    owned: Budget,
    properties: Budget,
}

#[derive(Clone, Copy)]
struct Parent {
    frame: Affine3A,
    /// The entity that its meshes belong to.
    entity: Option<usize>,
    depth: usize,
}

impl Walk<'_> {
    fn visit(&mut self, index: usize, parent: Parent) -> Result<(), Fault> {
        let node = item(&self.document.nodes, "node", index).map_err(fault)?;
        let place = place("node", index, node.name.as_deref());
        if mem::replace(&mut self.seen[index], true) {
            let message = "it is reached twice: a node may have one parent, and no cycle";
            return Err(fault_at(&place)(message.to_owned()));
        }
        let own = self.place(node, &place, parent).map_err(fault_at(&place))?;
        node.children.iter().try_for_each(|&child| self.visit(child, own))
    }

    fn place(&mut self, node: &Node, place: &Place, parent: Parent) -> Result<Parent, String> {
        let frame = parent.frame * local_frame(node);
        let mut own = Parent { frame, depth: parent.depth + 1, ..parent };
        Budget::DEPTH.allows(own.depth)?;
        let (mut properties, mut parts) = (Properties::default(), Rc::default());
        if let Some(mesh) = node.mesh {
            parts = self.mesh(mesh)?;
            properties.add(&self.document.meshes[mesh].extras, &mut self.properties)?;
        }
        properties.add(&node.extras, &mut self.properties)?;
        self.scene.warnings.extend(properties.doubt().map(|it| (place.clone(), it)));
        let frames = match &node.extensions.instancing {
            Some(instancing) => self.instances(instancing)?,
            None => vec![Affine3A::IDENTITY],
        };
        self.nodes.spend(frames.len().max(1))?;
        for frame in frames.into_iter().map(|instance| frame * instance) {
            if !frame.is_finite() {
                if !parts.is_empty() || properties.has_class() {
                    let message = "its transform is not a number, so it is left out";
                    self.scene.warnings.push((place.clone(), message.to_owned()));
                }
                continue;
            }
            if let Some(entity) = properties.entity(place, frame, &mut self.properties)? {
                own.entity = Some(self.scene.entities.len());
                self.scene.entities.push(entity);
            }
            for part in parts.iter() {
                // An entity's mesh may only mark its place, so the level counts it later, if at all.
                if own.entity.is_some() {
                    self.owned.spend(part.vertices.len() + part.triangles.len())?;
                } else {
                    self.points.spend(part.vertices.len())?;
                }
                let part = part.moved(frame);
                if !part.vertices.iter().all(|vertex| vertex.is_finite()) {
                    let message = "a shape that reaches infinity is left out";
                    self.scene.warnings.push((place.clone(), message.to_owned()));
                    continue;
                }
                match own.entity {
                    Some(it) => self.scene.entities[it].shapes.push(part.into_shape(place.clone())),
                    None => {
                        self.pieces.spend(if part.is_solid { 1 } else { part.triangles.len() })?;
                        self.world.push((place.clone(), part));
                    }
                }
            }
        }
        Ok(own)
    }

    fn mesh(&mut self, index: usize) -> Result<Rc<[Part]>, String> {
        let mesh = item(&self.document.meshes, "mesh", index)?;
        if let Some(parts) = &self.meshes[index] {
            return Ok(Rc::clone(parts));
        }
        let place = place("mesh", index, mesh.name.as_deref());
        let (surface, reasons) = Surface::of(mesh, &mut self.data)
            .map_err(|cause| format!("{}: {cause}", place.name))?;
        self.scene.warnings.extend(reasons.into_iter().map(|it| (place.clone(), it.to_owned())));
        Budget::POINTS.allows(surface.vertices.len())?;
        Ok(Rc::clone(self.meshes[index].insert(parts(&surface, &self.document.materials).into())))
    }

    fn instances(&mut self, instancing: &Instancing) -> Result<Vec<Affine3A>, String> {
        let of = |name: &str| instancing.attributes.get(name).copied();
        let moves = of("TRANSLATION").map(|it| self.data.read::<3>(it)).transpose()?;
        let turns = of("ROTATION").map(|it| self.data.read::<4>(it)).transpose()?;
        let scales = of("SCALE").map(|it| self.data.read::<3>(it)).transpose()?;
        let counts = [
            moves.as_ref().map(Vec::len),
            turns.as_ref().map(Vec::len),
            scales.as_ref().map(Vec::len),
        ];
        let count = counts.into_iter().flatten().max().unwrap_or(1);
        if counts.into_iter().flatten().any(|other| other != count) {
            return Err("its instances' attributes differ in length".to_owned());
        }
        Budget::NODES.allows(count)?;
        let instance = |n: usize| {
            let vector = |list: &Vec<[f64; 3]>| DVec3::from(list[n]).as_vec3();
            let turn = turns.as_ref().map(|list| DVec4::from(list[n]).as_vec4());
            composed(moves.as_ref().map(vector), turn, scales.as_ref().map(vector))
        };
        Ok((0..count).map(instance).collect())
    }
}

fn local_frame(node: &Node) -> Affine3A {
    match &node.matrix {
        Some(columns) => Affine3A::from_mat4(Mat4::from_cols_array(columns)),
        None => composed(
            node.translation.map(Vec3::from),
            node.rotation.map(Vec4::from),
            node.scale.map(Vec3::from),
        ),
    }
}

fn composed(translation: Option<Vec3>, rotation: Option<Vec4>, scale: Option<Vec3>) -> Affine3A {
    // A rotation written with few digits is not of unit length.
    let rotation = rotation.and_then(Vec4::try_normalize).map_or(Quat::IDENTITY, Quat::from_vec4);
    let (scale, translation) = (scale.unwrap_or(Vec3::ONE), translation.unwrap_or_default());
    Affine3A::from_scale_rotation_translation(scale, rotation, translation)
}
