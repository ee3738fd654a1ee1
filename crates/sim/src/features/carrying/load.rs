//! Loads the kinds of loose object, and the rules of carrying.

use crate::{
    defs::{CarryRules, LooseDef},
    load::{Delivery, Draft, Names, outcomes, steps},
};

pub(crate) fn load(names: &Names, draft: &mut Draft) {
    draft.rules.loose = names.loose.read(|_, fields| {
        let strikes = steps::affects_or_foes(fields.get("strikes"), names);
        let delivery = Delivery { finds_heads: true, ..Delivery::attack(strikes) };
        LooseDef {
            name: fields.title(),
            weight: fields.number("weight"),
            size: fields.number("size"),
            requires: names.public().requirements(fields.get("requires"), &fields.path()),
            strikes,
            outcomes: outcomes::delivered(fields.get("outcomes"), delivery, names),
        }
    });
    let fields = draft.sections.fields("carrying");
    draft.rules.carrying = CarryRules {
        reach: fields.number("reach"),
        lift: fields.ticks("lift", names.rate).try_into().unwrap_or(u16::MAX),
        max_weight: fields.number("max_weight"),
        light_pace: fields.number("light_pace"),
        heavy_pace: fields.number("heavy_pace"),
        throw_speed: fields.number("throw_speed"),
    };
}
