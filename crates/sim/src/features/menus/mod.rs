//! Menus, photo mode, the journal, the map and the settings.

mod character;
pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::{character::PhotoCamera, world::*};

use gavel_protocol::Intent;

use self::defs::Menu;
use crate::{
    Character,
    character::{
        Mechanics::{self, *},
        only,
    },
    defs::Verb,
};

pub(crate) const OPEN: Mechanics = Predicted(|me, it, cx| me.open(menu_of(it), cx));
pub(crate) const CLOSE: Mechanics = Predicted(|me, it, cx| me.close(menu_of(it), cx));
pub(crate) const CHANGE_SETTING: Mechanics =
    Served(Character::passes_gate, |world, who, it| only(change_setting(world, who, it)));

fn menu_of(intent: Intent) -> Menu {
    let is_its =
        |menu: &Menu| <[Verb; 2]>::from(menu.verbs()).map(Verb::id).contains(&intent.action);
    Menu::ALL.into_iter().find(is_its).unwrap_or(Menu::Pause)
}
