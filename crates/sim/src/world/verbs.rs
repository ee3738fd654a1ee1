//! The mechanics of a player's choices in a match.

use gavel_protocol::{ClassId, TeamId};

use crate::{
    Character,
    character::{
        Mechanics::{self, ForPlayer},
        only,
    },
};

pub(crate) const RESPAWN: Mechanics =
    ForPlayer(Character::passes_gate, |world, player, _| only(world.request_respawn(player)));
pub(crate) const CHOOSE_CLASS: Mechanics =
    ForPlayer(Character::passes_gate, |world, player, it| {
        only(world.choose_class(player, ClassId(it.subject)))
    });
pub(crate) const CHOOSE_TEAM: Mechanics = ForPlayer(Character::passes_gate, |world, player, it| {
    only(world.choose_team(player, TeamId(it.subject)))
});
pub(crate) const SPECTATE: Mechanics =
    ForPlayer(Character::passes_gate, |world, player, _| only(world.set_spectating(player, true)));
pub(crate) const PLAY: Mechanics =
    ForPlayer(Character::passes_gate, |world, player, _| only(world.set_spectating(player, false)));
