//! Loads lasting areas.

use gavel_protocol::AreaId;

use crate::{
    defs::{AreaDef, Period, Pulses, Table},
    load::{
        Names,
        delivery::{Bearer, Delivery},
        interest, outcomes, steps,
    },
};

pub(crate) fn load(names: &Names) -> Table<AreaId, AreaDef> {
    names.areas.map(|_, area| {
        let fields = area.fields();
        let (rate, duration) = (names.rate, fields.get("duration").seconds().unwrap_or(5.0));
        let period = fields.get("period").period(rate).unwrap_or(Period::new(0.5, rate));
        let radius = steps::reach(&fields, "radius");
        let affects = steps::affects_or_foes(fields.get("affects"), names);
        // As a hazard it reaches the living of every side, whatever it `affects`.
        let bearer = if affects.dead { Bearer::Anybody } else { Bearer::Living };
        let delivery =
            Delivery { reach: Some(f32::MAX), has_attacker: true, ..Delivery::to(bearer) };
        AreaDef {
            relevance: interest::relevance(&fields),
            radius,
            height: fields.get("height").number(0.01..=steps::MAX_REACH).unwrap_or(2.0),
            duration: rate.ticks(duration).max(1),
            pulses: Pulses::before(period, duration, rate),
            affects,
            outcomes: outcomes::delivered(fields.need("outcomes"), delivery, names),
        }
    })
}
