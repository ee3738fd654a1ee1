//! Loads the rules for all damage, and its types.

use gavel_protocol::{AttributeId, DamageTypeId, IdSet, PhaseId, TagId, TickRate};

use super::{
    Names,
    attributes::{MAX_AMOUNT, pool, stat},
    outcomes::MAX_SPEED,
    sections::{Declared, Sections},
};
use crate::defs::{AttributeDef, DamageRules, DamageTypeDef, FallRules, Table};

pub(super) fn rules(
    sections: &Sections,
    (attributes, types): (&Table<AttributeId, AttributeDef>, &Declared<DamageTypeId>),
    tags: &Table<TagId, IdSet<TagId>>,
    phases: &Table<PhaseId>,
    rate: TickRate,
) -> DamageRules {
    let fields = sections.single("damage", false).fields();
    DamageRules {
        armour: stat(fields.get("armour"), attributes),
        shield: pool(fields.get("shield"), attributes),
        power: stat(fields.get("power"), attributes),
        friendly_fire: fields.get("friendly_fire").number(0.0..=10.0).unwrap_or(0.0),
        self_damage: fields.get("self_damage").number(0.0..=10.0).unwrap_or(1.0),
        invincible_tags: fields.get("invincible_tags").set(tags),
        safe_phases: fields.get("safe_phases").set(phases),
        fall: fields.get("fall").present_fields().map(|fall| FallRules {
            safe_speed: fall.need("safe_speed").number(0.0..=MAX_SPEED).unwrap_or(0.0),
            per_speed: fall.need("per_speed").number(0.0..=MAX_AMOUNT).unwrap_or(0.0),
            kind: fall.get("type").id(types),
        }),
        credit_window: fields.get("credit_window").ticks(rate).unwrap_or(rate.ticks(8.0)),
    }
}

pub(super) fn types(names: &Names) -> Table<DamageTypeId, DamageTypeDef> {
    names.damage_types.map(|_, kind| {
        let fields = kind.fields();
        DamageTypeDef {
            resisted_by: stat(fields.get("resisted_by"), &names.attributes),
            armour: fields.get("armour").flag().unwrap_or(true),
            shield: fields.get("shield").flag().unwrap_or(true),
            blockable: fields.get("blockable").flag().unwrap_or(true),
        }
    })
}
