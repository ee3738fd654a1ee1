//! What `serve` and `demo` share of the admin API: its game loader, and the dashboard's URL.

use gavel_protocol::TickRate;
use gavel_server::{GameLoader, RoomSpec, Server};
use gavel_sim::{Modes, Source};

use crate::{
    game::{self, OnMap},
    loopback::reachable,
    watch::Files,
};

/// In the data folder.
pub(crate) const TOKEN_FILE: &str = "admin-token";

/// Reads a room's game from its files. The first room's is read from where it was first found.
pub(crate) fn loader(first: &RoomSpec, rate: TickRate, modes: &Modes) -> GameLoader {
    let (files, first, modes) = (Files::new(&first.game, None), first.game.clone(), modes.clone());
    GameLoader::new(move |room| {
        let source = if room.game == first { files.source() } else { Source::find(&room.game) };
        let source = room.apply_to(source?);
        let OnMap { loaded, source, .. } = game::on_map(source, room.map.as_deref(), rate, &modes)?;
        Ok((loaded, source))
    })
}

/// The URL holds the admin token, so it must not be logged. A browser never sends a fragment.
pub(crate) fn link(server: &Server) -> String {
    let address = reachable(server.admin_addr());
    let token: String =
        form_urlencoded::byte_serialize(server.admin_token().expose().as_bytes()).collect();
    let is_https = server.is_https() && server.admin_addr() == server.http_addr();
    let scheme = if is_https { "https" } else { "http" };
    format!("{scheme}://{address}/admin/#token={token}")
}
