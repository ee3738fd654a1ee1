//! Navigation on small levels, with real characters.

mod baking;
mod course;
mod links;
mod walking;
