//! Reads a `.map` of Quake, Quake 2 or Quake 3.

mod brush;
mod flags;
mod layers;
mod patch;
mod primitive;
mod scanner;

use std::{fs::File, io::Read, path::Path};

use gavel_sim::{Level, NotText, decode_text, defs::ImportTable};
use glam::{DVec3, Vec3};

use self::{
    primitive::{Face, Primitive},
    scanner::RawEntity,
};
use crate::{
    Format,
    scene::{Entity, Fault, Form, Location, Purpose, Scene, Shape, fault},
};

const MAX_BYTES: u64 = 64 << 20;
/// In a map's units.
const USUAL_GRAVITY: f32 = 800.0;
const NO_ROOM_FOR_PATCHES: &str =
    "a curved patch is left out, as the level has no room for them all";

type Primitives<'a> = Vec<(Location, Primitive<'a>)>;

struct Reader<'a> {
    table: &'a ImportTable,
    scene: Scene,
    points: usize,
    /// For patches. None if the level has no room for them.
    tolerance: Option<f64>,
}

pub(crate) fn read(file: &Path, table: &ImportTable) -> Result<Scene, Fault> {
    let bytes = bytes_of(file).map_err(fault)?;
    // Editors write titles and authors in any encoding, and nothing here depends on those.
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    let mut entities = scanner::entities(text)?;
    if entities.is_empty() {
        return Err(fault("the map is empty"));
    }
    let mut omitted = layers::omitted(&entities).into_iter();
    entities.retain(|_| omitted.next() == Some(false));
    let primitives = entities.iter().map(primitives).collect::<Result<Vec<_>, _>>()?;

    let all = || primitives.iter().flatten().map(|(_, it)| it);
    let scene = Scene { format: format(text, &entities, all()), ..Scene::default() };
    let mut reader = Reader { table, scene, points: 0, tolerance: tolerance(all()) };
    for (entity, primitives) in entities.into_iter().zip(primitives) {
        reader.entity(entity, primitives)?;
    }
    Ok(reader.scene)
}

fn primitives<'a>(entity: &RawEntity<'a>) -> Result<Primitives<'a>, Fault> {
    let parse = |(index, brush): (usize, &scanner::RawBrush<'a>)| {
        let name = format!("{}, brush {index}", entity.place.name);
        let place = Location { line: brush.line, name };
        primitive::parse(brush, &place).map(|it| (place, it))
    };
    entity.brushes.iter().enumerate().map(parse).collect()
}

/// TrenchBroom names the game in a comment. Otherwise it shows in what only later games have.
fn format<'a>(
    text: &str,
    entities: &[RawEntity],
    all: impl Iterator<Item = &'a Primitive<'a>>,
) -> Format {
    let comments = text.trim_start().split(['\r', '\n']).take_while(|it| !it.starts_with('{'));
    match comments.take(8).find_map(|it| it.strip_prefix("// Game: ")).map(str::trim) {
        Some("Quake 2") => return Format::Quake2,
        Some("Quake 3") => return Format::Quake3,
        _ => {}
    }
    let faces =
        all.flat_map(|it| if let Primitive::Brush { faces, .. } = it { &faces[..] } else { &[] });
    let flagged: Vec<&Face> = faces.filter(|it| it.flags.is_some()).collect();
    let has_class = |start: &str| {
        let mut classes = entities.iter().filter_map(|it| it.keys.get("classname"));
        classes.any(|it| it.to_lowercase().starts_with(start))
    };
    if entities.iter().flat_map(|it| &it.brushes).any(|it| it.primitive.is_some())
        || flagged.iter().any(|it| it.texture.starts_with("common/"))
        || has_class("team_ctf_")
    {
        Format::Quake3
    } else if !flagged.is_empty() || has_class("ammo_") {
        Format::Quake2
    } else {
        Format::Quake
    }
}

/// The finest with which the patches fit in the level, beside its brushes and its props.
fn tolerance<'a>(all: impl Iterator<Item = &'a Primitive<'a>> + Clone) -> Option<f64> {
    patch::TOLERANCES.into_iter().find(|&tolerance| {
        let pieces = |it: &Primitive| match it {
            Primitive::Patch(patch) => patch.triangle_count(tolerance),
            _ => 2,
        };
        all.clone().map(pieces).sum::<usize>() < Level::MAX_PIECES * 7 / 8
    })
}

fn bytes_of(file: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| format!("cannot read it: {cause}"))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(format!("a map may be at most {} MiB", MAX_BYTES >> 20));
    }
    match decode_text(bytes.iter().copied().take(2).collect()) {
        Err(cause @ NotText::Utf16) => Err(cause.to_string()),
        _ => Ok(bytes),
    }
}

