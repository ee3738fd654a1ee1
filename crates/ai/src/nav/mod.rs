//! Pathfinding: a navigation mesh that is baked from a game's public rules, and a navigator that
//! follows it with ordinary inputs. Points are the positions of feet, in metres.

mod bake;
mod crossing;
mod crowd;
mod islands;
mod leap;
mod link;
mod mesh;
mod navigator;
mod path;
mod plane;
mod search;
mod steering;
mod store;

pub(crate) use crowd::hurts;
pub use link::LinkKind;
pub use mesh::NavMesh;
pub use navigator::Navigator;
pub use steering::{Status, Steering};
pub use store::{MeshSource, NavError};
