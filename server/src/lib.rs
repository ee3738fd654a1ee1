//! Gavel's dedicated server: a [`core`] with no socket or clock, and the [`Server`] that drives one
//! for each room over QUIC and WebSocket, keeps their journals, and reports on them over HTTP.

mod access;
mod admin;
mod agones;
mod certificate;
mod clock;
mod config;
mod context;
pub mod core;
mod data_folder;
mod error;
mod folder_monitor;
mod heartbeat;
mod http;
mod io_worker;
mod join_auth;
mod journal;
mod loader;
mod log_limit;
mod metrics;
mod navigation;
mod net;
mod random;
mod reloader;
mod results;
mod rooms;
mod schedule;
mod server;
mod storage;
#[cfg(test)]
mod tests;
mod worker;

pub use access::{Access, BadEntry, BadKey, Claims, Minter, Origins, Role, Tokens, TrustedProxies};
pub use admin::{AdminConfig, AdminToken, BadToken, TokenSource};
pub use config::{CertificateSource, Https, Limits, ServerConfig};
pub use error::{Crashed, StartError};
pub use gavel_ai::MeshSource;
pub use gavel_journal::RoomSpec;
pub use http::ReplayServer;
pub use journal::JournalConfig;
pub use loader::GameLoader;
pub use reloader::Reloader;
pub use results::{BadWebhook, Webhook};
pub use rooms::{OpenError, RoomInfo, Rooms};
pub use server::Server;