impl Reader<'_> {
    fn entity(&mut self, entity: RawEntity, primitives: Primitives) -> Result<(), Fault> {
        let RawEntity { place, mut keys, .. } = entity;
        let class = keys.remove("classname").unwrap_or_default().trim().to_owned();
        let is_world = class.eq_ignore_ascii_case("worldspawn");
        let format = self.scene.format;
        let mut numbers = |key: &str, count: usize| {
            let text = keys.remove(key).filter(|text| !text.trim().is_empty())?;
            let number = |word: &str| word.parse::<f32>().ok().filter(|it| it.is_finite());
            let all: Option<Vec<f32>> = text.split_whitespace().map(number).collect();
            let all = all.filter(|all| all.len() == count);
            if all.is_none() {
                let wanted = if count == 1 { "a number" } else { "three numbers" };
                let message = format!("{key:?} must be {wanted}, not {text:?}; 0 is used");
                self.scene.warn(&place, message);
            }
            all
        };
        if is_world {
            let gravity = format.is_quake_2_or_3().then(|| numbers("gravity", 1));
            let gravity = gravity.flatten().map(|it| it[0] / USUAL_GRAVITY).filter(|&it| it > 0.0);
            self.scene.gravity = gravity.or(self.scene.gravity);
            let shapes = self.shapes(primitives, DVec3::ZERO)?;
            self.scene.world.extend(shapes);
            return Ok(());
        }
        let origin = numbers("origin", 3).map_or(Vec3::ZERO, |it| Vec3::from_slice(&it));
        let angles = numbers("angles", 3).map(|it| (it[0], it[1])).filter(|&it| it != (0.0, 0.0));
        let angle = numbers("angle", 1).map_or(0.0, |it| it[0]);
        let (pitch, yaw) = angles.unwrap_or((0.0, angle));
        let (scale, offset) = (self.table.units_per_metre, format.class(&class, self.table));
        let feet = origin + offset.map_or(Vec3::ZERO, |it| it.offset);
        let is_turned = keys.get("rotation").is_some_and(|it| it != "1 0 0 0 1 0 0 0 1");
        if is_turned && !primitives.is_empty() {
            let message = "\"rotation\" is not read, so its brushes stand as they were drawn";
            self.scene.warn(&place, message);
        }
        let shapes = self.shapes(primitives, origin.as_dvec3())?;
        self.scene.entities.push(Entity {
            place,
            class,
            name: None,
            at: brush::to_level(feet.as_dvec3(), scale),
            direction: brush::to_level(direction(pitch, yaw), 1.0),
            shapes,
            keys,
            unit: scale.recip(),
        });
        Ok(())
    }

    fn shapes(&mut self, primitives: Primitives, origin: DVec3) -> Result<Vec<Shape>, Fault> {
        let mut shapes = Vec::new();
        for (place, primitive) in primitives {
            let mut add = |form, materials| {
                shapes.push(Shape {
                    place: place.clone(),
                    form,
                    materials,
                    purpose: Purpose::Whole,
                });
            };
            match (primitive, self.tolerance) {
                (Primitive::Brush { faces, is_relative }, _) => {
                    let origin = if is_relative { origin } else { DVec3::ZERO };
                    let materials = flags::materials(&faces, self.scene.format, self.table);
                    for part in self.brush(&faces, &place)? {
                        add(Form::Solid(self.in_level(part, origin)), materials.clone());
                    }
                }
                (Primitive::Patch(patch), Some(tolerance)) => {
                    let (vertices, triangles) = patch.mesh(tolerance);
                    let vertices = self.in_level(vertices, DVec3::ZERO);
                    add(Form::Mesh { vertices, triangles }, vec![patch.texture.to_owned()]);
                }
                (Primitive::Patch(_), None) => self.scene.warn(&place, NO_ROOM_FOR_PATCHES),
                (Primitive::Unread(reason), _) => self.scene.warn(&place, reason),
            }
        }
        Ok(shapes)
    }

    /// The points of each of its convex parts.
    fn brush(&mut self, faces: &[Face], place: &Location) -> Result<Vec<Vec<DVec3>>, Fault> {
        let parts = match brush::parts(faces) {
            Ok(parts) => parts,
            Err(cause) => {
                self.scene.warn(place, format!("a degenerate brush is left out: {cause}"));
                return Ok(Vec::new());
            }
        };
        self.points += parts.iter().map(Vec::len).sum::<usize>();
        if self.points > Level::MAX_POINTS {
            let message = format!("a map's brushes may have at most {} corners", Level::MAX_POINTS);
            return Err(place.fault(message));
        }
        flags::unsupported(faces, self.scene.format).for_each(|it| self.scene.warn(place, it));
        Ok(parts)
    }

    fn in_level(&self, points: Vec<DVec3>, origin: DVec3) -> Vec<Vec3> {
        let scale = self.table.units_per_metre;
        points.into_iter().map(|it| brush::to_level(it + origin, scale)).collect()
    }
}

/// A yaw of -1 is up and -2 down, and a pitch counts downward.
fn direction(pitch: f32, yaw: f32) -> DVec3 {
    match (pitch, yaw) {
        (0.0, -1.0) => DVec3::Z,
        (0.0, -2.0) => DVec3::NEG_Z,
        _ => {
            let [pitch, yaw] = [pitch, yaw].map(|degrees| f64::from(degrees).to_radians());
            glam::DQuat::from_rotation_z(yaw) * glam::DQuat::from_rotation_y(pitch) * DVec3::X
        }
    }
}
