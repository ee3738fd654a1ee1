//! What a server's `/info` says of how to connect.

use std::net::IpAddr;

use gavel_protocol::{Close, CloseReason, PROTOCOL_VERSION};
use serde::Deserialize;

use super::{ConnectError, dialer::CONNECT_TIMEOUT, site::Site};

#[derive(Debug, Deserialize)]
pub struct ServerInfo {
    pub quic_port: u16,
    /// None if it listens on every address.
    pub(super) quic_ip: Option<IpAddr>,
    #[serde(deserialize_with = "from_hex")]
    pub cert_sha256: [u8; 32],
    /// Whether the certificate can be known only by its hash.
    pub(super) pin: bool,
}

/// All that another version is sure to say.
#[derive(Deserialize)]
struct Version {
    protocol: u32,
}

impl ServerInfo {
    /// `url` is as for [`Dialer::for_url`](super::Dialer::for_url).
    pub async fn fetch(url: &str) -> Result<Self, ConnectError> {
        let site = Site::new(url)?;
        Ok(site.info(&site.resolve().await?, CONNECT_TIMEOUT).await?.0)
    }

    /// None if it is not a game server's.
    pub(super) fn parse(json: &[u8]) -> Option<Result<Self, ConnectError>> {
        match serde_json::from_slice::<Version>(json).ok()?.protocol {
            PROTOCOL_VERSION => serde_json::from_slice(json).ok().map(Ok),
            theirs => {
                let detail = format!(
                    "the client speaks version {PROTOCOL_VERSION} and the server version {theirs}"
                );
                Some(Err(ConnectError::Closed(Close::new(CloseReason::VersionMismatch, detail))))
            }
        }
    }
}

fn from_hex<'a, D: serde::Deserializer<'a>>(from: D) -> Result<[u8; 32], D::Error> {
    hex::FromHex::from_hex(String::deserialize(from)?).map_err(serde::de::Error::custom)
}
