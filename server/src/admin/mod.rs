//! The admin API and its dashboard.
//!
//! Routes run on the HTTP thread. They send requests to a room through a bounded queue, which the
//! room serves between ticks. So the room never holds a socket, and never waits for a reader.

mod api;
mod config;
mod floor_plan;
mod page;
mod room;
mod token;

pub(crate) use api::{AdminRecords, router};
pub use config::AdminConfig;
pub(crate) use room::{AdminEndpoint, AdminHandle, channel};
pub use token::{AdminToken, BadToken, TokenSource};
