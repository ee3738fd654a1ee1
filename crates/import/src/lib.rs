//! Turns an editor's file into a Gavel level. A reader for each format gives a `Scene`, and the
//! game's import table says what its entities become.

mod convert;
mod gltf;
mod hull;
mod pieces;
mod quake;
mod scene;

use std::{collections::BTreeMap, fmt, path::Path};

use gavel_protocol::to_units;
use gavel_sim::{
    Diagnostic, Listing, Severity, Source,
    defs::{ImportClass, ImportTable},
};
use glam::{IVec3, Vec3};

use self::scene::{Fault, Location, fault};

const OTHER_FORMAT: &str =
    "this format is not read: save or export the level as a .map, .gltf or .glb file";

/// A game on an imported level.
#[derive(Debug)]
pub struct Imported {
    /// The game, with the level and its props in Gavel's own format.
    pub source: Source,
    /// What was left out or changed, in the order of the file.
    pub warnings: Vec<Diagnostic>,
    pub found: ImportSummary,
}

/// What a file holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct ImportSummary {
    /// How many entities it has of each class, whatever became of them.
    pub classes: BTreeMap<String, usize>,
    /// How many it gave of each thing, such as `spawn`, `door`, `pickup health` or `clip shape`.
    pub things: BTreeMap<String, usize>,
    /// Where each spawn and item was put, on the position grid, with its line and its name.
    #[serde(skip)]
    origins: Vec<(IVec3, usize, String)>,
}

impl ImportSummary {
    /// The line, or 0, and the name of the entity that gave the spawn or item at `point`.
    pub fn origin_of(&self, point: Vec3) -> Option<(usize, &str)> {
        let found = self.origins.iter().find(|it| it.0 == to_units(point));
        found.map(|(_, line, name)| (*line, name.as_str()))
    }

    fn trace(&mut self, point: Vec3, place: &Location) {
        self.origins.push((to_units(point), place.line, place.name.clone()));
    }
}

/// Why a file gives no level.
#[derive(Clone, Debug, thiserror::Error)]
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

/// Quake 2 and 3 share Quake's kind of file, and mean other things by some of its classes and flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Format {
    Quake,
    Quake2,
    Quake3,
    #[default]
    Gltf,
}

impl Format {
    fn class<'a>(self, name: &str, table: &'a ImportTable) -> Option<&'a ImportClass> {
        let format = match self {
            Self::Quake => "quake",
            Self::Quake2 => "quake2",
            Self::Quake3 => "quake3",
            Self::Gltf => "gltf",
        };
        table.class(&format!("{format}/{name}"))
    }

    fn is_quake_2_or_3(self) -> bool {
        matches!(self, Self::Quake2 | Self::Quake3)
    }
}

/// Puts `game` on the level in `file`.
pub fn import(file: &Path, game: Source) -> Result<Imported, ImportError> {
    let label = file.display().to_string();
    let describe = |severity, place: &Location, message: &str| {
        Diagnostic::about(severity, &label, place.line, &place.name, message)
    };
    let error = |it: Fault| describe(Severity::Error, &it.place, &it.message);
    let alone = |fault| ImportError { diagnostics: vec![error(fault)] };

    let table = game.import_table().map_err(|it| ImportError { diagnostics: it.errors })?;
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    let mut scene = match extension.to_str() {
        Some("map") => quake::read(file, &table),
        Some("gltf" | "glb") => gltf::read(file),
        _ => Err(fault(OTHER_FORMAT)),
    }
    .map_err(alone)?;

    let mut noted = std::mem::take(&mut scene.warnings);
    let converted = convert::convert(&scene, &table, &game, &mut noted);
    noted.sort_by_key(|(place, _)| place.line);
    let mut listing = Listing::default();
    for (place, message) in &noted {
        let warning = || describe(Severity::Warning, place, message);
        listing.add(Severity::Warning, &place.name, message, warning);
    }
    let mut warnings = listing.into_diagnostics();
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
