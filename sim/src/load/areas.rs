//! Loads lasting areas.

use gavel_protocol::AreaId;

use super::{Names, interest, outcomes, steps};
use crate::defs::{AreaDef, Table};

pub(super) fn load(names: &Names) -> Table<AreaId, AreaDef> {
    names.areas.map(|_, area| {
        let fields = area.fields();
        let ticks =
            |key, default| fields.get(key).ticks(names.rate).unwrap_or(names.rate.ticks(default));
        AreaDef {
            relevance: interest::relevance(&fields),
            radius: steps::reach(&fields, "radius"),
            height: fields.get("height").number(0.01..=steps::MAX_REACH).unwrap_or(2.0),
            duration: ticks("duration", 5.0).max(1),
            period: ticks("period", 0.5).max(1),
            affects: steps::affects_or_foes(fields.get("affects"), names),
            outcomes: outcomes::load(fields.need("outcomes"), names),
        }
    })
}
