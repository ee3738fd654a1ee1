//! Navigation on small levels, with real characters.

mod baking;
mod links;
mod rig;
mod walking;
