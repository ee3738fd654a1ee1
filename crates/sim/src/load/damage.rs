//! Loads the rules for all damage, and its types.

use gavel_protocol::{AttributeId, DamageTypeId, DefId, IdSet, PhaseId, TagId, TickRate};

use super::{
    Names,
    attributes::{pool, stat},
    sections::{Declared, Sections},
};
use crate::{
    data::{Fields, Value},
    defs::{AttributeDef, DamageRules, DamageTypeDef, Drowning, FallRules, Table},
};

pub(super) fn rules(
    sections: &Sections,
    (attributes, types): (&Table<AttributeId, AttributeDef>, &Declared<DamageTypeId>),
    tags: &Table<TagId, IdSet<TagId>>,
    phases: &Table<PhaseId>,
    rate: TickRate,
) -> DamageRules {
    let fields = sections.single("damage", false).fields();
    // The default attributes, tags and phases work in a game that says nothing of them.
    let namesake =
        |key, is_pool| attributes.id(key).filter(|&id| attributes[id].pool.is_some() == is_pool);
    let (invincible, safe) = (fields.get("invincible_tags"), fields.get("safe_phases"));
    DamageRules {
        armour: stat(fields.get("armour"), attributes).or(namesake("armour", false)),
        shield: pool(fields.get("shield"), attributes).or(namesake("shield", true)),
        power: stat(fields.get("power"), attributes).or(namesake("power", false)),
        friendly_fire: fields.number("friendly_fire"),
        self_damage: fields.number("self_damage"),
        invincible_tags: set_or(invincible, tags, "Invincible"),
        safe_phases: set_or(safe, phases, "Cutscene"),
        fall: fields.get("fall").present_fields().map(|fall| FallRules {
            safe_speed: fall.need("safe_speed").number().unwrap_or(0.0),
            per_speed: fall.need("per_speed").number().unwrap_or(0.0),
            kind: fall.get("type").id(types),
        }),
        drowning: drowning(&fields.get("drowning").fields(), rate),
        credit_window: fields.ticks("credit_window", rate),
    }
}

fn set_or<I: DefId, D>(list: Value, table: &Table<I, D>, default: &str) -> IdSet<I> {
    if list.is_present() { list.set(table) } else { table.id(default).into_iter().collect() }
}

pub(super) fn types(names: &Names) -> Table<DamageTypeId, DamageTypeDef> {
    names.damage_types.map(|_, kind| {
        let fields = kind.fields();
        DamageTypeDef {
            resisted_by: stat(fields.get("resisted_by"), &names.attributes),
            armour: fields.flag("armour"),
            shield: fields.flag("shield"),
            blockable: fields.flag("blockable"),
        }
    })
}

fn drowning(fields: &Fields, rate: TickRate) -> Drowning {
    Drowning { after: fields.ticks("after", rate), per_second: fields.number("per_second") }
}
