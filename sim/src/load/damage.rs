//! Loads the rules for all damage, and its types.

use gavel_protocol::{AttributeId, DamageTypeId, IdSet, PhaseId, TagId};

use super::{
    Names,
    attributes::{pool, stat},
    sections::Sections,
};
use crate::defs::{AttributeDef, DamageRules, DamageTypeDef, Table};

pub(super) fn rules(
    sections: &Sections,
    attributes: &Table<AttributeId, AttributeDef>,
    tags: &Table<TagId, IdSet<TagId>>,
    phases: &Table<PhaseId>,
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
