//! The scenario runner and inspection.

mod coverage;
mod custom;
mod expectations;
mod faults;
mod flags;
mod inspection;
mod orders;
mod rig;
mod shipped;
mod story;
