//! Loads the shapes of a level in Gavel's own format.

use std::collections::BTreeMap;

use super::tiles::Tiles;
use crate::{
    data::{Fields, Value},
    level::{Geometry, Level, Matter, ShapeError, Side},
};

const SIDES: &[(&str, Side)] =
    &[("+x", Side::PlusX), ("-x", Side::MinusX), ("+z", Side::PlusZ), ("-z", Side::MinusZ)];

/// Gives `None` if a value was wrong, which is then already reported.
type ShapeReader = fn(&Fields, &mut Geometry) -> Option<Result<(), ShapeError>>;

const SHAPES: &[(&str, ShapeReader)] = &[
    ("box", |fields, geometry| fields.corners().map(|(min, max)| geometry.add_box(min, max))),
    ("ramp", |fields, geometry| {
        let rises = fields.get("rises").choice(SIDES);
        fields.corners().zip(rises).map(|((min, max), rises)| geometry.add_ramp(min, max, rises))
    }),
    ("stairs", |fields, geometry| {
        let (rises, steps) = (fields.get("rises").choice(SIDES), fields.get("steps").integer());
        let (min, max) = fields.corners()?;
        Some(geometry.add_stairs(min, max, rises?, steps?))
    }),
    ("solid", |fields, geometry| {
        Some(geometry.add_solid(&every(fields.get("points"), Value::point)?))
    }),
    ("mesh", |fields, geometry| {
        let vertices = every(fields.get("vertices"), Value::point);
        let triangles = every(fields.get("triangles"), triangle);
        Some(geometry.add_mesh(&vertices?, &triangles?))
    }),
];

pub(super) fn load(file: &Fields, tiles: &Tiles) -> Option<Level> {
    let mut layers: BTreeMap<Matter, Geometry> = BTreeMap::new();
    let (mut pieces, mut points) = (0, 0);
    for (key, read) in SHAPES {
        for shape in file.get(key).list() {
            for copy in tiles.copies(shape) {
                let fields = copy.fields();
                let matter: Matter = fields.word("matter");
                if matter.is_liquid() && *key == "mesh" {
                    fields.error("a mesh is hollow, so it cannot be a liquid");
                }
                let geometry = layers.entry(matter).or_default();
                let before = geometry.shape_count();
                match read(&fields, geometry) {
                    Some(Ok(())) => {}
                    Some(Err(error)) => {
                        shape.error(format_args!("bad {key}: {error}"));
                        break;
                    }
                    None => break,
                }
                // Counted as it grows: a few lines of stairs and tiles can ask for gigabytes.
                let added = geometry.cost_from(before);
                (pieces, points) = (pieces + added.0, points + added.1);
                if let Err(error) = Level::check_size(pieces, points) {
                    shape.error(error);
                    return None;
                }
            }
        }
    }
    let bounds = file.get("bounds");
    let (min, max) = bounds.fields().corners()?;
    Level::of_layers(layers, min, max).map_err(|error| bounds.error(error)).ok()
}

fn triangle(corners: Value) -> Option<[u32; 3]> {
    let indices = every(corners, Value::integer)?;
    indices.try_into().map_err(|_| corners.error("a triangle is three vertex numbers")).ok()
}

/// All the items of a list, if all are right. Each wrong one is reported.
fn every<'a, T>(list: Value<'a>, read: impl Fn(Value<'a>) -> Option<T>) -> Option<Vec<T>> {
    let items: Vec<Option<T>> = list.list().map(read).collect();
    items.into_iter().collect::<Option<_>>().filter(|_| list.is_present())
}
