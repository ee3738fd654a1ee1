//! The scenario runner and inspection.

mod cover;
mod coverage;
mod custom;
mod cutscenes;
mod dialogues;
mod entities;
mod expectations;
mod faults;
mod flags;
mod hits;
mod inspection;
mod leavers;
mod orders;
mod props;
mod puzzles;
mod runner;
mod seams;
mod shipped;
mod story;
mod things;
mod trials;
mod variables;
