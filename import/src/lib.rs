//! Turns an editor's file into a Gavel level. A reader for each format gives a `Scene`, and the
//! game's import table says what its entities become.

mod convert;
mod gltf;
mod pieces;
mod quake;
mod scene;

use std::{collections::BTreeMap, fmt, path::Path};

use gavel_protocol::to_units;
use gavel_sim::{Diagnostic, Severity, Source};
use glam::{IVec3, Vec3};

use self::scene::{Fault, Place};

/// Warnings past this many are counted, not listed.
const MAX_LISTED: usize = 200;
const OTHER_FORMAT: &str =
    "this format is not read: save or export the level as a .map, .gltf or .glb file";

/// A game on an imported level.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The game, with the level and its props in Gavel's own format.
    pub source: Source,
    /// What was left out or changed, in the order of the file.
    pub warnings: Vec<Diagnostic>,
    pub found: Found,
}

/// What a file holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Found {
    /// How many entities it has of each class, whatever became of them.
    pub classes: BTreeMap<String, usize>,
    /// How many it gave of each thing, such as `spawn`, `door`, `pickup health` or `clip shape`.
    pub things: BTreeMap<String, usize>,
    /// Where each spawn and item was put, on the position grid, with its line and its name.
    #[serde(skip)]
    origins: Vec<(IVec3, usize, String)>,
}

impl Found {
    /// The line, or 0, and the name of the entity that gave the spawn or item at `point`.
    pub fn origin_of(&self, point: Vec3) -> Option<(usize, &str)> {
        let found = self.origins.iter().find(|it| it.0 == to_units(point));
        found.map(|(_, line, name)| (*line, name.as_str()))
    }

    fn trace(&mut self, point: Vec3, place: &Place) {
        self.origins.push((to_units(point), place.line.unwrap_or(0), place.name.clone()));
    }
}

/// Why a file gives no level.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub struct ImportError {
    /// At least one is an error. The warnings among them may explain it.
    pub diagnostics: Vec<Diagnostic>,
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the level cannot be imported:")?;
        self.diagnostics.iter().try_for_each(|fault| write!(f, "\n{fault}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Quake,
    Gltf,
}

impl Format {
    fn of(file: &Path) -> Option<Self> {
        match file.extension()?.to_ascii_lowercase().to_str()? {
            "map" => Some(Self::Quake),
            "gltf" | "glb" => Some(Self::Gltf),
            _ => None,
        }
    }
}

/// Puts `game` on the level in `file`.
pub fn import(file: &Path, game: Source) -> Result<Imported, ImportError> {
    let label = file.display().to_string();
    let describe = |severity, place: &Place, message: &str| {
        Diagnostic::about(severity, &label, place.line.unwrap_or(0), &place.name, message)
    };
    let error = |it: Fault| describe(Severity::Error, &it.place.unwrap_or_default(), &it.message);
    let alone = |fault| ImportError { diagnostics: vec![error(fault)] };

    let table = game.import_table().map_err(|it| ImportError { diagnostics: it.errors })?;
    let other = || Fault { place: None, message: OTHER_FORMAT.to_owned() };
    let format = Format::of(file).ok_or_else(other).map_err(alone)?;
    let mut scene = match format {
        Format::Quake => quake::read(file, &table),
        Format::Gltf => gltf::read(file),
    }
    .map_err(alone)?;

    let mut noted = std::mem::take(&mut scene.warnings);
    let converted = convert::convert(&scene, &table, format, &mut noted);
    noted.sort_by_key(|(place, _)| place.line);
    let unlisted = noted.len().saturating_sub(MAX_LISTED);
    noted.truncate(MAX_LISTED);
    if unlisted > 0 {
        noted.push((Place::default(), format!("{unlisted} more warnings are not listed")));
    }
    let mut warnings: Vec<Diagnostic> =
        noted.iter().map(|(place, message)| describe(Severity::Warning, place, message)).collect();
    match converted {
        Ok(convert::Converted { level, props, found }) => {
            Ok(Imported { source: game.with_imported(file, level, props), warnings, found })
        }
        Err(fault) => {
            warnings.push(error(fault));
            Err(ImportError { diagnostics: warnings })
        }
    }
}
