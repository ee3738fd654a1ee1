//! Loads how much latency a game makes up for.

use gavel_protocol::TickRate;

use super::sections::Sections;
use crate::rules::Compensation;

pub(super) fn load(sections: &Sections, rate: TickRate) -> Compensation {
    let fields = sections.single("lag_compensation", false).fields();
    // Rounded down, as these are caps.
    let ticks = |key, most, default: f32| {
        let seconds = fields.get(key).number(0.0..=most).unwrap_or(default);
        (seconds * rate.hz() as f32 + 1e-3) as u32
    };
    Compensation {
        max_rewind: ticks("max_rewind", 1.0, 0.4),
        projectile_lead: ticks("projectile_lead", 0.5, 0.1),
    }
}
