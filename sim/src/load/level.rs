//! Loads a level in Gavel's own format: shapes, spawns and pickup places.

use gavel_protocol::{Angle, ClassId, to_units};
use glam::Vec3;

use super::Names;
use crate::{
    data::{Document, Fields, Value},
    defs::{ClassDef, Table},
    game::{PickupPlace, SpawnPoint},
    level::{Geometry, Level, ShapeError, Side},
    movement::Body,
};

const MAX_PLACES: usize = 4096;
const SIDES: &[(&str, Side)] =
    &[("+x", Side::PlusX), ("-x", Side::MinusX), ("+z", Side::PlusZ), ("-z", Side::MinusZ)];

pub(super) struct LoadedLevel {
    pub level: Level,
    pub spawns: Vec<SpawnPoint>,
    pub pickup_places: Vec<PickupPlace>,
}

/// Gives `None` if a value was wrong, which is then already reported.
type ShapeReader = fn(&Fields, &mut Geometry) -> Option<Result<(), ShapeError>>;

const SHAPES: &[(&str, ShapeReader)] = &[
    ("box", |fields, geometry| corners(fields).map(|(min, max)| geometry.add_box(min, max))),
    ("ramp", |fields, geometry| {
        let rises = fields.need("rises").choice(SIDES);
        corners(fields).zip(rises).map(|((min, max), rises)| geometry.add_ramp(min, max, rises))
    }),
    ("stairs", |fields, geometry| {
        let (rises, steps) =
            (fields.need("rises").choice(SIDES), fields.need("steps").integer(1..=1000));
        let (min, max) = corners(fields)?;
        Some(geometry.add_stairs(min, max, rises?, steps?))
    }),
    ("solid", |fields, geometry| {
        Some(geometry.add_solid(&every(fields.need("points"), Value::point)?))
    }),
    ("mesh", |fields, geometry| {
        let vertices = every(fields.need("vertices"), Value::point);
        let triangles = every(fields.need("triangles"), triangle);
        Some(geometry.add_mesh(&vertices?, &triangles?))
    }),
];

pub(super) fn load(
    document: &Document,
    names: &Names,
    classes: &Table<ClassId, ClassDef>,
) -> Option<LoadedLevel> {
    let file = document.open();
    let mut geometry = Geometry::default();
    for (key, read) in SHAPES {
        for shape in file.get(key).list() {
            if let Some(Err(error)) = read(&shape.fields(), &mut geometry) {
                shape.error(format_args!("bad {key}: {error}"));
            }
        }
    }
    let bounds = file.need("bounds");
    let level = corners(&bounds.fields()).and_then(|(min, max)| {
        Level::new(geometry, min, max).map_err(|error| bounds.error(error)).ok()
    });

    let spawns = file.get("spawn").at_most(MAX_PLACES);
    if spawns.list().next().is_none() {
        spawns.error("the level has no [[spawn]], so nobody could play");
    }
    let spawns = spawns
        .list()
        .take(MAX_PLACES)
        .filter_map(|entry| spawn(entry, level.as_ref(), classes))
        .collect();
    let places = file.get("pickup").at_most(MAX_PLACES).list();
    let pickup_places =
        places.filter_map(|entry| pickup_place(entry, level.as_ref(), names)).collect();
    Some(LoadedLevel { level: level?, spawns, pickup_places })
}

fn spawn(
    entry: Value,
    level: Option<&Level>,
    classes: &Table<ClassId, ClassDef>,
) -> Option<SpawnPoint> {
    let fields = entry.fields();
    let yaw = Angle::from_radians(fields.get("facing").radians(-360.0..=360.0).unwrap_or(0.0));
    let (feet, level) = (fields.need("at").point()?, level?);
    let is_cramped =
        |class: &ClassDef| Body::place(level, &class.physique, class.height(false), feet).is_none();
    if let Some((class, _)) = classes.iter().find(|(_, class)| is_cramped(class)) {
        let class = classes.name(class);
        entry.error(format_args!(
            "a {class} does not fit at this spawn: it is in a solid, or out of bounds"
        ));
    }
    Some(SpawnPoint { feet, yaw })
}

fn pickup_place(entry: Value, level: Option<&Level>, names: &Names) -> Option<PickupPlace> {
    let fields = entry.fields();
    let pickup = fields.need("kind").id(&names.pickups);
    let at = fields.need("at").point()?;
    if !level?.fits(Vec3::splat(0.05), at + Vec3::Y * 0.3) {
        entry.warn("nobody can reach this pickup: it is in a solid, or out of bounds");
    }
    Some(PickupPlace { pickup: pickup?, position: to_units(at) })
}

fn corners(fields: &Fields) -> Option<(Vec3, Vec3)> {
    let (min, max) = (fields.need("min").point(), fields.need("max").point());
    min.zip(max)
}

fn triangle(corners: Value) -> Option<[u32; 3]> {
    let indices = every(corners, |index| index.integer(0..=u32::MAX))?;
    indices.try_into().map_err(|_| corners.error("a triangle is three vertex numbers")).ok()
}

/// All the items of a list, if all are right. Each wrong one is reported.
fn every<'a, T>(list: Value<'a>, read: impl Fn(Value<'a>) -> Option<T>) -> Option<Vec<T>> {
    let items: Vec<Option<T>> = list.list().map(read).collect();
    items.into_iter().collect::<Option<_>>().filter(|_| list.is_present())
}
