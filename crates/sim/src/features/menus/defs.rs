//! The menus, and what fills the journal and the map.

use std::sync::Arc;

use gavel_protocol::{JournalEntry, Region, StateId};
use serde::{Deserialize, Serialize};

use crate::defs::{Outcome, Verb};

/// A screen that the server knows to be open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Menu {
    Inventory,
    Journal,
    Map,
    Pause,
    Settings,
    Photo,
}

impl Menu {
    pub(crate) const ALL: [Self; 6] =
        [Self::Inventory, Self::Journal, Self::Map, Self::Pause, Self::Settings, Self::Photo];

    /// The actions that open and close it.
    pub const fn verbs(self) -> (Verb, Verb) {
        match self {
            Self::Inventory => (Verb::OpenInventory, Verb::CloseInventory),
            Self::Journal => (Verb::OpenJournal, Verb::CloseJournal),
            Self::Map => (Verb::OpenMap, Verb::CloseMap),
            Self::Pause => (Verb::OpenPause, Verb::ClosePause),
            Self::Settings => (Verb::OpenSettings, Verb::CloseSettings),
            Self::Photo => (Verb::EnterPhotoMode, Verb::ExitPhotoMode),
        }
    }
}

/// How the menus behave.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MenuRules {
    /// The game has `[menus]`, or a menu's state that is not built in. Only the server knows.
    #[serde(skip)]
    pub is_declared: bool,
    /// For each menu, the state that its closing action is an exit of.
    pub states: [Option<StateId>; Menu::ALL.len()],
    /// The ticks in the pause menu or the settings after which a player is marked as away.
    pub away_after: u32,
    /// How far, and how fast, photo mode's camera goes from the eyes.
    pub photo_leash: f32,
    pub photo_speed: f32,
}

impl MenuRules {
    pub fn state(&self, menu: Menu) -> Option<StateId> {
        self.states[menu as usize]
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct JournalDef {
    pub entry: Arc<JournalEntry>,
    /// Done to a character when it first reads the entry.
    pub outcomes: Vec<Outcome>,
}

#[derive(Debug, Serialize)]
pub(crate) struct RegionDef {
    pub region: Arc<Region>,
    /// Done to a character when it first walks in.
    pub outcomes: Vec<Outcome>,
}
