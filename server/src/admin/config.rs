//! How the admin API is set up.

use std::net::SocketAddr;

use super::TokenSource;

/// Who may use `/admin`, and where it is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AdminConfig {
    pub token: TokenSource,
    /// A TCP address for `/admin` and `/metrics`. With none they share the public one if that is on
    /// loopback, and else get a free port of loopback.
    pub http: Option<SocketAddr>,
}
