//! Levels, and bodies moving through them.

mod air;
mod levels;
mod mover;
mod placing;
mod random;
mod slopes;
mod walking;
mod walls;
