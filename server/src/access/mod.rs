//! Who may join: tokens, bans, and the pages and proxies that players come through.

mod bans;
mod keys;
mod minting;
mod origins;
mod proxies;
mod tokens;

use std::net::{IpAddr, Ipv6Addr};

pub(crate) use bans::{Ban, BanError, Bans, Target};
pub use keys::BadKey;
pub use minting::{Claims, Minter};
pub(crate) use origins::ForbiddenOrigin;
pub use origins::Origins;
pub use proxies::TrustedProxies;
pub(crate) use proxies::is_proxied;
pub use tokens::{Role, Tokens};

/// A part of a list of origins or proxies that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{entry:?} is not {expected}")]
pub struct BadEntry {
    entry: String,
    expected: &'static str,
}

/// Reads a list whose entries are separated by commas.
fn parse_list<T>(
    list: &str,
    expected: &'static str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Vec<T>, BadEntry> {
    let entries = list.split(',').map(str::trim).filter(|it| !it.is_empty());
    entries.map(|it| parse(it).ok_or_else(|| BadEntry { entry: it.to_owned(), expected })).collect()
}

/// Who may join a server.
#[derive(Clone, Debug, Default)]
pub enum Access {
    /// Anyone on this machine: QUIC may listen only on loopback, and a WebSocket must come from there.
    #[default]
    Local,
    Anyone,
    Tokens(Box<Tokens>),
}

impl Access {
    pub(crate) fn requires_tokens(&self) -> bool {
        matches!(self, Self::Tokens(_))
    }
}

/// One subscriber has a whole IPv6 /64, so that counts as one address.
pub(crate) fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) if !v6.is_loopback() => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        other => other,
    }
}
