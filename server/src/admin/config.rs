//! How the admin API is set up.

use std::{error::Error, fmt, net::SocketAddr, sync::Arc};

use gavel_sim::{Loaded, Source};

use super::TokenSource;

/// Who may use `/admin`, where it is, and what it reloads.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AdminConfig {
    pub token: TokenSource,
    /// A TCP address for `/admin` and `/metrics`, which the public one then does not serve.
    pub http: Option<SocketAddr>,
    /// Without one, a request to reload is refused.
    pub loader: Option<GameLoader>,
}

type Reading = Result<(Loaded, Option<Source>), Box<dyn Error + Send + Sync>>;

/// Reads the game again, and gives what it loaded as and, if it got that far, what it was loaded
/// from. It may take seconds, and is called on a thread of its own.
#[derive(Clone)]
pub struct GameLoader(Arc<dyn Fn() -> Reading + Send + Sync>);

impl GameLoader {
    pub fn new(load: impl Fn() -> Reading + Send + Sync + 'static) -> Self {
        Self(Arc::new(load))
    }

    pub(super) fn load(&self) -> Reading {
        self.0()
    }
}

impl fmt::Debug for GameLoader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("GameLoader")
    }
}
