//! What the classes and materials of an editor's file become. Only importing reads this.

use glam::Vec3;
use serde::Serialize;

use super::name_pattern::{Authorship, best_match};
use crate::{Matter, MoveParams};

/// A game's `[import]` table, and what else an importer must know of the game.
#[derive(Clone, Debug)]
pub struct ImportTable {
    /// The units of a Quake map in one metre.
    pub units_per_metre: f32,
    /// An entity that has one of these `spawnflags` is left out.
    pub omit_flags: u32,
    /// Seconds from when a door, lift or button is set off until it moves.
    pub delay: f32,
    pub movement: LevelMovement,
    pub classes: Vec<ImportClass>,
    pub(crate) materials: Materials,
    /// For a name that no material fits, and with a warning.
    pub(crate) guesses: Materials,
    /// The damage each second, and its type, in each liquid that does any.
    pub harms: Vec<(Matter, f32, Option<String>)>,
    pub teams: Vec<String>,
    /// As wide as the widest playable class on an imported level.
    pub move_params: MoveParams,
    /// Of the tallest.
    pub height: f32,
}

/// Patterns in lower case, each with its meaning.
pub(crate) type Materials = Vec<(String, Authorship, Material)>;

/// What a texture or a material makes of a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    Of(Matter),
    /// The shape is left out.
    Nothing,
    /// The shape's other faces decide. With no others, it is left out.
    Ignored,
}

/// What the entities of one class become.
#[derive(Clone, Debug, PartialEq)]
pub struct ImportClass {
    /// In lower case. `...` stands for any text.
    pub name: String,
    /// Of a point or a zone, beside those that its entity gives.
    pub tags: Vec<String>,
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
    /// The box of a volume that is placed as a point, in the same units. If it is empty, the
    /// volume is that of the triggers that target it.
    pub size: Option<Vec3>,
    pub(crate) authorship: Authorship,
}

/// The things that an entity can become.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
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
    /// A place that a mode finds by name or by tag.
    Point,
    /// A volume that a mode finds likewise.
    Zone,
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
    /// Its name in game data.
    pub fn name(self) -> &'static str {
        self.into()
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

impl LevelMovement {
    /// Under another gravity, with jumps as strong as they are under `usual`.
    #[must_use]
    pub fn with_gravity(self, gravity: f32, usual: f32) -> Self {
        let jump_height = self.jump_height.map(|height| (height * usual / gravity).min(20.0));
        Self { gravity: Some(gravity), jump_height, ..self }
    }
}

impl ImportTable {
    pub fn class(&self, name: &str) -> Option<&ImportClass> {
        best_match(self.classes.iter().map(|it| (it.name.as_str(), it.authorship, it)), name)
    }

    /// What a texture or a material means, and whether that is only a guess from its name.
    pub fn material(&self, name: &str) -> (Material, bool) {
        let among = |all: &Materials| {
            best_match(all.iter().map(|(pattern, by, it)| (pattern.as_str(), *by, *it)), name)
        };
        let known = among(&self.materials).map(|it| (it, false));
        let guess = || among(&self.guesses).map(|it| (it, true));
        known.or_else(guess).unwrap_or((Material::Of(Matter::Solid), false))
    }
}
