//! Loads the rules for all damage, and its types.

use gavel_protocol::{DefId, IdSet, TickRate};

use super::{
    Names, Sections,
    attributes::{pool, stat},
};
use crate::{
    data::{Fields, Value},
    defs::{DamageRules, DamageTypeDef, Drowning, FallRules, Table},
};

pub(super) fn rules(sections: &Sections, names: &Names) -> DamageRules {
    let (attributes, rate) = (&names.attributes, names.rate);
    let fields = sections.fields("damage");
    // The default attributes, tags and phases work in a game that says nothing of them.
    let namesake =
        |key, is_pool| attributes.id(key).filter(|&id| attributes[id].pool.is_some() == is_pool);
    DamageRules {
        armour: stat(fields.get("armour"), attributes).or(namesake("armour", false)),
        shield: pool(fields.get("shield"), attributes).or(namesake("shield", true)),
        power: stat(fields.get("power"), attributes).or(namesake("power", false)),
        friendly_fire: fields.number("friendly_fire"),
        self_damage: fields.number("self_damage"),
        invincible_tags: set_or(fields.get("invincible_tags"), &names.tags, "Invincible"),
        safe_phases: set_or(fields.get("safe_phases"), &names.phases, "Cutscene"),
        fall: fields.get("fall").present_fields().map(|fall| FallRules {
            safe_speed: fall.number("safe_speed"),
            per_speed: fall.number("per_speed"),
            kind: fall.get("type").id(&names.damage_types),
        }),
        drowning: drowning(&fields.get("drowning").fields(), rate),
        credit_window: fields.ticks("credit_window", rate),
    }
}

fn set_or<I: DefId, D>(list: Value, table: &Table<I, D>, default: &str) -> IdSet<I> {
    if list.is_present() { list.set(table) } else { table.id(default).into_iter().collect() }
}

pub(super) fn damage_type(fields: &Fields, names: &Names) -> DamageTypeDef {
    DamageTypeDef {
        resisted_by: stat(fields.get("resisted_by"), &names.attributes),
        armour: fields.flag("armour"),
        shield: fields.flag("shield"),
        blockable: fields.flag("blockable"),
    }
}

fn drowning(fields: &Fields, rate: TickRate) -> Drowning {
    Drowning { after: fields.ticks("after", rate), per_second: fields.number("per_second") }
}
