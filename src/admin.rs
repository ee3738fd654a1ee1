//! What `serve` and `demo` share of the admin API: its setting up, and the way to its dashboard.

use std::path::Path;

use gavel_protocol::TickRate;
use gavel_server::{GameLoader, Server};
use gavel_sim::Modes;

use crate::{
    game::{self, OnMap},
    local_info::reachable,
    watch::Files,
};

/// Reads the game again from where it was first found.
pub(crate) fn loader(
    game: &str,
    map: Option<&Path>,
    table: &str,
    rate: TickRate,
    modes: &Modes,
) -> GameLoader {
    let (files, table, modes) = (Files::new(game, map), table.to_owned(), modes.clone());
    GameLoader::new(move || {
        let source = files.source()?.with_table(&table);
        let OnMap { loaded, source, .. } = game::on_map(source, files.map(), rate, &modes)?;
        Ok((loaded, source))
    })
}

/// Signs its reader in, so it is no line for a log. A browser sends a fragment to nobody.
pub(crate) fn link(server: &Server) -> String {
    let address = reachable(server.admin_addr());
    let token: String =
        form_urlencoded::byte_serialize(server.admin_token().expose().as_bytes()).collect();
    let is_https = server.is_https() && server.admin_addr() == server.http_addr();
    let scheme = if is_https { "https" } else { "http" };
    format!("{scheme}://{address}/admin/#token={token}")
}
