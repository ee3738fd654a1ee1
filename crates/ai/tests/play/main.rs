//! Brains playing a real world, in virtual time.

mod arena;
mod behaviours;
mod designs;
mod fight;
mod nav;
mod room;
mod scenarios;
mod senses;
mod stage;
mod swarm;
