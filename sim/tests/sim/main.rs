//! The simulation's behaviour, through its public interface and in virtual time.

mod abilities;
mod attacks;
mod conditions;
mod controls;
mod damage;
mod data;
mod determinism;
mod effects;
mod gating;
mod invariants;
mod inventory;
mod kit;
mod lifecycle;
mod limits;
mod matches;
mod mitigation;
mod monkey;
mod pickups;
mod predict;
mod respawn;
mod rewind;
mod rig;
mod spawners;
mod steps;
mod timeline;
mod weapons;
