//! Loads lasting areas.

use crate::{
    defs::{AreaDef, Period, Pulses},
    load::{Bearer, Delivery, Draft, Names, outcomes, steps},
};

pub(crate) fn load(names: &Names, draft: &mut Draft) {
    draft.rules.areas = names.areas.read(|_, fields| {
        let (rate, duration) = (names.rate, fields.number("duration"));
        let period = Period::new(fields.number("period"), rate);
        let affects = steps::affects_or_foes(fields.get("affects"), names);
        // As a hazard it reaches the living of every side, whatever it `affects`.
        let bearer = if affects.dead { Bearer::Anybody } else { Bearer::Living };
        let delivery =
            Delivery { reach: Some(f32::MAX), has_attacker: true, ..Delivery::to(bearer) };
        let (outcomes, captures) =
            names.capturing(false, || outcomes::delivered(fields.get("outcomes"), delivery, names));
        AreaDef {
            captures,
            relevance: fields.word("relevance"),
            radius: fields.number("radius"),
            height: fields.number("height"),
            duration: rate.ticks(duration).max(1),
            pulses: Pulses::before(period, duration, rate),
            affects,
            outcomes,
        }
    });
}
