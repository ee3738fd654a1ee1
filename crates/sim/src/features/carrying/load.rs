//! Loads the kinds of loose object, and the rules of carrying.

use gavel_protocol::{LooseId, TickRate};

use crate::{
    defs::{CarryRules, LooseDef, Table},
    load::{
        Names,
        conditions::{self, Place},
        delivery::Delivery,
        outcomes::{self},
        sections::Sections,
        steps,
    },
};

pub(crate) fn load(names: &Names) -> Table<LooseId, LooseDef> {
    names.loose.map(|_, object| {
        let (fields, name) = (object.fields(), object.key());
        let key = format_args!("loose.{name}");
        let strikes = steps::affects_or_foes(fields.get("strikes"), names);
        let delivery = Delivery { finds_heads: true, ..Delivery::attack(strikes) };
        LooseDef {
            name: fields.title("loose"),
            weight: fields.need("weight").number().unwrap_or(0.0),
            size: fields.number("size"),
            requires: conditions::requirements(fields.get("requires"), key, Place::public(names)),
            strikes,
            outcomes: outcomes::delivered(fields.get("outcomes"), delivery, names),
        }
    })
}

pub(crate) fn carry_rules(sections: &Sections, rate: TickRate) -> CarryRules {
    let fields = sections.single("carrying", false).fields();
    let lift = fields.number("lift");
    CarryRules {
        reach: fields.number("reach"),
        lift: rate.ticks(lift).try_into().unwrap_or(u16::MAX),
        max_weight: fields.number("max_weight"),
        light_pace: fields.number("light_pace"),
        heavy_pace: fields.number("heavy_pace"),
        throw_speed: fields.number("throw_speed"),
    }
}
