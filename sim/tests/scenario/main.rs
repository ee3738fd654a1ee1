//! The scenario runner and inspection.

mod expectations;
mod faults;
mod inspection;
mod orders;
mod rig;
mod shipped;
