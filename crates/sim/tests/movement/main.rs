//! Levels, and bodies moving through them.

mod air;
mod levels;
mod placing;
mod random;
mod rig;
mod slopes;
mod walking;
mod walls;
