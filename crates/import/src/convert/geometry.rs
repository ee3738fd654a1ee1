//! The level's static geometry, its bounds, and its hazards.

use std::collections::BTreeMap;

use gavel_sim::{Aabb, Geometry, Level, Matter, ShapeError};
use glam::Vec3;

use super::{Converter, fault, prop::MAX_SOLIDS, text, volume};
use crate::{
    Format,
    scene::{Fault, Form, Location, NOWHERE, Shape},
};

const MAX_COORDINATE: f32 = 4096.0;
/// The room above the highest shape and below the lowest, in metres.
const HEADROOM: f32 = 32.0;
const DEPTH: f32 = 8.0;
const VOID_THICKNESS: f32 = 2.0;
/// Water that is shallower is only a surface.
const LEAST_DEPTH: f32 = 0.05;
/// Seconds between two doses of a liquid's harm, or of the void's.
const HARM_PERIOD: f32 = 0.25;

/// What a shape is to a body that looks for a place to stand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Solid,
    /// Solid and invisible, as a hull around a level or a lid on it may be.
    Unseen,
    Sky,
    /// One that opens for anybody.
    Door,
    Water,
    Harm,
    /// A teleporter or a jump pad.
    Launcher,
}

const GROUND: [Part; 4] = [Part::Solid, Part::Unseen, Part::Sky, Part::Door];

/// The shapes that have been taken so far.
pub(super) struct StaticGeometry<'a> {
    /// Each is an entry of the level, by its list.
    entries: BTreeMap<&'static str, Vec<(&'a Location, String)>>,
    /// All that a body meets as a match begins, props included.
    parts: Vec<(Part, Form)>,
    bounds: Aabb,
    harmful: BTreeMap<Matter, Vec<(&'a Location, Vec<Vec3>)>>,
    pieces: usize,
    points: usize,
}

impl StaticGeometry<'_> {
    pub fn new() -> Self {
        let (entries, parts, harmful) = Default::default();
        Self { entries, parts, bounds: Aabb::EMPTY, harmful, pieces: 0, points: 0 }
    }

    /// Makes room for a prop's solids when they are moved by `offset`.
    pub fn enclose(&mut self, bounds: Aabb, offset: Vec3) {
        self.bounds =
            self.bounds.union(Aabb { min: bounds.min + offset, max: bounds.max + offset });
    }

    /// A prop's solids, where they are as a match begins.
    pub fn add_solids(&mut self, part: Part, solids: &[Vec<Vec3>], offset: Vec3) {
        let moved = |solid: &Vec<Vec3>| solid.iter().map(|&point| point + offset).collect();
        self.parts.extend(solids.iter().map(|solid| (part, Form::Solid(moved(solid)))));
    }

    /// A level in which these parts are solid and the rest is air, once the bounds are closed.
    pub fn level(&self, wanted: &[Part]) -> Result<Level, Fault> {
        let mut geometry = Geometry::default();
        for (_, form) in self.parts.iter().filter(|(part, _)| wanted.contains(part)) {
            // A prop that has moved out of reach holds nothing up.
            let _ = form.add_to(&mut geometry);
        }
        Level::new(geometry, self.bounds.min, self.bounds.max).map_err(fault)
    }

    /// Props count too, so that all that a client is sent has one bound.
    pub fn count(&mut self, pieces: usize, points: usize) -> Result<(), Fault> {
        (self.pieces, self.points) = (self.pieces + pieces, self.points + points);
        let (most_pieces, most_points) = (Level::MAX_PIECES, Level::MAX_POINTS);
        if self.pieces > most_pieces || self.points > most_points {
            return Err(fault(format!(
                "a level may have at most {most_pieces} solids and triangles, and {most_points} \
                 points and vertices"
            )));
        }
        Ok(())
    }
}

impl<'a> Converter<'a> {
    pub(super) fn add_shapes(&mut self, shapes: &'a [Shape], is_decor: bool) -> Result<(), Fault> {
        for shape in shapes {
            match self.matter_of(shape) {
                Some(Matter::Clip | Matter::Unseen) if is_decor => {}
                Some(matter) => {
                    self.add_shape(shape, if is_decor { Matter::Decor } else { matter })?
                }
                None => {}
            }
        }
        Ok(())
    }

    fn add_shape(&mut self, shape: &'a Shape, matter: Matter) -> Result<(), Fault> {
        if !matter.is_liquid() || matches!(shape.form, Form::Solid(_)) {
            return self.add_form(&shape.place, &shape.form, matter);
        }
        let depth = Aabb::of(shape.form.points().iter().copied()).size().y;
        if matter == Matter::Water && self.format == Format::Gltf && depth < LEAST_DEPTH {
            let message = "this water is a flat sheet, so nobody swims in it: make it a volume";
            self.warn(&shape.place, message);
        }
        let mut solids = self.convex(&shape.place, &shape.form).into_iter();
        solids.try_for_each(|points| self.add_form(&shape.place, &Form::Solid(points), matter))
    }

