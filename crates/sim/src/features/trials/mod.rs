//! Challenges that set one player against a goal, a clock, or both.

pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::world::*;

use gavel_protocol::Ending;

use crate::{
    Character,
    character::Mechanics::{self, *},
};

pub(crate) const LEAVE: Mechanics = ForPlayer(Character::ask_to_leave_scene, |world, player, _| {
    end_trial(world, player, Ending::Left);
    Ok(())
});
