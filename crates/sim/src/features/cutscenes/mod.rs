//! Cutscenes, which the whole room watches.

pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::world::*;

use crate::{
    Character,
    character::Mechanics::{self, *},
};

pub(crate) const SKIP: Mechanics =
    ForPlayer(Character::passes_gate_living, |world, player, _| vote_to_skip(world, player));
