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
        let (rate, duration) = (names.rate, fields.number("duration"));
        let period = Period::new(fields.number("period"), rate);
        let radius = steps::reach(&fields, "radius");
        let affects = steps::affects_or_foes(fields.get("affects"), names);
        // As a hazard it reaches the living of every side, whatever it `affects`.
        let bearer = if affects.dead { Bearer::Anybody } else { Bearer::Living };
        let delivery =
            Delivery { reach: Some(f32::MAX), has_attacker: true, ..Delivery::to(bearer) };
        AreaDef {
            relevance: interest::relevance(&fields),
            radius,
            height: fields.number("height"),
            duration: rate.ticks(duration).max(1),
            pulses: Pulses::before(period, duration, rate),
            affects,
            outcomes: outcomes::delivered(fields.need("outcomes"), delivery, names),
        }
    })
}
