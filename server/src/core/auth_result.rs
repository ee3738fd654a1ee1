//! What the driver learned by authenticating a connection, before it hands it to a room.

use std::net::IpAddr;

use gavel_protocol::Close;

/// The default is an anonymous client that may play.
#[derive(Clone, Debug, Default)]
pub struct AuthResult {
    /// The subject of its join token. One identity has one seat in a room.
    pub identity: Option<String>,
    /// Overrides the name in its hello.
    pub name: Option<String>,
    pub watch_only: bool,
    pub address: Option<IpAddr>,
    /// The most seats that its address may have. Joining past that frees a seat that is reserved
    /// for a disconnected player.
    pub seats_per_address: Option<usize>,
    /// Why it may not join. It may still resume a seat, by that seat's secret.
    pub refusal: Option<Close>,
    /// The server is stopping, so only one who has a seat or has played in this match may come in.
    pub is_draining: bool,
}
