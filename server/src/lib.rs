//! Gavel's dedicated server: a [`core`] with no socket or clock, and the [`Server`] that drives it
//! over QUIC and reports on it over HTTP.

mod admin;
mod certificate;
mod config;
pub mod core;
mod error;
mod http;
mod meters;
mod navigation;
mod quic;
mod reloader;
mod room;
mod schedule;
mod server;
mod status;
mod worker;

pub use admin::{AdminConfig, AdminToken, BadToken, GameLoader, TokenSource};
pub use config::{CertificateSource, Https, Limits, ServerConfig};
pub use error::{Crashed, StartError};
pub use navigation::MeshSource;
pub use reloader::Reloader;
pub use server::Server;
