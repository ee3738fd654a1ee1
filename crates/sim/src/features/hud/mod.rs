//! The markers, bars, menus and other widgets that a mode has clients show.

pub(crate) mod markers;
mod using;
mod world;

pub use self::world::Viewers;
pub(crate) use self::{using::step, world::*};

use gavel_protocol::WidgetId;

use crate::{
    Character,
    character::{
        Mechanics::{self, ForPlayer},
        only,
    },
};

pub(crate) const USE: Mechanics = ForPlayer(Character::passes_gate_living, |world, player, it| {
    only(using::begin(world, player, WidgetId(it.detail)))
});
pub(crate) const RELEASE: Mechanics = ForPlayer(Character::passes_gate, |world, player, _| {
    using::end(world, player);
    Ok(())
});
pub(crate) const CHOOSE: Mechanics = ForPlayer(Character::passes_gate, |world, player, it| {
    only(using::choose(world, player, WidgetId(it.detail), it.subject.into()))
});
