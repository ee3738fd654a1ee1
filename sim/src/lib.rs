//! Gavel's deterministic simulation and its game data.

mod level;
mod movement;

pub use level::{Geometry, Hit, Level, LevelError, ShapeError, Side};
pub use movement::{Body, Moved, Physique, Wish};
