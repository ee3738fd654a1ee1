//! Reads a Quake `.map`, in the Standard or the Valve 220 format.

mod brush;
mod layers;
mod outline;

use std::{fs::File, io::Read, path::Path};

use gavel_sim::{Level, NotText, decode_text, defs::ImportTable};
use glam::{DVec3, Vec3};
use quake_map::{Surface, TextParseError};

use self::outline::{RawBrush, RawEntity};
use crate::scene::{Entity, Fault, Form, Place, Scene, Shape};

const MAX_BYTES: u64 = 64 << 20;
/// Quake 2's content flags, each with the material that means the same.
const CONTENTS: [(i32, &str); 6] = [
    (0x8, "lava"),
    (0x10, "slime"),
    (0x20, "water"),
    (0x1_0000, "clip"),
    (0x2_0000, "monsterclip"),
    (0x100_0000, "origin"),
];

struct Reader<'a> {
    table: &'a ImportTable,
    scene: Scene,
    points: usize,
}

pub(crate) fn read(file: &Path, table: &ImportTable) -> Result<Scene, Fault> {
    let bytes = bytes_of(file).map_err(|message| Fault { place: None, message })?;
    // Editors write titles and authors in any encoding, and nothing here depends on those.
    let text = String::from_utf8_lossy(&bytes);
    let entities = outline::entities(text.trim_start_matches('\u{feff}'))?;
    let omitted = layers::omitted(&entities);
    let mut reader = Reader { table, scene: Scene::default(), points: 0 };
    for (entity, _) in entities.into_iter().zip(omitted).filter(|(_, omitted)| !omitted) {
        reader.entity(entity)?;
    }
    Ok(reader.scene)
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
    fn entity(&mut self, RawEntity { place, mut keys, brushes }: RawEntity) -> Result<(), Fault> {
        let mut shapes = Vec::new();
        for (index, brush) in brushes.iter().enumerate() {
            let name = format!("{}, brush {index}", place.name);
            shapes.extend(self.brush(brush, Place { line: Some(brush.line), name })?);
        }
        let class = keys.remove("classname").unwrap_or_default().trim().to_owned();
        if class.eq_ignore_ascii_case("worldspawn") {
            self.scene.world.append(&mut shapes);
            return Ok(());
        }

        let mut numbers = |key: &str, count: usize| {
            let text = keys.remove(key).filter(|text| !text.trim().is_empty())?;
            let number = |word: &str| word.parse::<f32>().ok().filter(|it| it.is_finite());
            let all: Option<Vec<f32>> = text.split_whitespace().map(number).collect();
            let all = all.filter(|all| all.len() == count);
            if all.is_none() {
                let wanted = if count == 1 { "a number" } else { "three numbers" };
                let message = format!("{key:?} must be {wanted}, not {text:?}; 0 is used");
                self.scene.warnings.push((place.clone(), message));
            }
            all
        };
        let origin = numbers("origin", 3).map_or(Vec3::ZERO, |it| Vec3::from_slice(&it));
        let angles = numbers("angles", 3).map(|it| (it[0], it[1])).filter(|&it| it != (0.0, 0.0));
        let angle = numbers("angle", 1).map_or(0.0, |it| it[0]);
        let (pitch, yaw) = angles.unwrap_or((0.0, angle));
        let (scale, offset) = (self.table.units_per_metre, self.table.class(&class));
        let feet = origin + offset.map_or(Vec3::ZERO, |it| it.offset);
        self.scene.entities.push(Entity {
            place,
            class,
            at: brush::to_level(feet.as_dvec3(), scale),
            direction: brush::to_level(direction(pitch, yaw), 1.0),
            shapes,
            keys,
            unit: scale.recip(),
        });
        Ok(())
    }

    fn brush(&mut self, brush: &RawBrush, place: Place) -> Result<Vec<Shape>, Fault> {
        if let Some(word) = brush.primitive {
            if !word.starts_with("patchDef") {
                let message = format!("{word:?} is not read; save the map as Standard or Valve");
                return Err(Fault { place: Some(place), message });
            }
            self.scene.warnings.push((place, "a curved patch is left out".to_owned()));
            return Ok(Vec::new());
        }
        let faces = faces(brush, &place)?;
        let planes: Vec<[[f64; 3]; 3]> = faces.iter().map(|face| face.half_space).collect();
        let parts = brush::parts(&planes).unwrap_or_else(|cause| {
            let message = format!("a degenerate brush is left out: {cause}");
            self.scene.warnings.push((place.clone(), message));
            Vec::new()
        });
        self.points += parts.iter().map(Vec::len).sum::<usize>();
        if self.points > Level::MAX_POINTS {
            let message = format!("a map's brushes may have at most {} corners", Level::MAX_POINTS);
            return Err(Fault { place: Some(place), message });
        }
        let shape = |part: Vec<DVec3>| {
            let points = part.into_iter().map(|it| brush::to_level(it, self.table.units_per_metre));
            let form = Form::Solid(points.collect());
            Shape { place: place.clone(), form, materials: materials(&faces) }
        };
        Ok(parts.into_iter().map(shape).collect())
    }
}

fn faces(brush: &RawBrush, place: &Place) -> Result<Vec<Surface>, Fault> {
    // The library knows only comments that begin with `//`.
    let lines =
        brush.text.split('\n').map(|it| if it.trim_start().starts_with(';') { "" } else { it });
    let entity = format!("{{ {} }}", lines.collect::<Vec<_>>().join("\n"));
    let map = quake_map::parse(&mut entity.as_bytes()).map_err(|error| {
        let (below, message) = match error {
            TextParseError::Lexer(fault) | TextParseError::Parser(fault) => {
                (fault.line_number.map_or(0, |line| line.get() as usize - 1), fault.message)
            }
            TextParseError::Io(cause) => (0, cause.to_string()),
        };
        let place = Place { line: Some(brush.line + below), ..place.clone() };
        Fault { place: Some(place), message: format!("a face is wrong: {message:.120}") }
    })?;
    Ok(map.entities.into_iter().flat_map(|it| it.brushes).flatten().collect())
}

fn materials(faces: &[Surface]) -> Vec<String> {
    let contents = faces.iter().fold(0, |all, face| all | face.q2ext.content_flags);
    if let Some((_, material)) = CONTENTS.iter().find(|(flag, _)| contents & flag != 0) {
        return vec![(*material).to_owned()];
    }
    let mut names: Vec<String> =
        faces.iter().map(|it| it.texture.to_string_lossy().into()).collect();
    names.sort_unstable();
    names.dedup();
    names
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
