//! Loads who is told of what, and how much latency a game makes up for.

use super::{Names, Sections};
use crate::{defs::Interest, rules::Compensation};

pub(super) fn interest(sections: &Sections, names: &Names) -> Interest {
    let fields = sections.fields("interest");
    Interest {
        range: fields.get("range").number(),
        team_range: fields.get("team_range").number(),
        concealing_tags: fields.get("concealing_tags").set(&names.tags),
        fog: fields.flag("fog"),
        earshot: fields.number("earshot"),
        spectator_delay: fields.ticks("spectator_delay", names.rate),
    }
}

pub(super) fn compensation(sections: &Sections, names: &Names) -> Compensation {
    let fields = sections.fields("lag_compensation");
    // Rounded down, as these are caps.
    let ticks = |key| (fields.number(key) * names.rate.hz() as f32 + 1e-3) as u32;
    Compensation { max_rewind: ticks("max_rewind"), projectile_lead: ticks("projectile_lead") }
}
