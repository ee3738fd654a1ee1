//! Debug logs of a character as its player dies or leaves. With debug off, nothing is inspected.

use gavel_protocol::{Event, PlayerId};
use gavel_sim::World;
use tracing::{Level, debug, enabled};

/// Before the step that removes them.
pub(super) fn log_leavers(world: &World, leaves: &[PlayerId]) {
    if enabled!(Level::DEBUG) {
        leaves.iter().for_each(|&player| log(world, player, "left"));
    }
}

pub(super) fn log_deaths(world: &World) {
    if !enabled!(Level::DEBUG) {
        return;
    }
    for notice in world.notices() {
        if let Event::Died { victim, .. } = notice.event
            && let Some(player) = victim.player
        {
            log(world, player, "died");
        }
    }
}

fn log(world: &World, player: PlayerId, what: &str) {
    if let Some(inspection) = world.inspect(player) {
        // As a string it is escaped, so it stays on one line whatever the player's name.
        debug!(player = player.0, inspection = inspection.to_string().as_str(), "player {what}");
    }
}
