//! Who may join: tokens and bans.

mod bans;
mod keys;
mod minting;
mod tokens;

use std::net::{IpAddr, Ipv6Addr};

pub(crate) use bans::{Ban, BanError, Bans, Target};
pub use keys::BadKey;
pub use minting::{Claims, Minter};
pub use tokens::{Role, Tokens};

/// Who may join a server.
#[derive(Clone, Debug, Default)]
pub enum Access {
    /// Anyone, and the server may listen only on loopback.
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
