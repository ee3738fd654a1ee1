//! Gavel's deterministic simulation and its game data.
//!
//! Load a [`Game`] from a [`Source`], make a [`World`], and call [`World::step`] once a tick.
//! A step has no clock, no I/O and no randomness but the seed's.

mod bearing;
mod belongings;
mod character;
mod data;
pub mod defs;
mod game;
mod grid;
mod landmarks;
mod level;
mod load;
mod mode;
mod movement;
mod predict;
mod props;
mod reload;
mod rules;
pub mod scenario;
pub mod schema;
mod secrets;
mod situation;
mod texts;
mod world;

pub use bearing::Bearing;
pub use belongings::{Belongings, Findings};
pub use character::{
    Activation, ActiveEffect, Character, Cover, Load, Prompt, Stage, Traversal, Weapon,
};
pub use data::{
    Diagnostic, Generated, Listing, LoadError, NotText, Severity, Source, SourceError, decode_text,
};
pub use game::{Game, Loaded};
pub use grid::GridRow;
pub use landmarks::SpawnPlace;
pub use level::{
    Geometry, Hit, Level, LevelError, Matter, PackedLevel, Screen, ShapeError, Side, Space,
    Vicinity,
};
pub use load::MindFile;
pub use mode::{Death, Handler, Mode, Modes, Request, Settings};
pub use movement::{Body, Moved, Physique, Wish};
pub use predict::Surroundings;
pub use props::{Askers, Operation, Presence, PropStop, Survey, Transform};
pub use reload::{Reload, Renames};
pub use rules::{DecodeError, Rules, UnknownName};
pub use situation::Situation;
pub use world::{
    Audience, Description, Directive, EndCause, Identity, Join, Match, MatchOutcome, MatchResult,
    Noise, Notice, PickupPlace, PlayerResult, StepPhase, Stop, Subject, Tally, TeamResult, Thinker,
    TickInput, Vision, World, inspection,
};

/// Changes whenever the same game, seed and inputs would give another world.
pub const SIM_VERSION: u32 = 2;
