//! Loads how much latency a game makes up for.

use gavel_protocol::TickRate;

use super::sections::Sections;
use crate::rules::Compensation;

pub(super) fn load(sections: &Sections, rate: TickRate) -> Compensation {
    let fields = sections.single("lag_compensation", false).fields();
    // Rounded down, as these are caps.
    let ticks = |key| (fields.number(key) * rate.hz() as f32 + 1e-3) as u32;
    Compensation { max_rewind: ticks("max_rewind"), projectile_lead: ticks("projectile_lead") }
}
