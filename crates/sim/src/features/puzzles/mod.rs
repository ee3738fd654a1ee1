//! Locks that open to a sequence of symbols.

pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::world::*;

use gavel_protocol::{Ending, PropId};

use crate::{
    Character,
    character::Mechanics::{self, *},
};

pub(crate) const USE: Mechanics = ForPlayer(Character::may_start_scene, |world, player, it| {
    open_puzzle(world, player, PropId(it.subject))
});
pub(crate) const GUESS: Mechanics =
    ForPlayer(Character::passes_gate_living, |world, player, it| guess(world, player, it.detail));
pub(crate) const LEAVE: Mechanics = ForPlayer(Character::ask_to_leave_scene, |world, player, _| {
    close_puzzle(world, player, Ending::Left);
    Ok(())
});
