//! Walks the scene's nodes, and puts their meshes and entities in the level's frame.

use std::{collections::BTreeSet, mem, rc::Rc};

use gavel_sim::Geometry;
use glam::{Affine3A, Mat4, Quat, Vec4};
use serde_json::json;

use super::{
    accessor::Accessors,
    budget::Budget,
    document::{Document, Instancing, Node},
    fault, item,
    mesh::Surface,
    parts::{Part, parts},
    physics::{Collider, ENDLESS, Physics},
    place,
    placed::{Placed, settle},
    properties::Properties,
};
use crate::{
    hull::outermost,
    scene::{Entity, Fault, Location, Purpose, Scene},
};

type Shape = (Rc<[Part]>, Purpose);

/// Also the class of the entity that it makes.
const SPAWN_POINT: &str = "OMI_spawn_point";

pub(super) fn scene(document: &Document, data: Accessors) -> Result<Scene, Fault> {
    let mut walk = Walk {
        document,
        data,
        meshes: vec![None; document.meshes.len()],
        seen: vec![false; document.nodes.len()],
        placed: Vec::new(),
        bodies: Vec::new(),
        spawn_points: Vec::new(),
        scene: Scene::default(),
        nodes: Budget::NODES,
        pieces: Budget::PIECES,
        points: Budget::POINTS,
        owned: Budget::OWNED,
        properties: Budget::PROPERTY_BYTES,
    };
    for root in roots(document).map_err(fault)? {
        walk.visit(root, Parent::default())?;
    }
    let Walk { placed, bodies, spawn_points, mut scene, .. } = walk;
    // They come last, so that they change no other entity's number.
    scene.entities.extend(spawn_points);
    settle(placed, &bodies, &mut scene);
    target_by_name(&mut scene.entities);
    Ok(scene)
}

/// A node's name serves as its `targetname`, if something targets that and nothing else has it.
fn target_by_name(entities: &mut [Entity]) {
    let values = |key| entities.iter().filter_map(move |it| it.keys.get(key).cloned());
    let named: BTreeSet<String> = values("targetname").collect();
    let wanted: BTreeSet<String> = values("target").chain(values("killtarget")).collect();
    for Entity { name, keys, .. } in entities {
        if let Some(name) = name.as_ref().filter(|&it| wanted.contains(it) && !named.contains(it)) {
            keys.entry("targetname".to_owned()).or_insert_with(|| name.clone());
        }
    }
}

/// Of the default scene, or the first; with no scenes, every node that is nobody's child.
fn roots(document: &Document) -> Result<Vec<usize>, String> {
    if document.scene.is_some() || !document.scenes.is_empty() {
        return Ok(item(&document.scenes, "scene", document.scene.unwrap_or(0))?.nodes.clone());
    }
    let children: BTreeSet<&usize> = document.nodes.iter().flat_map(|it| &it.children).collect();
    Ok((0..document.nodes.len()).filter(|index| !children.contains(index)).collect())
}

struct Walk<'a> {
    document: &'a Document,
    data: Accessors<'a>,
    /// Each is read once, however often it is placed.
    meshes: Vec<Option<Rc<[Part]>>>,
    seen: Vec<bool>,
    placed: Vec<Placed>,
    /// For each physics body, whether it has shapes of its own, which its meshes then leave collisions to.
    bodies: Vec<bool>,
    spawn_points: Vec<Entity>,
    scene: Scene,
    nodes: Budget,
    pieces: Budget,
    points: Budget,
    owned: Budget,
    properties: Budget,
}

#[derive(Clone, Copy, Default)]
struct Parent {
    frame: Affine3A,
    /// The entity that its meshes belong to.
    entity: Option<usize>,
    body: Option<usize>,
    is_trigger: bool,
    is_hidden: bool,
    depth: usize,
}

