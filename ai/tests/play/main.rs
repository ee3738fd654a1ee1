//! Brains playing a real world, in virtual time.

mod arena;
mod fight;
mod nav;
mod room;
mod scenarios;
mod swarm;
