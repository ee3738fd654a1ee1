//! How the admin API is set up.

use std::net::SocketAddr;

use super::TokenSource;

/// Who may use `/admin`, and where it is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AdminConfig {
    pub token: TokenSource,
    /// A TCP address for `/admin` and `/metrics`, which the public one then does not serve.
    pub http: Option<SocketAddr>,
}
