//! Keeps a room's empty seats filled with bots.

use std::cmp::Reverse;

use gavel_protocol::{PlayerId, PlayerInfo, TeamId};
use gavel_sim::World;

/// What to do before the next step. One change a tick lets the world choose each bot's team.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Add,
    Remove(PlayerId),
}

/// Bots bring those who play up to `fill`, and take no place that a spectator has.
pub(super) fn change(world: &World, fill: usize, places: usize) -> Option<Change> {
    if fill == 0 {
        return None;
    }
    let mut teams = vec![0_usize; world.game().rules().player_teams().count()];
    let (mut present, mut playing) = (0, 0);
    for info in world.players() {
        (present, playing) = (present + 1, playing + usize::from(!info.spectator));
        info.team
            .and_then(|team| teams.get_mut(usize::from(team.0)))
            .into_iter()
            .for_each(|it| *it += 1);
    }
    if playing < fill && present < places {
        return Some(Change::Add);
    }
    let size = |team: Option<TeamId>| team.and_then(|it| teams.get(usize::from(it.0))).copied();
    let is_alive = |it: &PlayerInfo| world.character(it.id).is_some_and(|it| it.is_alive());
    let bots = world.players().filter(|it| it.bot);
    let spare = bots.max_by_key(|it| (size(it.team), Reverse(is_alive(it)), it.id))?;
    // It comes back on the smallest team.
    let is_lopsided = size(spare.team).zip(teams.iter().min()).is_some_and(|(a, b)| a >= b + 2);
    (playing > fill || present > places || is_lopsided).then_some(Change::Remove(spare.id))
}
