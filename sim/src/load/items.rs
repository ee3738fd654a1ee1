//! Loads the kinds of item.

use gavel_protocol::ItemId;

use super::Names;
use crate::defs::{ItemDef, Table};

pub(super) const MAX_COUNT: u16 = 9999;

pub(super) fn load(names: &Names) -> Table<ItemId, ItemDef> {
    names.items.map(|_, item| {
        let fields = item.fields();
        ItemDef {
            name: fields.title("item"),
            stack: fields.get("stack").integer(1..=MAX_COUNT).unwrap_or(1),
        }
    })
}