impl Walk<'_> {
    fn visit(&mut self, index: usize, parent: Parent) -> Result<(), Fault> {
        let node = item(&self.document.nodes, "node", index).map_err(fault)?;
        let place = place("node", index, node.name.as_deref());
        if mem::replace(&mut self.seen[index], true) {
            let message = "it is reached twice: a node may have one parent, and no cycle";
            return Err(place.fault(message));
        }
        let own = self.place(node, &place, parent).map_err(|it| place.fault(it))?;
        node.children.iter().try_for_each(|&child| self.visit(child, own))
    }

    fn place(&mut self, node: &Node, place: &Location, parent: Parent) -> Result<Parent, String> {
        let frame = parent.frame * local_frame(node);
        let mut own = Parent { frame, depth: parent.depth + 1, ..parent };
        Budget::DEPTH.allows(own.depth)?;
        let (mut properties, mut parts) = (Properties::default(), Rc::<[Part]>::default());
        if let Some(mesh) = node.mesh {
            parts = self.mesh(mesh)?;
            let mesh = &self.document.meshes[mesh];
            properties.add(&mesh.extras, &mut self.properties)?;
            let mut weights =
                node.weights.as_array().or(mesh.weights.as_array()).into_iter().flatten();
            if !node.skin.is_null() || weights.any(|it| it.as_f64() != Some(0.0)) {
                self.scene.warn(place, "its skin and morph targets are not applied to its mesh");
            }
        }
        properties.add(&node.extras, &mut self.properties)?;
        self.scene.warnings.extend(properties.facing_warning().map(|it| (place.clone(), it)));
        let extension = |name: &str| node.extensions.others.get(name);
        own.is_hidden |= extension("KHR_node_visibility").is_some_and(|it| it["visible"] == false);
        let mut spawn_point = Properties::default();
        if let Some(given) = extension(SPAWN_POINT).filter(|_| !properties.has_class()) {
            let keys = json!({ "class": SPAWN_POINT, "team": given["team"] });
            spawn_point.add(&keys, &mut self.properties)?;
        }
        let mut shapes = self.colliders(node, place, &mut own)?;
        let purpose = if shapes.is_empty() { Purpose::Whole } else { Purpose::Drawn };
        if own.is_hidden && own.entity.is_none() && !properties.has_class() && !parts.is_empty() {
            self.scene.warn(place, "its mesh is hidden, so it is left out");
        } else if !parts.is_empty() {
            shapes.push((parts, purpose));
        }
        let frames = match &node.extensions.instancing {
            Some(instancing) => self.instances(instancing)?,
            None => vec![Affine3A::IDENTITY],
        };
        self.nodes.spend(frames.len().max(1))?;
        for frame in frames.into_iter().map(|instance| frame * instance) {
            if !frame.is_finite() {
                if !shapes.is_empty() || properties.has_class() {
                    self.scene.warn(place, "its transform is not a number, so it is left out");
                }
                continue;
            }
            let mut entity = |of: &Properties| of.entity(node, place, frame, &mut self.properties);
            self.spawn_points.extend(entity(&spawn_point)?);
            if let Some(entity) = entity(&properties)? {
                own.entity = Some(self.scene.entities.len());
                self.scene.entities.push(entity);
            }
            for (parts, purpose) in &shapes {
                self.put(parts, *purpose, place, Parent { frame, ..own })?;
            }
        }
        Ok(own)
    }

    fn put(
        &mut self,
        parts: &[Part],
        purpose: Purpose,
        place: &Location,
        at: Parent,
    ) -> Result<(), String> {
        let Parent { frame, entity, body, .. } = at;
        if purpose == Purpose::Trigger && entity.is_none() {
            self.scene.warn(place, "this trigger has no class, so it does nothing");
            return Ok(());
        }
        // An entity's mesh may only mark its place, and a collider may be a mesh's twin, so the
        // level counts those later, if at all.
        let is_counted = entity.is_none() && purpose != Purpose::Collider;
        let mut moved = Vec::new();
        for part in parts {
            if is_counted {
                self.points.spend(part.vertices.len())?;
            } else {
                self.owned.spend(part.vertices.len() + part.triangles.len())?;
            }
            let part = part.moved(frame);
            if !part.vertices.iter().all(|vertex| vertex.is_finite()) {
                self.scene.warn(place, "a shape that reaches infinity is left out");
                continue;
            }
            if is_counted {
                self.pieces.spend(if part.is_solid { 1 } else { part.triangles.len() })?;
            }
            moved.push(part);
        }
        self.placed.push(Placed { place: place.clone(), parts: moved, purpose, entity, body });
        Ok(())
    }

    /// A node's colliders and triggers, in its own frame. If it is a body, `own` becomes that.
    fn colliders(
        &mut self,
        node: &Node,
        place: &Location,
        own: &mut Parent,
    ) -> Result<Vec<Shape>, String> {
        let physics = Physics::of(node, self.document, own.is_trigger);
        if physics.is_body {
            (own.body, own.is_trigger) = (Some(self.bodies.len()), physics.is_trigger_body);
            self.bodies.push(false);
        }
        if physics.is_dynamic {
            let message = "this rigid body stays where it is, as forces move nothing in a level";
            self.scene.warn(place, message);
        }
        let mut shapes = Vec::new();
        for (collider, is_trigger) in physics.shapes {
            let parts = match collider {
                Ok(collider) => self.collider(collider, place)?,
                Err(cause) => {
                    self.scene.warn(place, format!("its collider is left out: {cause}"));
                    continue;
                }
            };
            if parts.is_empty() {
                self.scene.warn(place, "its collider is left out: it has no triangles");
                continue;
            }
            if let Some(body) = own.body.filter(|_| is_trigger == own.is_trigger) {
                self.bodies[body] = true;
            }
            let purpose = if is_trigger { Purpose::Trigger } else { Purpose::Collider };
            shapes.push((parts.into(), purpose));
        }
        Ok(shapes)
    }

    fn collider(&mut self, collider: Collider, place: &Location) -> Result<Vec<Part>, String> {
        let mut parts = Vec::new();
        let is_hull = match collider {
            Collider::Convex(points) => return Ok(vec![Part::hull(points)]),
            Collider::Plane([x, z]) => {
                if x.is_none() || z.is_none() {
                    self.scene.warn(place, format!("its endless plane is cut to {ENDLESS} m"));
                }
                return Ok(vec![Part::sheet(x.unwrap_or(ENDLESS), z.unwrap_or(ENDLESS))]);
            }
            Collider::Mesh { index, is_hull } => {
                self.gather_mesh(index, Affine3A::IDENTITY, &mut parts).map(|()| is_hull)?
            }
            Collider::Node { index, is_hull } => {
                self.gather(index, Affine3A::IDENTITY, 0, &mut parts).map(|()| is_hull)?
            }
        };
        let hull =
            is_hull.then(|| outermost(parts.iter().flat_map(|it| it.vertices.iter().copied())));
        // A flat one blocks as its triangles.
        let hull = hull.filter(|points| Geometry::default().add_solid(points).is_ok());
        Ok(hull.map_or(parts, |points| vec![Part::hull(points)]))
    }

    /// The meshes of a node and of all below it, which need not be in the scene.
    fn gather(
        &mut self,
        index: usize,
        frame: Affine3A,
        depth: usize,
        parts: &mut Vec<Part>,
    ) -> Result<(), String> {
        let nodes = &self.document.nodes;
        let node = item(nodes, "node", index)?;
        Budget::DEPTH.allows(depth)?;
        self.nodes.spend(usize::from(depth > 0))?;
        node.mesh.map_or(Ok(()), |mesh| self.gather_mesh(mesh, frame, parts))?;
        node.children.iter().try_for_each(|&child| {
            self.gather(child, frame * local_frame(item(nodes, "node", child)?), depth + 1, parts)
        })
    }

    fn gather_mesh(
        &mut self,
        index: usize,
        frame: Affine3A,
        parts: &mut Vec<Part>,
    ) -> Result<(), String> {
        for part in self.mesh(index)?.iter() {
            self.owned.spend(part.vertices.len() + part.triangles.len())?;
            parts.push(part.moved(frame));
        }
        Ok(())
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
        let length = |list: &Option<Vec<_>>| list.as_ref().map(Vec::len);
        let counts = [length(&moves), turns.as_ref().map(Vec::len), length(&scales)];
        let count = counts.into_iter().flatten().max().unwrap_or(1);
        if counts.into_iter().flatten().any(|other| other != count) {
            return Err("its instances' attributes differ in length".to_owned());
        }
        Budget::NODES.allows(count)?;
        fn nth<const N: usize>(list: &Option<Vec<[f64; N]>>, n: usize) -> Option<[f32; N]> {
            Some(list.as_ref()?[n].map(|it| it as f32))
        }
        Ok((0..count).map(|n| composed(nth(&moves, n), nth(&turns, n), nth(&scales, n))).collect())
    }
}

fn local_frame(node: &Node) -> Affine3A {
    if let Some(columns) = &node.matrix {
        return Affine3A::from_mat4(Mat4::from_cols_array(columns));
    }
    composed(node.translation, node.rotation, node.scale)
}

fn composed(offset: Option<[f32; 3]>, turn: Option<[f32; 4]>, scale: Option<[f32; 3]>) -> Affine3A {
    // A rotation written with few digits is not of unit length.
    let turn = turn.and_then(|it| Vec4::from(it).try_normalize());
    let (scale, offset) = (scale.unwrap_or([1.0; 3]).into(), offset.unwrap_or_default().into());
    Affine3A::from_scale_rotation_translation(
        scale,
        turn.map_or(Quat::IDENTITY, Quat::from_vec4),
        offset,
    )
}
