//! What the classes and materials of an editor's file become. Only importing reads this.

use glam::Vec3;
use serde::Serialize;

use crate::{Matter, Physique};

/// A game's `[import]` table, and what else an importer must know of the game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImportTable {
    /// The units of a Quake map in one metre.
    pub units_per_metre: f32,
    /// An entity that has one of these `spawnflags` is left out.
    pub omit_flags: u32,
    /// Seconds from when a door, lift or button is set off until it moves.
    pub delay: f32,
    pub movement: LevelMovement,
    pub classes: Vec<ImportClass>,
    /// Each pattern, and what a shape with that material is made of; `None` leaves it out.
    pub(crate) materials: Vec<(String, Option<Matter>)>,
    /// The damage each second, and its type, in each liquid that does any.
    pub harms: Vec<(Matter, f32, Option<String>)>,
    pub teams: Vec<String>,
    /// As wide as the widest playable class on an imported level.
    pub physique: Physique,
    /// Of the tallest.
    pub height: f32,
}

/// What the entities of one class become.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImportClass {
    /// In lower case. `...` at either end stands for any text.
    pub name: String,
    pub role: Role,
    /// The pickup, weapon or class that it makes; for a hurt volume, the type of its damage.
    /// None if the game lacks it.
    pub kind: Option<String>,
    /// By a bit of `spawnflags`: another `kind`, or the item that a door asks for.
    pub flags: Vec<(u32, String)>,
    pub team: Option<String>,
    /// A spawn that is used only if the level has no other.
    pub fallback: bool,
    /// Seconds until a weapon or a character is replaced.
    pub returns_after: Option<f32>,
    /// From an entity's origin in a Quake map to its feet, in that map's units and axes.
    pub offset: Vec3,
}

/// The things that an entity can become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    Nothing,
    /// Its shapes are part of the level.
    Geometry,
    /// The same, but they stop nothing.
    Decor,
    Spawn,
    Pickup,
    Weapon,
    Character,
    /// A place that others name: where a teleporter leads, or a corner of a train's path.
    Marker,
    Door,
    SecretDoor,
    Lift,
    Train,
    Button,
    Trigger,
    TriggerOnce,
    Relay,
    Counter,
    Teleporter,
    JumpPad,
    Hurt,
}

impl Role {
    /// Each with its name in game data.
    pub(crate) const NAMED: &[(&str, Self)] = &[
        ("nothing", Self::Nothing),
        ("geometry", Self::Geometry),
        ("decor", Self::Decor),
        ("spawn", Self::Spawn),
        ("pickup", Self::Pickup),
        ("weapon", Self::Weapon),
        ("character", Self::Character),
        ("marker", Self::Marker),
        ("door", Self::Door),
        ("secret_door", Self::SecretDoor),
        ("lift", Self::Lift),
        ("train", Self::Train),
        ("button", Self::Button),
        ("trigger", Self::Trigger),
        ("trigger_once", Self::TriggerOnce),
        ("relay", Self::Relay),
        ("counter", Self::Counter),
        ("teleporter", Self::Teleporter),
        ("jump_pad", Self::JumpPad),
        ("hurt", Self::Hurt),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

/// How a level changes the movement of every class. It serialises as a level's `movement`.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct LevelMovement {
    pub(crate) gravity: Option<f32>,
    pub(crate) air_braking: Option<bool>,
    /// These four are the least.
    pub(crate) walk_speed: Option<f32>,
    pub(crate) jump_height: Option<f32>,
    pub(crate) step_height: Option<f32>,
    pub(crate) slope_limit: Option<f32>,
    /// These two are the most.
    pub(crate) width: Option<f32>,
    pub(crate) height: Option<f32>,
    pub(crate) safe_fall_speed: Option<f32>,
    pub(crate) fall_damage: Option<f32>,
}

impl ImportTable {
    pub fn class(&self, name: &str) -> Option<&ImportClass> {
        best_match(self.classes.iter().map(|it| (it.name.as_str(), it)), name)
    }

    /// What a shape with this material is made of; `None` if it is left out.
    pub fn matter(&self, material: &str) -> Option<Matter> {
        let patterns = self.materials.iter().map(|(pattern, matter)| (pattern.as_str(), *matter));
        best_match(patterns, material).unwrap_or(Some(Matter::Solid))
    }
}

/// The name itself wins, and then the longest pattern.
fn best_match<'a, T>(patterns: impl Iterator<Item = (&'a str, T)>, name: &str) -> Option<T> {
    let name = name.to_lowercase();
    let fit = |pattern: &str| {
        let tail = pattern.strip_prefix("...");
        let head = tail.unwrap_or(pattern).strip_suffix("...");
        match (tail, head) {
            (None, None) => (name == pattern).then_some(usize::MAX),
            (None, Some(start)) => name.starts_with(start).then_some(start.len()),
            (Some(end), None) => name.ends_with(end).then_some(end.len()),
            (Some(_), Some(part)) => name.contains(part).then_some(part.len()),
        }
    };
    let fitting = patterns.filter_map(|(pattern, value)| Some((fit(pattern)?, value)));
    fitting.max_by_key(|(fit, _)| *fit).map(|(_, value)| value)
}
