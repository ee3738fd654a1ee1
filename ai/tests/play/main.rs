//! Brains playing a real world, in virtual time.

mod fight;
mod room;
mod swarm;
