//! Gavel's deterministic simulation and its game data.
//!
//! Load a [`Game`] from a [`Source`], make a [`World`], and call [`World::step`] once a tick.
//! A step has no clock, no I/O and no randomness but the seed's.

mod advice;
mod allegiance;
mod animation;
mod character;
mod data;
pub mod defs;
mod features;
mod game;
mod grid;
mod landmarks;
mod level;
mod load;
mod mode;
mod movement;
mod movers;
mod player_state;
mod predict;
mod reload;
mod room_state;
mod rules;
pub mod scenario;
pub mod schema;
mod secrets;
mod texts;
mod undo_map;
mod variables;
mod variant;
mod world;

pub use advice::Advisor;
pub use allegiance::Allegiance;
pub use animation::AnimationState;
pub use character::{Activation, ActiveEffect, Character, Traversal};
pub use data::{
    Diagnostic, Generated, Listing, LoadError, NotText, Severity, Source, SourceError, decode_text,
    suggest,
};
pub use features::projectiles::flight::{Motion, Stride};
pub use features::{
    Askers, CarriedObject, Cover, Feature, Operation, PickupPlace, Place, Presence, Program,
    PropStop, PropUse, ScriptCost, ScriptDef, ScriptEngine, ScriptMessage, ScriptValue, Scripts,
    Survey, Viewers, Vm, Weapon, ZoneShape,
};
pub use game::{Game, Loaded};
pub use gavel_protocol::Stage;
pub use grid::GridRow;
pub use level::{
    Aabb, Bvh, Geometry, Hit, Level, LevelError, LocalSolids, Matter, Occluder, PackedLevel,
    ShapeError, Side, Space,
};
pub use load::MindFile;
pub use mode::{Answer, Death, Handler, Harm, Hook, Mode, Modes, Request, Settings};
pub use movement::{Body, MoveParams, Moved, Wish};
pub use movers::Transform;
pub use player_state::{Discoveries, PlayerState};
pub use predict::Surroundings;
pub use reload::{Reload, Renames};
pub use room_state::RoomState;
pub use rules::{DecodeError, Rules, UnknownName};
pub use secrets::SpawnPoint;
pub use variables::Variables;
pub use world::{
    Audience, Describer, Description, Directive, EndCause, Identity, Join, Match, MatchOutcome,
    MatchResult, Noise, Notice, Npc, PlayerResult, Query, RayHit, Spawn, StepPhase, Stop, Subject,
    Tally, TeamResult, TickInput, Vision, World, inspection,
};

/// Changes whenever the same game, seed and inputs would give another world.
pub const SIM_VERSION: u32 = 3;
