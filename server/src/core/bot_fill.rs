//! Keeps a room's empty seats filled with bots.

use std::collections::BTreeMap;

use gavel_protocol::{PlayerId, PlayerInfo, TeamId};
use gavel_sim::World;

/// What to do before the next step. One change a tick lets the world choose each bot's team.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BotChange {
    Add,
    Remove(PlayerId),
}

/// Bots fill the room up to `fill` players, and never take a spectator's place.
pub(super) fn next_change(world: &World, fill: usize, places: usize) -> Option<BotChange> {
    if fill == 0 {
        return None;
    }
    let (present, playing) =
        (world.players().count(), world.players().filter(|it| !it.spectator).count());
    if playing <= fill && present <= places {
        return (playing < fill && present < places).then_some(BotChange::Add);
    }
    let mut sizes = BTreeMap::<Option<TeamId>, usize>::new();
    world.players().for_each(|it| *sizes.entry(it.team).or_default() += 1);
    let is_dead = |it: &PlayerInfo| world.character(it.id).is_none_or(|it| !it.is_alive());
    let bots = world.players().filter(|it| it.bot);
    bots.max_by_key(|it| (sizes[&it.team], is_dead(it), it.id)).map(|it| BotChange::Remove(it.id))
}
