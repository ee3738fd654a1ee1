//! The options of the settings menu.

use serde::{Deserialize, Serialize};

/// Something that each player may have the server do, or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preference {
    /// Touching a thing takes it.
    AutoPickUp,
    /// An empty weapon in hand is reloaded.
    AutoReload,
    /// Equipment is put on as it is gained, if its slot is free.
    AutoEquip,
}

impl Preference {
    /// An intent's subject is a position in this list.
    pub const ALL: &[Self] = &[Self::AutoPickUp, Self::AutoReload, Self::AutoEquip];

    /// Its name in JSON and data files.
    pub const fn key(self) -> &'static str {
        match self {
            Self::AutoPickUp => "auto_pick_up",
            Self::AutoReload => "auto_reload",
            Self::AutoEquip => "auto_equip",
        }
    }

    pub const fn is_on_by_default(self) -> bool {
        matches!(self, Self::AutoPickUp)
    }
}
