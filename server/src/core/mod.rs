//! One room's sessions and replication, with no socket and no clock.
//!
//! A driver passes in what arrives, calls [`ServerCore::tick`] at the tick rate, and carries what
//! the core writes to its [`Transport`]. Every `now` is the time since any one fixed moment.

mod auth_result;
mod bot_fill;
mod brains;
mod class_choice;
mod config;
mod game_frames;
mod inputs;
mod inspections;
mod interest;
mod names;
mod pacing;
mod pending;
mod rate_limit;
mod replication;
mod room;
mod seats;
mod send_queue;
mod session;
mod stats;
mod tick_phase;
mod transport;

pub use auth_result::AuthResult;
pub use brains::Brains;
pub use config::{CoreConfig, CoreError};
pub use room::{NextGame, ServerCore};
pub use stats::{CoreStats, SessionInfo};
pub(crate) use tick_phase::TickPhase;
pub use transport::{ConnectionId, Transport};
