//! One room's sessions and replication, with no socket and no clock.
//!
//! A driver passes in what arrives, calls [`ServerCore::tick`] at the tick rate, and carries what
//! the core writes to its [`Transport`]. Every `now` is the time since any one fixed moment.

mod brains;
mod choice;
mod conduct;
mod config;
mod fill;
mod game_frames;
mod inputs;
mod inspections;
mod interest;
mod lobby;
mod names;
mod outbox;
mod pacing;
mod pass;
mod replication;
mod room;
mod seats;
mod session;
mod stats;
mod tick_phase;
mod transport;

pub use brains::Brains;
pub use config::{CoreConfig, CoreError};
pub use pass::Pass;
pub use room::{NextGame, ServerCore};
pub use stats::{CoreStats, SessionInfo};
pub(crate) use tick_phase::TickPhase;
#[cfg(test)]
pub(crate) use transport::Nobody;
pub use transport::{ConnectionId, Transport};
