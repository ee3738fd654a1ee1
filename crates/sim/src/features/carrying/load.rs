//! Loads the kinds of loose object, and the rules of carrying.

use gavel_protocol::{LooseId, TickRate};

use crate::{
    defs::{CarryRules, LooseDef, Table},
    load::{
        Names,
        conditions::{self, Place},
        delivery::Delivery,
        outcomes::{self, MAX_SPEED},
        sections::Sections,
        steps,
    },
};

const MAX_WEIGHT: f32 = 100_000.0;
const MAX_LIFT_SECONDS: f32 = 10.0;

pub(crate) fn load(names: &Names) -> Table<LooseId, LooseDef> {
    names.loose.map(|_, object| {
        let (fields, name) = (object.fields(), object.key());
        let key = format_args!("loose.{name}");
        let strikes = steps::affects_or_foes(fields.get("strikes"), names);
        let delivery = Delivery { finds_heads: true, ..Delivery::attack(strikes) };
        LooseDef {
            name: fields.title("loose"),
            weight: fields.need("weight").number(0.0..=MAX_WEIGHT).unwrap_or(0.0),
            size: fields.get("size").number(0.05..=2.0).unwrap_or(0.3),
            requires: conditions::requirements(fields.get("requires"), key, Place::public(names)),
            strikes,
            outcomes: outcomes::delivered(fields.get("outcomes"), delivery, names),
        }
    })
}

pub(crate) fn carry_rules(sections: &Sections, rate: TickRate) -> CarryRules {
    let fields = sections.single("carrying", false).fields();
    let lift = fields.get("lift").number(0.0..=MAX_LIFT_SECONDS).unwrap_or(0.4);
    CarryRules {
        reach: fields.get("reach").number(0.1..=50.0).unwrap_or(2.0),
        lift: rate.ticks(lift).try_into().unwrap_or(u16::MAX),
        max_weight: fields.get("max_weight").number(0.01..=MAX_WEIGHT).unwrap_or(40.0),
        light_pace: fields.get("light_pace").number(0.0..=1.0).unwrap_or(0.8),
        heavy_pace: fields.get("heavy_pace").number(0.0..=1.0).unwrap_or(0.4),
        throw_speed: fields.get("throw_speed").number(0.0..=MAX_SPEED).unwrap_or(18.0),
    }
}
