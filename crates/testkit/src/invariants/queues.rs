//! All that the server holds for a client has a bound.

use gavel_protocol::{InputPacket, MAX_LEAD_SECONDS, snapshot::HISTORY};
use gavel_server::core::{CoreConfig, ServerCore};

use crate::{Check, require};

pub(super) fn check(server: &ServerCore, config: &CoreConfig) -> Check {
    let hz = server.world().game().rules().tick_rate().hz();
    let seats = server.seats().len();
    require!(seats <= config.max_players, "{seats} seats are taken");
    require!(server.players() <= seats, "a session has no seat");
    for it in server.sessions() {
        let bounds = [
            ("commands", it.buffered_commands, (2 * MAX_LEAD_SECONDS * hz + 1) as usize),
            ("intents", it.buffered_intents, 2 * InputPacket::MAX_INTENTS),
            ("snapshots", it.remembered_snapshots, HISTORY),
            ("bytes of events", it.backlog_bytes, config.max_backlog),
        ];
        for (what, held, most) in bounds {
            require!(held <= most, "{held} {what} are held for one client, of at most {most}");
        }
    }
    Ok(())
}
