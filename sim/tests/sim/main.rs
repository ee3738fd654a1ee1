//! The simulation's behaviour, through its public interface and in virtual time.

mod abilities;
mod controls;
mod damage;
mod data;
mod determinism;
mod gating;
mod monkey;
mod pickups;
mod respawn;
mod rig;
mod timeline;
mod weapons;
