//! Loads flags.

use gavel_protocol::FlagId;

use super::{
    MAX_DEFINITIONS,
    sections::{Declared, Sections},
};
use crate::defs::{FlagDef, Table};

pub(super) fn load(sections: &Sections) -> Table<FlagId, FlagDef> {
    let declared: Declared<FlagId> = sections.declare("flag", "flag", MAX_DEFINITIONS, &[]);
    declared.map(|_, flag| {
        let fields = flag.fields();
        FlagDef {
            personal: fields.get("personal").flag().unwrap_or(false),
            secret: fields.get("secret").flag().unwrap_or(false),
        }
    })
}
