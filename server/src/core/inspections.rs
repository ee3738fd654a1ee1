//! Debug logs of a character as it dies or its player leaves. With debug off, nothing is inspected.

use gavel_protocol::{Event, PlayerId};
use gavel_sim::World;
use tracing::{Level, debug, enabled};

use super::Brains;

/// Call it before the step that removes them.
pub(super) fn log_leavers(world: &World, brains: &Brains, leaves: &[PlayerId]) {
    if enabled!(Level::DEBUG) {
        leaves.iter().for_each(|&player| log(world, brains, player, "left"));
    }
}

/// Call it before the brains next think.
pub(super) fn log_deaths(world: &World, brains: &Brains) {
    if !enabled!(Level::DEBUG) {
        return;
    }
    for notice in world.notices() {
        let Event::Died { victim, .. } = notice.event else { continue };
        if let Some(player) = victim.player {
            log(world, brains, player, "died");
        } else if let Some(inspection) = brains.inspect(world, victim.entity) {
            let inspection = inspection.to_string();
            debug!(entity = victim.entity.0, inspection = inspection.as_str(), "enemy died");
        }
    }
}

fn log(world: &World, brains: &Brains, player: PlayerId, what: &str) {
    if let Some(inspection) = brains.inspect(world, player) {
        // As a string it is escaped, so it stays on one line whatever the player's name.
        debug!(player = player.0, inspection = inspection.to_string().as_str(), "player {what}");
    }
}
