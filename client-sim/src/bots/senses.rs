//! What a brain knows when it plays through a client.

use gavel_ai::{NavMesh, Senses, Sound};
use gavel_protocol::Tick;

use crate::ClientCore;

/// For the command of `tick`. None until the client has a character.
pub fn senses<'a>(
    core: &'a ClientCore,
    tick: Tick,
    nav: Option<&'a NavMesh>,
    heard: &'a [Sound],
) -> Option<Senses<'a>> {
    Some(Senses {
        nav,
        rules: core.rules()?,
        tick,
        me: core.predicted()?,
        entities: core.entities(),
        lag: core.projectile_lag(tick),
        room_state: core.room_state()?,
        status: core.match_status()?,
        info: Some(core.player_info()?),
        player_state: core.player_state(),
        heard,
    })
}
