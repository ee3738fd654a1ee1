//! What a driver has found out about a connection before the room meets it.

use std::net::IpAddr;

use gavel_protocol::Close;

/// The default is a stranger who may play.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pass {
    /// Who a join token says it is. One identity has one seat in a room.
    pub identity: Option<String>,
    /// Takes the place of the name in its hello.
    pub name: Option<String>,
    pub watch_only: bool,
    pub address: Option<IpAddr>,
    /// The most seats that its address may have. To join past that frees one that is being kept.
    pub seats_per_address: Option<usize>,
    /// Why it may not join. It may still resume a seat, by that seat's secret.
    pub refusal: Option<Close>,
    /// The server is stopping, so only one who has a seat or has played in this match may come in.
    pub is_draining: bool,
}
