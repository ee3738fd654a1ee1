//! The settings that say who may join.

use std::path::{Path, PathBuf};

use clap::ArgAction;
use gavel_server::{Access, BadKey, Origins, Tokens, TrustedProxies};

use super::file;
use crate::failure::Failure;

pub(crate) const DEFAULT_AUDIENCE: &str = "gavel";

#[derive(clap::Args)]
#[command(next_help_heading = "Who may join")]
pub(super) struct AccessArgs {
    /// Players need a JWT that is signed with this secret, by HS256
    #[arg(long, env = "GAVEL_TOKEN_SECRET", value_name = "SECRET", hide_env_values = true)]
    #[arg(allow_hyphen_values = true)]
    token_secret: Option<String>,
    /// Players need a JWT that this PEM public key verifies: EdDSA, ES256 or RS256
    #[arg(long, env = "GAVEL_TOKEN_KEY", value_name = "FILE")]
    token_key: Option<PathBuf>,
    /// The aud that a token must have
    #[arg(long, env = "GAVEL_TOKEN_AUDIENCE", value_name = "NAME", default_value = DEFAULT_AUDIENCE)]
    token_audience: String,
    /// Listen beyond loopback with no tokens, so that anyone may join
    #[arg(long, env = "GAVEL_ALLOW_ANONYMOUS", value_name = "BOOL", default_value_t = false)]
    #[arg(action = ArgAction::Set, num_args = 0..=1, default_missing_value = "true")]
    allow_anonymous: bool,
    /// The web pages that may read /info and connect, besides the server's own: origins such as
    /// https://example.com, separated by commas, or * for any
    #[arg(long, env = "GAVEL_ALLOWED_ORIGINS", value_name = "LIST", default_value = "*")]
    pub allowed_origins: Origins,
    /// The reverse proxies whose X-Forwarded-For gives a player's address: addresses or networks
    /// such as 10.0.0.0/8, separated by commas [default: none]
    #[arg(long, env = "GAVEL_TRUSTED_PROXIES", value_name = "LIST")]
    pub trusted_proxies: Option<TrustedProxies>,
}

impl AccessArgs {
    /// The secret is checked here and not by clap, whose message would quote it.
    pub fn access(&self) -> Result<Access, Failure> {
        let audience = &self.token_audience;
        let tokens = match (&self.token_secret, &self.token_key, self.allow_anonymous) {
            (None, None, false) => return Ok(Access::Local),
            (None, None, true) => return Ok(Access::Anyone),
            (Some(secret), None, false) => {
                Tokens::with_secret(secret, audience).map_err(Failure::usage)?
            }
            (None, Some(path), false) => {
                read_key(path, |pem| Tokens::with_public_key(pem, audience))?
            }
            _ => {
                return Err(Failure::usage(
                    "give only one of --token-secret, --token-key and --allow-anonymous",
                ));
            }
        };
        Ok(Access::Tokens(Box::new(tokens)))
    }
}

pub(crate) fn read_key<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, BadKey>,
) -> Result<T, Failure> {
    let key = file::read(path)
        .map_err(|it| it.to_string())
        .and_then(|pem| parse(&pem).map_err(|it| it.to_string()));
    key.map_err(|cause| Failure::new(format_args!("cannot use the key in {path:?}: {cause}")))
}
