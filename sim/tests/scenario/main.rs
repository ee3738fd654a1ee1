//! The scenario runner and inspection.

mod cover;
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
mod things;
