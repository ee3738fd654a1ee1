//! Loads the kinds of pickup.

use gavel_protocol::PickupId;

use super::{Names, outcomes};
use crate::defs::{PickupDef, Table};

pub(super) fn load(names: &Names) -> Table<PickupId, PickupDef> {
    names.pickups.map(|_, pickup| {
        let fields = pickup.fields();
        PickupDef {
            radius: fields.get("radius").number(0.01..=50.0).unwrap_or(0.6),
            returns_after: fields.need("returns_after").ticks(names.rate).unwrap_or(0),
            outcomes: outcomes::load(fields.need("outcomes"), names),
        }
    })
}