    /// The points of each convex solid that a form makes.
    pub(super) fn convex(&mut self, place: &Location, form: &Form) -> Vec<Vec<Vec3>> {
        let solids = volume::convex(form).into_iter();
        solids
            .filter_map(|it| it.map_err(|cause| self.warn_degenerate(place, cause)).ok())
            .collect()
    }

    fn warn_degenerate(&mut self, place: &Location, cause: ShapeError) {
        self.warn(place, format!("a degenerate shape is left out: {cause}"));
    }

    fn add_form(&mut self, place: &'a Location, form: &Form, matter: Matter) -> Result<(), Fault> {
        let (fixed, points) = (&mut self.fixed, form.points());
        let pieces = if let Form::Mesh { triangles, .. } = form { triangles.len() } else { 1 };
        fixed.count(pieces, points.len())?;
        if let Err(cause) = form.add_to(&mut Geometry::default()) {
            self.warn_degenerate(place, cause);
            return Ok(());
        }
        let harms = self.table.harms.iter().any(|harm| harm.0 == matter);
        let listed = text::list(points.iter().copied().map(text::point));
        let (list, mut keys) = match form {
            Form::Mesh { triangles, .. } => {
                let triangles =
                    text::list(triangles.iter().map(|[a, b, c]| format!("[{a},{b},{c}]")));
                ("mesh", format!("vertices = {listed}, triangles = {triangles}"))
            }
            Form::Solid(points) => {
                if harms {
                    fixed.harmful.entry(matter).or_default().push((place, points.clone()));
                }
                ("solid", format!("points = {listed}"))
            }
        };
        if matter != Matter::Solid {
            keys += &format!(", matter = '{}'", matter.name());
        }
        if matter != Matter::Decor {
            fixed.enclose(Aabb::of(points.iter().copied()), Vec3::ZERO);
            let part = match matter {
                _ if harms => Part::Harm,
                _ if matter.is_liquid() => Part::Water,
                Matter::Sky => Part::Sky,
                // A collider stands for something that is drawn.
                Matter::Unseen if self.format == Format::Gltf => Part::Solid,
                Matter::Clip | Matter::Unseen => Part::Unseen,
                _ => Part::Solid,
            };
            fixed.parts.push((part, form.clone()));
        }
        fixed.entries.entry(list).or_default().push((place, keys));
        self.note(format!("{} shape", matter.name()));
        Ok(())
    }

    /// Writes the shapes and the bounds. Gives a level to try places in.
    pub(super) fn close_level(&mut self) -> Result<Level, Fault> {
        let Aabb { min, max } = self.fixed.bounds;
        if !self.fixed.parts.iter().any(|(part, _)| GROUND.contains(part)) {
            return Err(fault("the level has nothing solid to stand on"));
        }
        let reach = Vec3::splat(MAX_COORDINATE);
        // A level that is one upright sheet still needs a volume.
        let max = text::snapped((max + Vec3::Y * HEADROOM).max(min + 1.0).min(reach));
        let min = text::snapped((min - Vec3::Y * DEPTH).max(-reach));
        let bounds =
            format!("bounds = {{ min = {}, max = {} }}", text::point(min), text::point(max));
        self.out.level.push(&bounds, 0, "");
        self.fixed.bounds = Aabb { min, max };
        for (list, entries) in std::mem::take(&mut self.fixed.entries) {
            self.write_list(list, entries);
        }

        let table = self.table;
        for (liquid, amount, kind) in &table.harms {
            let shapes = self.fixed.harmful.remove(liquid).unwrap_or_default();
            for (index, pool) in shapes.chunks(MAX_SOLIDS).enumerate() {
                let solids: Vec<Vec<Vec3>> = pool.iter().map(|(_, it)| it.clone()).collect();
                let name = format!("{}_{}", liquid.name(), index + 1);
                let harm = text::damage(amount * HARM_PERIOD, kind.as_deref());
                self.add_field(&name, pool[0].0, &solids, &text::touch("", HARM_PERIOD, &harm))?;
            }
        }
        let void = [Aabb { min, max: max.with_y(min.y + VOID_THICKNESS) }.corners().into()];
        let touch = text::touch("", HARM_PERIOD, &text::damage(f32::MAX, None));
        self.add_field("void", NOWHERE, &void, &touch)?;
        self.fixed.level(&GROUND)
    }

    /// Each entry is the keys of one table.
    pub(super) fn write_list(&mut self, list: &str, entries: Vec<(&Location, String)>) {
        self.out.level.push(&format!("{list} = ["), 0, "");
        for (place, keys) in entries {
            self.out.level.push(&format!("{{ {keys} }},"), place.line, &place.name);
        }
        self.out.level.push("]", 0, "");
    }
}
