//! The scripts that a game has, and what names them.

use std::collections::BTreeMap;

use gavel_protocol::{ClassId, EntityDefId, ScriptId};
use serde::Serialize;

use crate::defs::Table;

/// No client is sent any of this.
#[derive(Debug, Default, Serialize)]
pub struct Scripts {
    /// The game's `.luau` files and those that it inherits, by their paths within it.
    pub files: BTreeMap<String, String>,
    /// How a message names each of them.
    #[serde(skip)]
    pub labels: BTreeMap<String, String>,
    /// Those that the game's data names.
    pub entries: Table<ScriptId, ScriptDef>,
    pub of_mode: Option<ScriptId>,
    /// The mode's `settings`, as JSON.
    pub settings: String,
    pub(crate) of_entities: BTreeMap<EntityDefId, ScriptId>,
    pub(crate) of_classes: BTreeMap<ClassId, ScriptId>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ScriptDef {
    pub path: String,
    /// The function that an outcome calls. A script of a mode or an entity has hooks instead.
    pub function: Option<String>,
}
