//! Conversations with props, along a graph of lines and choices.

pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::world::*;

use gavel_protocol::{Ending, PropId};

use crate::{
    Character,
    character::Mechanics::{self, *},
};

pub(crate) const START: Mechanics = ForPlayer(Character::may_start_scene, |world, player, it| {
    start_dialogue(world, player, PropId(it.subject))
});
pub(crate) const REPLY: Mechanics =
    ForPlayer(Character::passes_gate_living, |world, player, it| {
        take_choice(world, player, it.subject, it.detail)
    });
pub(crate) const LEAVE: Mechanics = ForPlayer(Character::ask_to_leave_scene, |world, player, _| {
    end_dialogue(world, player, Ending::Left);
    Ok(())
});
